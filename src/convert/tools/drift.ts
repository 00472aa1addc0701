import { setTopLevel, inSteps, type EditStep } from '../../chat/edit';
import type { FileEdit, LoadedChat, Place } from '../../chat/loaded';
import { readChat, type ChatFile } from '../../chat/read';
import type { Tool } from '../../chat/types';
import { problemAt, whyNotAChat, type PlacedProblem } from '../../chat/usable';
import { addToGroup } from '../../common/groups';
import type { ToolsInCode } from '../../handlers/definitions';
import { canonicalText, isEqual } from '../../json/compare';
import { insertItems, removeValue, setValue } from '../../json/edit';
import { toPointer, valueAt, type Path } from '../../json/path';
import { printSpaced } from '../../json/print';
import { asArray, asObject, isObject, type Json, type JsonObject } from '../../json/value';

/** One way in which a chat's tools differ from those of the app's code. */
export interface Drift {
  kind: 'added' | 'changed' | 'removed';
  tool: string;
  message: string;
  /** The value that differs, or the list that lacks the tool. */
  place: Place;
  /** What belongs there. Nothing if the value is to go. */
  value: Json | undefined;
}

/** Anthropic and MCP name the schema differently, and a file that the app itself reads must keep its own name for it. */
const SCHEMA_KEYS = ['parameters', 'input_schema', 'inputSchema'];
const MAX_SHOWN = 80;

/** As `whyNotAChat`, but a base needs no messages: it may hold nothing but tools and handlers. */
export function whyToolsUnreadable(file: ChatFile): PlacedProblem | undefined {
  const { json, chat } = file;
  if (json.problems.length > 0 || !isObject(json.value) || chat.root.has('messages')) return whyNotAChat(file);
  return Array.isArray(chat.root.get('tools') ?? [])
    ? undefined
    : problemAt(json, ['tools'], '"tools" must be a list.');
}

export function driftOf(loaded: LoadedChat, offer: ToolsInCode): Drift[] {
  const declared = new Set(loaded.chat.tools.map(({ name }) => name));
  const changed = loaded.chat.tools.flatMap((tool): Drift[] => {
    const [offered, formerSource] = [offer.tools.get(tool.name), offer.gone.get(tool.name)];
    if (offered) return changesTo(tool, offered, loaded);
    if (formerSource === undefined) return [];
    const message = `"${tool.name}" is in the chat, but not in ${formerSource}.`;
    return [{ kind: 'removed', tool: tool.name, message, place: entryOf(loaded, tool), value: undefined }];
  });
  const added = [...offer.tools].flatMap(([name, { tool, source, handler }]): Drift[] => {
    if (declared.has(name)) return [];
    const place = listFor(loaded, offer, source, handler);
    const neighbour = asArray(valueAt(place.file.json.value, place.path))?.findLast(isObject);
    const message = `"${name}" is in ${source}, but not in the chat.`;
    return [{ kind: 'added', tool: name, message, place, value: inFormOf(neighbour, tool) }];
  });
  return [...changed, ...added];
}

/** The edits that end the drift: one for each file in which a tool is written. */
export function editsForDrift(drift: Drift[]): FileEdit[] {
  return groupedBy(drift, ({ place }) => place.file).flatMap((inFile) => {
    const { path, json } = inFile[0]!.place.file;
    const ofKind = (wanted: Drift['kind']): Drift[] => inFile.filter(({ kind }) => kind === wanted);
    const steps = [...changing(ofKind('changed')), ...adding(ofKind('added')), ...removing(ofKind('removed'))];
    return inSteps({ json, chat: readChat(json.value) }, steps).map((edit) => ({ ...edit, file: path }));
  });
}

/** Two edits to one tool may meet at a comma, but those to different tools cannot. So each step takes one of every tool. */
function changing(changes: Drift[]): EditStep[] {
  const byTool = groupedBy(once(changes), ({ tool }) => tool);
  const rounds = Math.max(0, ...byTool.map(({ length }) => length));
  return Array.from(
    { length: rounds },
    (_, round): EditStep =>
      ({ json }) =>
        byTool
          .flatMap((ofTool) => ofTool[round] ?? [])
          .flatMap(({ place, value }) =>
            value === undefined ? removeValue(json, place.path) : setValue(json, place.path, value),
          ),
  );
}

function adding(additions: Drift[]): EditStep[] {
  return groupedBy(additions, ({ place }) => toPointer(place.path)).map((toList): EditStep => (file) => {
    const [{ path }, tools] = [toList[0]!.place, toList.map(({ value }) => value!)];
    const hasList = Array.isArray(valueAt(file.json.value, path));
    return hasList ? insertItems(file.json, path, tools) : setTopLevel(file, path, tools);
  });
}

/** Each step parses the file again, and the removals of two neighbours may meet at a comma. So a step takes every other one. */
function removing(removals: Drift[]): EditStep[] {
  return groupedBy(once(removals), ({ place }) => toPointer(place.path.slice(0, -1))).flatMap((fromList) => {
    const list = fromList[0]!.place.path.slice(0, -1);
    const steps: EditStep[] = [];
    let left = fromList.map(({ place }) => Number(place.path.at(-1))).sort((a, b) => a - b);
    while (left.length > 0) {
      const taken = left.filter((_, i) => i % 2 === 0);
      steps.push(({ json }) => taken.flatMap((index) => removeValue(json, [...list, index])));
      left = left.filter((_, i) => i % 2 === 1).map((index, i) => index - (i + 1));
    }
    return steps;
  });
}

/** A file that the chat names twice brings the same tools twice. */
function once(drift: Drift[]): Drift[] {
  return groupedBy(drift, ({ place }) => toPointer(place.path)).map(([first]) => first!);
}

function groupedBy(drift: Drift[], keyOf: (one: Drift) => unknown): Drift[][] {
  const groups = new Map<unknown, Drift[]>();
  for (const one of drift) addToGroup(groups, keyOf(one), one);
  return [...groups.values()];
}

type Offered = NonNullable<ReturnType<ToolsInCode['tools']['get']>>;

/** Keys that the code has no way to state, such as `strict` for a Python function, are left as the file has them. */
function changesTo(tool: Tool, { tool: offered, source, handler }: Offered, loaded: LoadedChat): Drift[] {
  const { file, path } = loaded.placeOf(tool.functionPath);
  const wanted = asObject(inFormOf(tool.definition, offered))!;
  const keys = ['description', schemaKeyOf(tool.definition), 'return', ...(handler === undefined ? ['strict'] : [])];
  return keys
    .flatMap((key) => differences(tool.definition.get(key), wanted.get(key), [key]))
    .map(({ at, written, value }) => ({
      kind: 'changed',
      tool: tool.name,
      message: `"${tool.name}": ${at.join('.')} is ${shown(written, value)} here, and ${shown(value, written)} in ${source}.`,
      place: { file, path: [...path, ...at] },
      value,
    }));
}

/** Goes as deep as both sides are objects, so that an edit leaves the comments and layout around it alone. */
function differences(
  written: Json | undefined,
  value: Json | undefined,
  at: Path,
): { at: Path; written: Json | undefined; value: Json | undefined }[] {
  if (isObject(written) && isObject(value)) {
    const keys = new Set([...written.keys(), ...value.keys()]);
    return [...keys].flatMap((key) => differences(written.get(key), value.get(key), [...at, key]));
  }
  // `required` is a set, and an empty one says the same as none.
  const asSet = (list: Json | undefined = []): Json => asArray(list)?.map(canonicalText).sort() ?? list;
  const isSame = at.at(-1) === 'required' ? isEqual(asSet(written), asSet(value)) : isEqual(written, value);
  return isSame ? [] : [{ at, written, value }];
}

/** A long value is shown from just before where it first differs from the other. */
function shown(value: Json | undefined, other: Json | undefined): string {
  if (value === undefined) return 'missing';
  const [text, otherText] = [printSpaced(value), printSpaced(other ?? null)];
  if (text.length <= MAX_SHOWN) return text;
  let same = 0;
  while (same < text.length && text[same] === otherText[same]) same++;
  const start = Math.max(0, same - MAX_SHOWN / 4);
  const part = text.slice(start, start + MAX_SHOWN).toWellFormed();
  return `${start > 0 ? '…' : ''}${part}${start + MAX_SHOWN < text.length ? '…' : ''}`;
}

function schemaKeyOf(definition: JsonObject): string {
  return SCHEMA_KEYS.find((key) => definition.has(key)) ?? 'parameters';
}

/** A tool, written as `model` is: wrapped in `function` or bare, and with the same name for its schema. */
function inFormOf(model: JsonObject | undefined, tool: JsonObject): Json {
  if (!model?.has('name')) return tool;
  const type = model.get('type') === 'function' ? [['type', 'function'] as const] : [];
  const members = [...asObject(tool.get('function'))!];
  return new Map([
    ...type,
    ...members.map(([key, value]) => [key === 'parameters' ? schemaKeyOf(model) : key, value] as const),
  ]);
}

/** A tool's entry in a list. For a tool that is a file of its own, that is the `$file` which names it. */
function entryOf(loaded: LoadedChat, tool: Tool): Place {
  const place = loaded.placeOf(tool.path);
  const isInList = place.path.length > 0 && Array.isArray(valueAt(place.file.json.value, place.path.slice(0, -1)));
  return isInList ? place : (place.reference ?? place);
}

/** A new tool joins the others from the same code. With none, it joins the chat's list, or starts one beside its handler. */
function listFor(loaded: LoadedChat, offer: ToolsInCode, source: string, handler: string | undefined): Place {
  const { tools, root } = loaded.chat;
  const sibling = tools.findLast(({ name }) => (offer.tools.get(name)?.source ?? offer.gone.get(name)) === source);
  if (sibling) {
    const { file, path } = entryOf(loaded, sibling);
    return { file, path: path.slice(0, -1) };
  }
  if (root.has('tools')) return loaded.placeOf(['tools']);
  return {
    file: handler === undefined ? loaded.sources[0]! : loaded.placeOf(['handlers', handler]).file,
    path: ['tools'],
  };
}
