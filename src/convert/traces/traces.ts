// Reads a file of traces or logged requests as conversations, joined as `capture` joins them.
import { withKeys } from '../../chat/read';
import { withoutReferences } from '../../chat/references';
import type { Chat } from '../../chat/types';
import { addToGroup } from '../../common/groups';
import { ok, problem } from '../../common/result';
import { canonicalText } from '../../json/compare';
import { asArray, type Json } from '../../json/value';
import { Conversations } from '../conversations';
import { joinExchange, readAskedChat } from '../join-exchange';
import { Unconvertible, type Imported, type Notes, type ReadResult, type Refusal } from '../types';
import { readHar, readLangfuse, readLangSmith, readLogEntry } from './exports';
import { readSpans } from './spans';
import type { ModelCall, Step } from './types';

const READERS = [readSpans, readLangSmith, readLangfuse, readHar, readLogEntry];

/** One value of the file, or why it cannot be read. */
export type TraceRecord = ReadResult<{ value: Json; line: number }>;

interface Held {
  chat: Chat;
  notes: Notes;
}

function stepsIn(value: Json, notes: Notes): Step[] | undefined {
  if (!Array.isArray(value))
    return READERS.reduce<Step[] | undefined>((steps, read) => steps ?? read(value, notes), undefined);
  const read = value.map((item) => (Array.isArray(item) ? undefined : stepsIn(item, notes)));
  if (read[0] === undefined) return undefined;
  if (read.includes(undefined)) notes.add('Some entries of the list are in no trace format, and were left out.');
  return read.flatMap((steps) => steps ?? []);
}

export function isTrace(value: Json): boolean {
  return stepsIn(value, new Set()) !== undefined;
}

/** The conversations in the order in which they began, and then what could not be read. */
export async function joinTraces(records: TraceRecord[]): Promise<ReadResult[]> {
  const notes: Notes = new Set();
  const refusals: Refusal[] = [];
  const refuse = (line: number, message: string): [] => (
    refusals.push({ ...problem('refusal', message), line, column: 1 }),
    []
  );
  const steps = records.flatMap((record) => {
    if (!record.ok) return refuse(record.line, record.message);
    const { value, line } = record.value;
    return (
      stepsIn(value, notes)?.map((step) => ({ ...step, line })) ??
      refuse(line, 'This is no span, run or logged request.')
    );
  });
  // A span is exported when it ends, and services list the newest first.
  if (steps.every(({ time }) => Number.isFinite(time))) steps.sort((a, b) => a.time! - b.time!);

  const known = new Conversations<Held>(Infinity);
  const all: Held[] = [];
  const retrieved = new Map<string | undefined, Json[]>();
  for (const step of steps) {
    if (step.kind === 'retrieval') for (const document of step.documents) addToGroup(retrieved, step.trace, document);
    else if (!step.request)
      refuse(step.line, "This call to a model has no messages. Turn on the tracer's capture of content.");
    else {
      try {
        await addCall(step, retrieved.get(step.trace) ?? [], known, all);
      } catch (error) {
        if (!(error instanceof Unconvertible)) throw error;
        refuse(step.line, error.message);
      }
    }
  }
  if (all.length + refusals.length === 0) refuse(1, 'This trace holds no call to a model.');
  const chats = all.map(({ chat, notes: own }): Imported => {
    const joined = new Set([...notes, ...own]);
    return { kind: 'chat', root: withoutReferences(chat.root, (note) => joined.add(note)), notes: joined };
  });
  return [...chats.map(ok), ...refusals];
}

async function addCall(call: ModelCall, passages: Json[], known: Conversations<Held>, all: Held[]): Promise<void> {
  const asked = readAskedChat(call.request!, call.route);
  const found = known.find(asked.chat, asked.link);
  const earlier = found && { ...found, chat: found.conversation.place.chat };
  if (passages.length > 0)
    asked.notes.add('The retrieved passages are now "documents". A run sends them beside any copy in the messages.');
  const lists = [asked.chat, earlier?.chat].map((chat) => asArray(chat?.root.get('documents')) ?? []);
  const documents = new Map([...lists, passages].flat().map((document) => [canonicalText(document), document]));
  if (documents.size > 0) asked.chat = withKeys(asked.chat, [['documents', [...documents.values()]]]);

  const outcome = typeof call.outcome === 'function' ? await call.outcome() : call.outcome;
  const { chat, unanswered, links, failure } = joinExchange(asked, outcome, earlier);
  const continued = found?.branches ? undefined : found?.conversation;
  const held = continued?.place ?? all[all.push({ chat, notes: new Set() }) - 1]!;
  held.chat = chat;
  for (const note of asked.notes) held.notes.add(note);
  if (failure) held.notes.add(`A request got no reply: ${failure.message}`);
  known.remember(held, chat, { earlier: continued, unanswered, links });
}
