// Writes an `expect` for a turn that has already happened, and checks one against it without asking or running anything.
import { finalAnswer, wasEditedByUser } from '../chat/progress';
import type { ToolCall } from '../chat/types';
import { citationsOf } from '../citations/resolve';
import { groupOfCall, sourceGroups } from '../citations/sources';
import { supportOf } from '../citations/support';
import { problem } from '../common/result';
import { printAsText } from '../json/print';
import { isObject, toJsonObject, type Json, type JsonObject } from '../json/value';
import type { Expectation } from './cases';
import type { CheckTools, Mismatch } from './check';
import { checkExpectations } from './expectations';
import { answerOf, seenCalls, type Transcript } from './transcript';

// A model words each answer anew. Only short facts are likely to come back.
const MAX_FACTS = 5;
const MAX_FACT_LENGTH = 40;

/** The keys in `kept`, and for the others whatever the turn shows that a later run should do too. */
export async function suggestExpect(turn: Transcript, kept: JsonObject): Promise<JsonObject> {
  const { chat } = turn;
  const answer = finalAnswer(chat)!;
  const text = answerOf(turn);
  const calls = validCalls(turn);
  const results = calls.flatMap((call) =>
    sourceGroups(chat)[groupOfCall(chat, call)]!.flatMap(({ value }) => scalarsIn(value)),
  );
  const cited = citationsOf(chat, [answer]).filter(
    (citation) => citation.passage.kind === 'content' && supportOf(citation) === 'supported',
  );
  // A model words each of its web searches anew, so the arguments of a provider's own calls are not expected.
  const expected = seenCalls(turn)
    .filter(({ own }) => !own || !turn.faults.has(own.ordinal))
    .map(({ name, own }) => ({ name, arguments: own && !wasEditedByUser(own) ? own.arguments : undefined }));
  const couldCall = chat.tools.length + chat.hostedTools.length + expected.length > 0;
  const suggested = toJsonObject({
    calls: couldCall ? expected : undefined,
    calls_only: (expected.length > 0 && !kept.has('calls')) || undefined,
    contains: facts(results.filter((scalar) => scalar.length > 1 && text.includes(scalar))),
    cited: facts(cited.map((citation) => citation.text)),
    grounded: true,
  });
  const expect = new Map([...kept, ...[...suggested].filter(([key]) => !kept.has(key))]);
  for (const key of await failingKeys(expect, turn)) expect.delete(key);
  const opening = text.trim().split('\n', 1)[0]!.slice(0, MAX_FACT_LENGTH).toWellFormed();
  if (expect.size === 0 && opening !== '') expect.set('contains', [opening]);
  if (answer.meta?.get('finish_reason') === 'content_filter' && !expect.has('allow')) expect.set('allow', ['refusal']);
  return expect;
}

/** A call that the model got wrong and then mended is not something to expect again. */
export function validCalls({ calls, faults }: Transcript): ToolCall[] {
  return calls.filter(({ ordinal }) => !faults.has(ordinal));
}

export async function failingKeys(expect: JsonObject, turn: Transcript): Promise<string[]> {
  const expectations = [...expect].map(([key, value]) => ({ key, value, path: [key] }));
  return [...new Set((await mismatchesOffline(expectations, turn)).map(({ path }) => String(path[0])))];
}

/** A judge's statements and the user's functions are taken to hold. */
export function mismatchesOffline(expectations: Expectation[], turn: Transcript): Promise<Mismatch[]> {
  const offline = expectations.filter(({ key }) => key !== 'judge' && key !== 'function');
  return checkExpectations(offline, turn, NO_TOOLS);
}

const NO_TOOLS: CheckTools = {
  judge: () => Promise.resolve(problem('not-asked', 'Only a judge could settle this.')),
  handlers: {
    find: () => Promise.resolve(undefined),
    findCheck: () => Promise.reject(new Error('An offline check ran a function.')),
  },
  approve: () => Promise.resolve(false),
  signal: new AbortController().signal,
};

function facts(texts: string[]): string[] | undefined {
  const short = [...new Set(texts)].filter(({ length }) => length <= MAX_FACT_LENGTH).slice(0, MAX_FACTS);
  return short.length > 0 ? short : undefined;
}

function scalarsIn(value: Json): string[] {
  if (isObject(value) || Array.isArray(value)) return [...value.values()].flatMap(scalarsIn);
  return [printAsText(value)];
}
