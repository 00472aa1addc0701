import type { LoadedChat } from '../chat/loaded';
import type { Chat } from '../chat/types';
import { pathAt, rangeInString } from '../json/locate';
import { parseDocument, type Range } from '../json/parse';
import { toPointer, valueAt, type Path } from '../json/path';
import { printSpaced } from '../json/print';
import { asArray, asObject, asString, isObject, type Json, type JsonObject } from '../json/value';
import { endpointNames } from '../profiles/target';
import type { Definitions } from '../profiles/types';
import { BUILT_IN_NAMES } from '../prompt/built-in/names';
import { resolveRef } from '../schemas/walk';
import { toolsInFile } from '../lint/names';
import { allRules } from '../lint/registry';
import { declares, propertiesOf, typesOf } from '../lint/schemas';
import { cursorAt, type Cursor } from './cursor';

export interface Completion extends Range {
  label: string;
  /** Replaces the range. */
  text: string;
  isKey: boolean;
  /** Set for a part of a path. After a folder, the editor offers what is in it. */
  entry?: 'file' | 'folder';
  detail?: string;
  documentation?: string;
}

type Choice = Pick<Completion, 'detail' | 'documentation'> & { value: Json };

const TOOL_NAME = /\/(tool_choice(\/function)?(\/name)?|tool_calls\/\d+(\/function)?\/name|expect\/calls\/\d+\/name)$/;
const ARGUMENTS =
  /^.*?\/(?:(?:tool_calls\/\d+(?:\/function)?|expect\/calls\/\d+)\/arguments|handlers\/[^/]+\/mock\/\d+\/when)(?=\/|$)/;

/** What the schema cannot know: this file's tools, calls and parameters, and the user's endpoints. */
export async function completionsAt(
  loaded: LoadedChat,
  offset: number,
  definitions?: Definitions,
): Promise<Completion[]> {
  const { json } = loaded.own;
  const cursor = cursorAt(json.text, offset);
  const argumentsPointer = ARGUMENTS.exec(toPointer(cursor.path))?.[0];
  if (argumentsPointer) return argumentCompletions(loaded, offset, cursor, argumentsPointer.split('/').length - 1);
  const choices = cursor.isKey
    ? await keyChoices(loaded.chat, cursor.path)
    : valueChoices(loaded, cursor.path, definitions);
  return complete(choices, cursor, valueAt(json.value, cursor.path), json.text);
}

async function keyChoices(chat: Chat, path: Path): Promise<Choice[]> {
  const pointer = toPointer(path);
  if (pointer === '/rules')
    return (await allRules()).map(({ id, severity, summary }) => ({
      value: id,
      detail: severity,
      documentation: summary,
    }));
  return /^(\/variants\/\d+)?\/handlers$/.test(pointer) ? [...toolChoices(chat), { value: '*' }] : [];
}

function valueChoices(loaded: LoadedChat, path: Path, definitions?: Definitions): Choice[] {
  const { chat } = loaded;
  const pointer = toPointer(path);
  if (TOOL_NAME.test(pointer)) return pointer.endsWith('/function') ? [] : toolChoices(chat);
  const topKey = /^(?:\/variants\/\d+)?\/(\w+)$/.exec(pointer)?.[1];
  if (topKey === 'endpoint') return endpointNames(definitions).map((value) => ({ value }));
  if (topKey === 'template') return BUILT_IN_NAMES.map((value) => ({ value }));
  const parent = toPointer(loaded.pathOf(path.slice(0, -1)) ?? []);
  const message = chat.messages.find((one) => toPointer(one.path) === parent);
  if (!message) return [];
  const waiting = chat.calls.filter(
    (call) => call.message.index < message.index && (call.result ?? message) === message,
  );
  if (path.at(-1) === 'tool_call_id') {
    return waiting.flatMap(({ id, name, arguments: args }) =>
      id ? { value: id, detail: name, documentation: printSpaced(args ?? null) } : [],
    );
  }
  return path.at(-1) === 'name' && message.role === 'tool'
    ? [...new Set(waiting.map(({ name }) => name))].map((value) => ({ value }))
    : [];
}

function toolChoices(chat: Chat): Choice[] {
  return [...toolsInFile(chat).values()].map(({ name, description }) => ({ value: name, documentation: description }));
}

/** `depth` steps of the cursor's path lead to the arguments, which may be JSON inside a string. */
function argumentCompletions(
  { own: { json }, chat }: LoadedChat,
  offset: number,
  cursor: Cursor,
  depth: number,
): Completion[] {
  const path = cursor.path.slice(0, depth);
  const name = path.at(-1) === 'when' ? path.at(-4) : valueAt(json.value, [...path.slice(0, -1), 'name']);
  const root = asObject(toolsInFile(chat).get(typeof name === 'string' ? name : '')?.parameters);
  if (!root) return [];
  const written = valueAt(json.value, path);
  const within = pathAt(json, offset)?.within;
  if (typeof written !== 'string' || within === undefined) {
    const inner = { ...cursor, path: cursor.path.slice(depth) };
    return complete(schemaChoices(root, inner), inner, valueAt(written, inner.path), json.text);
  }
  const inner = cursorAt(written, within);
  return complete(schemaChoices(root, inner), inner, valueAt(parseDocument(written).value, inner.path), written).map(
    (one) => ({
      ...one,
      ...rangeInString(json, path, one),
      text: JSON.stringify(one.text).slice(1, -1),
    }),
  );
}

function schemaChoices(root: JsonObject, { path, isKey }: Cursor): Choice[] {
  let schemas = alternatives(root, root);
  for (const step of path) {
    const childOf = (schema: JsonObject): Json | undefined =>
      typeof step === 'number' ? schema.get('items') : propertiesOf(schema).get(step);
    schemas = schemas.flatMap((schema) => alternatives(childOf(schema), root));
  }
  if (!isKey) return schemas.flatMap(valuesOf).map((value) => ({ value }));
  return schemas.flatMap((schema) =>
    [...propertiesOf(schema)].map(([key, property]) => {
      const types = alternatives(property, root).flatMap((one) => typesOf(one) ?? []);
      const detail = types.join(' | ') + (asArray(schema.get('required'))?.includes(key) ? ', required' : '');
      return { value: key, detail, documentation: asString(valueAt(property, ['description'])) };
    }),
  );
}

/** A schema with all that its `$ref`s and combinators bring in. */
function alternatives(schema: Json | undefined, root: JsonObject): JsonObject[] {
  const reached = new Set(isObject(schema) ? [schema] : []);
  for (const one of reached) {
    const ref = asString(one.get('$ref'));
    const branches = ['allOf', 'anyOf', 'oneOf'].flatMap((key) => asArray(one.get(key)) ?? []);
    for (const next of [ref && resolveRef(root, ref), ...branches]) if (isObject(next)) reached.add(next);
  }
  return [...reached];
}

function valuesOf(schema: JsonObject): Json[] {
  const listed = asArray(schema.get('enum')) ?? (declares(schema, 'boolean') ? [true, false] : []);
  return [...listed, ...['const', 'default'].filter((key) => schema.has(key)).map((key) => schema.get(key)!)];
}

/** Keys that the object has already are not offered again, except the one being edited. */
function complete(
  choices: Choice[],
  { isKey, range, hasColon }: Cursor,
  present: Json | undefined,
  text: string,
): Completion[] {
  const byJson = new Map(choices.map((choice) => [printSpaced(choice.value), choice]));
  return [...byJson].flatMap(([json, { value, ...notes }]) => {
    if (isKey && asObject(present)?.has(value as string) && text.slice(range.start, range.end) !== json) return [];
    return { ...range, ...notes, isKey, label: asString(value) ?? json, text: isKey && !hasColon ? `${json}: ` : json };
  });
}
