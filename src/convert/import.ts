import { stripComments } from 'jsonc-parser';
import { END_MARK, ServerSentEvents } from '../http/framing';
import { positionsIn } from '../common/lines';
import { ok, problem } from '../common/result';
import { rangeOf } from '../json/locate';
import { parseDocument, parseValue, type JsonDocument } from '../json/parse';
import { splitRecords, type TextRecord } from '../json/records';
import { asObject, isObject, type Json } from '../json/value';
import { messagesKeyOf } from './in/request';
import { importResponse, importValue, isEvents, isLoneMessage, isRecordList } from './in/value';
import { isBlank } from './notes';
import type { TraceRecord } from './traces/traces';
import { Unconvertible, type DataSet, type Imported, type Notes, type ReadResult } from './types';

export const FORMATS_TRIED =
  'Formats tried: a chat file; a request or response of OpenAI (chat or Responses), Mistral, Cohere, Anthropic, ' +
  'Gemini, Bedrock or Ollama; AI SDK messages; OpenTelemetry, Langfuse and LangSmith traces; HAR; curl; JSONL; ShareGPT; BFCL; MCP or bare tools; Python and JavaScript literals.';

const LEADING_COMMENTS = /^(?:\s|(?:#|\/\/)[^\n]*\n|\/\*[^]*?\*\/)*/;
const MEMBER = /^["'“][^"'”\n]+["'”]\s*[:：]/;
const CURL = /^[^\S\n]*(?:\$ )?(?=curl(?:\.exe)?\s+\S*(?:-|https?:|\\|\^|\$))/m;
const EVENTS = /^(?:data: ?\{|event: ?[\w.-]+\r?\n(?:id:.*\r?\n)?data:)/m;

/** Finds out what a text is, and reads it. It is only ever parsed, and a refusal says where and why. */
export async function importText(written: string): Promise<ReadResult<Imported | DataSet>> {
  const text = withoutFence(written.replace(/^\uFEFF/, '').replace(/\r(?!\n)/g, '\n'));
  const start = LEADING_COMMENTS.exec(text)![0].length;
  if (/[[{［｛]/.test(text[start] ?? '')) return importData(text);
  if (MEMBER.test(text.slice(start))) return importMembers(text, start);
  const curl = outsideStrings(CURL, text);
  if (curl) return importCurl(text, curl.index + curl[0].length);
  const events = outsideStrings(EVENTS, text);
  if (events) return refusing(text, start, () => importResponse(payloadsOf(text, events.index), new Set()));
  return importCode(text, start);
}

/** Whether these bytes start one of Amazon's binary event streams, whose every frame has a header `:message-type`. */
export function isEventStream(start: Buffer): boolean {
  return start[0] === 0 && start.subarray(0, 256).includes(':message-type');
}

export async function importEventStream(bytes: Buffer): Promise<ReadResult> {
  const { EventStream } = await import('../endpoints/bedrock/event-stream');
  const payloads = new EventStream().push(bytes).map((payload) => parseValue(payload) ?? null);
  return refusing('', 0, () => importResponse(payloads, new Set()));
}

/** Members that were copied out of an object, such as `"tools": […]`, with or without its closing brace. */
async function importMembers(text: string, start: number): Promise<ReadResult<Imported | DataSet>> {
  const opened = `${text.slice(0, start)}{${text.slice(start)}`;
  const result = await importData(`${opened}\n}`);
  if (result.ok) return result;
  const withOwnBrace = await importData(opened);
  if (withOwnBrace.ok) return withOwnBrace;
  // The added brace moved the rest of its line.
  const isMoved = result.line === positionsIn(text)(start).line && result.column > 1;
  return isMoved ? { ...result, column: result.column - 1 } : result;
}

/** Notes about the text around a value follow those about the value itself, which matter more. */
function withNotes(imported: Imported, notes: Iterable<string>): Imported {
  return { ...imported, notes: new Set([...imported.notes, ...notes]) };
}

async function importCurl(text: string, start: number): Promise<ReadResult> {
  const { readCurl } = await import('./in/curl');
  return refusing(text, start, () => {
    const notes: Notes = new Set();
    const { body, endpoint, route } = readCurl(text, start, notes);
    const imported = withNotes(importValue(body, route), notes);
    if (endpoint) imported.root = new Map([['endpoint', endpoint], ...imported.root]).set('endpoint', endpoint);
    return imported;
  });
}

async function importCode(text: string, opening: number): Promise<ReadResult> {
  const { gatherFromCode } = await import('./code/gather');
  const gathered = await refusing(text, opening, () => {
    const found = gatherFromCode(text);
    if (found) return found;
    throw new Unconvertible(text.trim() ? 'This holds no conversation, response or tool.' : 'This is empty.');
  });
  if (!gathered.ok) return gathered;
  const { value, start, losses, skipped } = gathered.value;
  return refusing(text, start, () => {
    const imported = importValue(value);
    const isEmpty = ['messages', 'tools', 'documents'].every((key) => isBlank(imported.root.get(key)));
    if (isEmpty && losses.length > 0) throw new Unconvertible(`The chat would be empty. ${losses.join(' ')}`);
    return { ...imported, notes: new Set([...losses, ...imported.notes, ...skipped]) };
  });
}

/** One record of a data set. A refusal has its place in the whole file. */
export async function importRecord({ text, line }: TextRecord): Promise<ReadResult> {
  const json = parseDocument(text);
  const result = await refusing(text, placeIn(json), async () => importValue(await valueOf(json)));
  return result.ok ? result : { ...result, line: result.line + line - 1 };
}

/** Whether a text that starts with these is a data set, and not one value, one chat's messages or one stream's events. */
export async function startsDataSet([first, second]: TextRecord[]): Promise<boolean> {
  if (!first || !second) return false;
  if (!/^\s*[[{]/.test(first.text)) return false;
  const opening = await refusing(first.text, 0, () => valueOf(parseDocument(first.text)));
  if (opening.ok) return /^\s*[[{]/.test(second.text) && !isEvents([opening.value]) && !isLoneMessage(opening.value);
  // The second line is tried too, since a data set's first line may be broken.
  const next = /^\s*\{/.test(first.text) ? asObject(parseValue(second.text)) : undefined;
  return next !== undefined && messagesKeyOf(next) !== undefined;
}

type TraceText = Pick<TextRecord, 'text' | 'line'>;

/** The readers of traces are loaded only for a text that has one of their keys. */
const TRACE_KEY = /\b(resourceSpans|trace_?id|run_type|entries|request)["']?\s*:/i;

export async function startsTrace(first: TraceText): Promise<boolean> {
  if (!TRACE_KEY.test(first.text)) return false;
  const record = await traceRecordOf(first);
  return record.ok && (await import('./traces/traces')).isTrace(record.value.value);
}

/** A string in any quotes, or what JavaScript's console prints in place of a value. */
const STRING_OR_GAP =
  /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\\n]|\\.)*`|\b(undefined)\b|(\[(?:Object|Array)\])/g;

async function traceRecordOf({ text: written, line }: TraceText): Promise<TraceRecord> {
  const isConsoleForm = /^\s*\{\s*\w/.test(written);
  const text = isConsoleForm
    ? written.replace(STRING_OR_GAP, (token, ...gaps: unknown[]) => (gaps[0] || gaps[1] ? 'null' : token))
    : written;
  const read = await refusing(text, 0, async () => ({ value: await valueOf(parseDocument(text)), line }));
  return read.ok ? read : { ...read, line: read.line + line - 1 };
}

async function importTrace(records: TraceText[]): Promise<ReadResult<Imported | DataSet>> {
  const { joinTraces } = await import('./traces/traces');
  const read = await joinTraces(await Promise.all(records.map(traceRecordOf)));
  return read.length === 1 ? read[0]! : ok({ kind: 'set', records: read.map((one) => () => Promise.resolve(one)) });
}

/** A message in pasted code may itself quote a curl command or a stream, in a string of several lines. */
function outsideStrings(pattern: RegExp, text: string): RegExpExecArray | undefined {
  const match = pattern.exec(text) ?? undefined;
  const quotes = text.slice(0, match?.index ?? 0).match(/"""|'''|(?<!`)`(?!`)/g) ?? [];
  return quotes.length % 2 === 0 ? match : undefined;
}

/** Takes off a code fence around the whole text. Every line keeps its number. */
function withoutFence(text: string): string {
  const opening = /^(\s*)```.*/.exec(text);
  const end = text.trimEnd().length - 3;
  const isWhole = opening && text.indexOf('\n```', opening[0].length) === end - 1;
  return isWhole ? opening[1] + text.slice(opening[0].length, end) : text;
}

async function importData(text: string): Promise<ReadResult<Imported | DataSet>> {
  const records = parseValue(text) === undefined ? splitRecords(text) : [];
  const whole = records.length > 0 ? records : [{ text, line: 1 }];
  if (await startsTrace(whole[0]!)) return importTrace(whole);
  if (await startsDataSet(records))
    return ok({ kind: 'set', records: records.map((record) => () => importRecord(record)) });
  const json = parseDocument(text);
  const place = placeIn(json);
  // A log holds a message, or a stream's event, on each line.
  const lines =
    records.length > 1 ? records.map((record) => parseValue(record.text.trimEnd().replace(/,$/, ''))) : [undefined];
  const parsed = await refusing(text, place, () => (lines.every((line) => line !== undefined) ? lines : valueOf(json)));
  if (!parsed.ok) return parsed;
  const { value } = parsed;
  if (!isRecordList(value)) {
    const hasComments = records.length > 0 && json.problems.length === 0 && stripComments(text) !== text;
    return refusing(text, place, () => withNotes(importValue(value), hasComments ? ['Comments were left out.'] : []));
  }
  const read = (record: Json, i: number): Promise<ReadResult> =>
    refusing(
      text,
      (path) => place([i, ...path]),
      () => importValue(record),
    );
  return value.length === 1
    ? read(value[0]!, 0)
    : ok({ kind: 'set', records: value.map((record, i) => () => read(record, i)) });
}

/**
 * Reads JSON or, failing that, a literal. If both fail, the fault that lies further on is reported, since its reader
 * understood more.
 */
async function valueOf({ text, value, problems: [syntax] }: JsonDocument): Promise<Json> {
  if (!syntax && value !== undefined) return value;
  const { readLiteral } = await import('./code/literal');
  try {
    const literal = readLiteral(text);
    if (literal.rest < text.length)
      throw new Unconvertible('The value has ended, but more text follows.', literal.rest);
    return literal.value;
  } catch (error) {
    const isEarlier = syntax && error instanceof Unconvertible && Number(error.at) <= syntax.start;
    throw isEarlier ? new Unconvertible(syntax.message, syntax.start) : error;
  }
}

function payloadsOf(text: string, start: number): Json[] {
  const events = new ServerSentEvents();
  const payloads = [...events.push(Buffer.from(text.slice(start))), ...events.end()].map((payload) => {
    const value = parseValue(payload);
    if (isObject(value)) return value;
    throw new Unconvertible('This event is not whole JSON.', Math.max(start, text.lastIndexOf(payload)));
  });
  return events.hasEndMark ? [...payloads, END_MARK] : payloads;
}

type Place = (path: Exclude<Unconvertible['at'], number>) => number;

function placeIn(json: JsonDocument): Place {
  return (path) => (json.problems.length === 0 ? rangeOf(json, path).start : 0);
}

/** `place` is where a fault that names a path is shown: at an offset, or wherever that path is. */
async function refusing<Value>(
  text: string,
  place: number | Place,
  read: () => Value | Promise<Value>,
): Promise<ReadResult<Value>> {
  try {
    return ok(await read());
  } catch (error) {
    if (!(error instanceof Unconvertible)) throw error;
    const offset = typeof error.at === 'number' ? error.at : typeof place === 'number' ? place : place(error.at);
    return { ...problem('refusal', error.message), ...positionsIn(text)(offset) };
  }
}
