import { applyChange } from '../../chat/change';
import { readChat } from '../../chat/read';
import { withoutReferences } from '../../chat/references';
import { valueAt } from '../../json/path';
import { asArray, asObject, isObject, toJsonObject, type Json, type JsonObject } from '../../json/value';
import { noteOtherKeys } from '../notes';
import { Unconvertible, type Imported, type Notes } from '../types';
import { isMessage, readMessageList } from './messages';
import { fromRequest, messagesKeyOf, requestImporter, withPromptAsMessages } from './request';
import { changesForResponse, fromResponse, isResponse, isUnfinishedResponse } from './response';
import { isTool, readTools } from './tools';
import { noteTranslatedKeys } from './translated';
import { unreadContent } from './unread';

type Reading = Pick<Imported, 'root' | 'response'>;
type Reader = (notes: Notes) => Reading;

export function isRecognised(value: Json): boolean {
  return readerFor(value) !== undefined;
}

/** Anthropic's response has a role too. */
export function isLoneMessage(value: Json): boolean {
  return isMessage(value) && !isResponse(value);
}

/** A list of whole records, as ShareGPT's files are. */
export function isRecordList(value: Json): value is Json[] {
  const first = asArray(value)?.[0];
  if (first === undefined || isLoneMessage(first) || isTool(first) || isEvents(value)) return false;
  return isRecognised(first);
}

/** The notes start with what was lost of the conversation. `route` is the path that a request was sent to. */
export function importValue(value: Json, route?: string): Imported {
  const notes: Notes = new Set();
  const read = readerFor(value, route);
  if (!read) throw new Unconvertible('This holds no conversation, response or tool.');
  const reading = read(notes);
  const losses = unreadContent(reading.root, value, notes);
  noteTranslatedKeys(reading.root, notes);
  const root = withoutReferences(reading.root, (note) => notes.add(note));
  return { kind: 'chat', ...reading, root, notes: losses.length > 0 ? new Set([...losses, ...notes]) : notes };
}

export function importResponse(response: Json[], notes: Notes): Imported {
  const root = withoutReferences(fromResponse(response, notes), (note) => notes.add(note));
  return { kind: 'chat', root, response, notes };
}

function readerFor(value: Json, route?: string): Reader | undefined {
  if (Array.isArray(value)) return listReader(value);
  if (!isObject(value)) return undefined;
  if (messagesKeyOf(value) ?? value.has('cases')) return (notes) => ({ root: fromRequest(value, notes, route) });
  const logged = logReader(value);
  if (logged) return logged;
  if (isResponse(value)) return (notes) => importResponse([value], notes);
  if (isMessage(value) || isTool(value)) return listReader([value]);
  if (value.has('question') && (value.has('function') || Array.isArray(value.get('question'))))
    return (notes) => ({ root: fromBfcl(value, notes) });
  const prompted = withPromptAsMessages(value);
  if (prompted) return readerFor(prompted);
  if (requestImporter(value, route)) return (notes) => ({ root: fromRequest(value, notes, route) });
  const listing = asObject(value.get('result')) ?? value;
  if (valueAt(listing, ['tools', 0, 'inputSchema']) || (listing !== value && listing.has('tools')))
    return (notes) => ({ root: fromMcpListing(listing, notes) });
  // Cohere's `chat_history` is not read. It is recognised all the same, so that the refusal can name it.
  const hasList = ['tools', 'functions', 'documents', 'contents', 'chat_history'].some((key) =>
    Array.isArray(value.get(key)),
  );
  return hasList ? (notes) => ({ root: fromRequest(value, notes) }) : undefined;
}

function listReader(list: Json[]): Reader | undefined {
  if (isEvents(list)) return (notes) => importResponse(list, notes);
  if (list.some((item) => valueAt(item, ['call_id']))) return readerFor(toJsonObject({ input: list }));
  if (list.length === 0 || list.some(isMessage)) {
    return (notes) => ({ root: fromRequest(new Map([['messages', readMessageList(list, [], notes)]]), notes) });
  }
  if (!list.some(isTool)) return undefined;
  return (notes) => ({ root: toJsonObject({ messages: [], tools: readTools(list, notes) }) });
}

/** The chunks of one stream, as a log holds them. */
export function isEvents(value: Json): boolean {
  const first = asArray(value)?.[0] ?? null;
  const isChunk = valueAt(first, ['choices', 0, 'delta']) ?? valueAt(first, ['object']) === 'chat.completion.chunk';
  const type = valueAt(first, ['type']);
  const isOllamaLine = valueAt(first, ['done']) === false;
  return Boolean(
    isResponse(first) && (isChunk || isOllamaLine || (type && type !== 'message') || isUnfinishedResponse(first)),
  );
}

/** A log's entry or a batch's line: a request, a response or both, each perhaps under `body`. */
function logReader(entry: JsonObject): Reader | undefined {
  const [request, response] = [entry.get('request') ?? entry.get('body'), entry.get('response')].map((part) =>
    asObject(valueAt(part, ['body']) ?? part),
  );
  const reply = response && isResponse(response) ? response : undefined;
  const read = request ? readerFor(request) : reply && readerFor(reply);
  if (!read) return undefined;
  return (notes) => {
    noteOtherKeys(entry, ['request', 'body', ...(reply ? ['response'] : [])], "The entry's", notes);
    const reading = read(notes);
    if (!request || !reply) return reading;
    const chat = readChat(reading.root);
    return { root: changesForResponse(chat, [reply], notes).reduce(applyChange, chat).root };
  };
}

function fromBfcl(record: JsonObject, notes: Notes): JsonObject {
  const question = record.get('question')!;
  const turns = asArray(question) ?? [toJsonObject({ role: 'user', content: question })];
  if (turns.length > 1 && Array.isArray(turns[1]))
    notes.add("The record's turns follow each other with no answers between.");
  noteOtherKeys(record, ['question', 'function'], "The record's", notes);
  const messages = readMessageList(turns.flat(), ['question'], notes);
  return toJsonObject({ messages, tools: readTools(record.get('function'), notes) });
}

function fromMcpListing(listing: JsonObject, notes: Notes): JsonObject {
  if (listing.get('nextCursor')) notes.add('The server has more tools than this page lists ("nextCursor").');
  noteOtherKeys(listing, ['tools', 'nextCursor'], "The listing's", notes);
  return toJsonObject({ messages: [], tools: readTools(listing.get('tools'), notes) });
}
