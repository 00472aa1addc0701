import fileSchema from '../../chat/generated/file.schema.json';
import { hostedKind } from '../../chat/read';
import { valueAt, type Path } from '../../json/path';
import { asArray, asString, isObject, type Json, type JsonObject } from '../../json/value';
import { isBlank, quoted } from '../notes';
import { Unconvertible, type Notes } from '../types';
import { isForeignWord } from './translated';

/** Something that an importer copied into the chat without understanding it. */
interface Unread {
  /** How a sentence about it starts. */
  subject: string;
  key?: string;
  value: Json;
}

const FILE_KEYS = new Set(Object.keys(fileSchema.else.properties));
const MESSAGE_KEYS = new Set(Object.keys(fileSchema.definitions.messages.items.properties));

/** Parts that hold text which we read, or media which goes to the endpoint as it is written. */
const KNOWN_PART =
  /text$|image|audio|video|file|document|^(?:thinking|reference|search_result|container_upload|tool_addition|tool_removal)$/;

/** What APIs and frameworks call a call or a result, as a key or as a `type`: `toolUse`, `function_response`, `tool-call`. */
const CALL = /^(?:tool|function)[-_]?(?:use|call|invocation|result|response|return|output)s?$/i;

/** Keys that hold a part of the conversation, even if that is a single word. */
const CONTENT_KEY =
  /^(?:contents?|parts|text|message|prompt|preamble|input|output|question|answer|response|completion|images)$|history|instruction|^tool_?config$/i;

/**
 * The last step of every import. Importers copy what they do not understand, so it is all found here, whatever the
 * format. Gives a sentence for each loss, and refuses a chat that would lack its calls or have no conversation left.
 * `earlier` are the importer's own notes, and `source` is what it read.
 */
export function unreadContent(root: JsonObject, source: Json, earlier: Notes): string[] {
  const messages = (asArray(root.get('messages')) ?? []).filter(isObject);
  const unread = [
    ...unreadKeys(root, FILE_KEYS, 'The key'),
    ...messages.flatMap(unreadInMessage),
    ...unreadTools(root),
  ];
  const refuse = ({ subject, value }: Unread, loss: string): never => {
    const message = `${subject} is in a form that Chatfile cannot read, so ${loss}. Nothing was imported.`;
    throw new Unconvertible(message, pathTo(value, source));
  };

  const calls = unread.find(({ key, value }) => holdsCall(value, key));
  if (calls) refuse(calls, 'its tool calls or results would be lost');
  const hasConversation = root.has('cases') || messages.some(saysSomething);
  if (unread[0] && !hasConversation) refuse(unread[0], 'the chat would have no conversation');
  const hasLists = ['messages', 'tools', 'documents', 'cases'].some((key) => !isBlank(root.get(key)));
  if (!hasLists && earlier.size > 0) throw new Unconvertible(`The chat would be empty. ${[...earlier].join(' ')}`);
  return unread.map(({ subject }) => `${subject} was not understood. It is in the file as written, but is not read.`);
}

function unreadKeys(object: JsonObject, known: Set<string>, owner: string): Unread[] {
  const unread: Unread[] = [];
  for (const [key, value] of object) {
    // Translated keys get a note of their own.
    if (known.has(key) || isBlank(value) || isForeignWord(key)) continue;
    if (CONTENT_KEY.test(key) || holdsContent(value) || holdsCall(value, key))
      unread.push({ subject: `${owner} ${quoted([key])}`, key, value });
  }
  return unread;
}

function unreadInMessage(message: JsonObject): Unread[] {
  const unread = unreadKeys(message, MESSAGE_KEYS, "A message's");
  const content = message.get('content') ?? [];
  // A result may be any JSON value, and is sent whole.
  if (message.get('role') === 'tool' || typeof content === 'string') return unread;
  for (const part of asArray(content) ?? [content]) {
    if (!isObject(part) || isKnownPart(part)) continue;
    const name = asString(part.get('type')) ?? [...part.keys()][0];
    if (name !== undefined) unread.push({ subject: `A message's ${quoted([name])} part`, value: part });
  }
  return unread;
}

function isKnownPart(part: JsonObject): boolean {
  const type = asString(part.get('type'));
  return type === undefined ? typeof part.get('text') === 'string' : KNOWN_PART.test(type);
}

/** An entry with no name, whose definitions sit under another key, as in Gemini's `functionDeclarations`. */
function unreadTools(root: JsonObject): Unread[] {
  return (asArray(root.get('tools')) ?? []).filter(isObject).flatMap((tool) => {
    const [key] = tool.keys();
    const isRead =
      key === undefined || isForeignWord(key) || ['function', 'name', '$file'].some((own) => tool.has(own));
    return isRead || hostedKind(tool) ? [] : [{ subject: `A tool's ${quoted([key])}`, value: tool }];
  });
}

function saysSomething(message: JsonObject): boolean {
  if (message.get('role') === 'system') return false;
  return [...message].some(
    ([key, value]) => (/^(?:content|tool_calls)$/.test(key) || isForeignWord(key)) && !isBlank(value),
  );
}

/** Ids, dates and flags are not content. Words with a space between them, or in a script that has no spaces, are. */
function holdsContent(value: Json): boolean {
  if (typeof value === 'string') return /\p{L}\p{P}?\s+\p{L}|\p{Lo}{2}/u.test(value);
  if (isObject(value) && [...value.keys()].some((key) => CONTENT_KEY.test(key))) return true;
  return membersOf(value).some(([, member]) => holdsContent(member));
}

function holdsCall(value: Json, key = ''): boolean {
  if (typeof value !== 'object' || isBlank(value)) return false;
  if (CALL.test(key) || CALL.test(asString(valueAt(value, ['type'])) ?? '')) return true;
  return membersOf(value).some(([step, member]) => holdsCall(member, String(step)));
}

function membersOf(value: Json): [string | number, Json][] {
  return isObject(value) || Array.isArray(value) ? [...value.entries()] : [];
}

/** Where a copied value stood in the source, whose messages may have had other numbers or another key. */
function pathTo(value: Json, source: Json): Path {
  for (const [step, member] of membersOf(source)) {
    const path = [step, ...(member === value ? [] : pathTo(value, member))];
    if (valueAt(source, path) === value) return path;
  }
  return [];
}
