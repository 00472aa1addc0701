// Turns the run that a chat ends on into a test that this run passes, and changes no other test.
import { afterSteps, appendTopLevel, editsBetween, setTopLevel, type EditStep } from '../chat/edit';
import { handlerFor } from '../chat/handler-kinds';
import { isOwn, ownFileOf } from '../chat/joined';
import { mockedResult, placeForEntry } from '../chat/mock-entries';
import { finalAnswer, wasAnsweredByUser, wasEditedByUser } from '../chat/progress';
import { rawMessages, type ChatFile } from '../chat/read';
import type { Chat, ToolCall } from '../chat/types';
import { ok, problem, type Problem, type Result } from '../common/result';
import { UniqueNames } from '../common/unique-names';
import { canonicalText, isEqual } from '../json/compare';
import { removeValue, type TextEdit } from '../json/edit';
import type { JsonDocument } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { printSpaced } from '../json/print';
import { asArray, asObject, toJson, type Json, type JsonObject } from '../json/value';
import { testsOf } from './cases';
import { failingKeys, mismatchesOffline, suggestExpect, validCalls } from './draft-expect';
import { finishedTurns } from './finished-turns';
import { mistakesIn } from './mistakes';
import { questionOf, type Transcript } from './transcript';

export interface TestPlan {
  /** Of the chat's own text. */
  edits: TextEdit[];
  /** To the new `expect` or case. */
  path: Path;
  /** The chat's own text after the edits. */
  saved: JsonDocument;
  /** What the edits take out of the file, a sentence each. The user must agree to these first. */
  losses: string[];
}

interface Draft extends Omit<TestPlan, 'edits' | 'saved'> {
  steps: EditStep[];
}

const MAX_NAME_LENGTH = 60;

export async function planTest(file: ChatFile): Promise<Result<TestPlan, Problem<'no-answer' | 'would-fail'>>> {
  const turns = finishedTurns(file);
  if (turns.length === 0)
    return problem('no-answer', 'Run the chat to its answer first. The test is made from that run.');
  if (finalAnswer(file.chat)!.meta?.get('finish_reason') === 'length')
    return problem('would-fail', 'The token limit cut the answer off. Raise "max_tokens", and run the chat again.');
  const mistake = testsOf(file.chat, []).flatMap(mistakesIn)[0];
  if (mistake) return problem('would-fail', `Mend the file's tests first. ${mistake.message}`);

  const mocked = callsToMock(file.chat, turns.flatMap(validCalls));
  const replacesHandler = mocked.some((call) => handlerFor(file.chat, call.name));
  const needsCase = hasCases(file.chat) || turns.length > 1 || replacesHandler;
  if (needsCase && !isOwn(file, questionPath(turns[0]!)))
    return problem('no-answer', 'The question is written in a shared file, so it cannot move into a case of this one.');
  const polled = needsCase ? [...polledTools(mocked)][0] : undefined;
  if (polled !== undefined) {
    const message = `${polled} gave different results for the same call, and the mock of a case can give only one. Fork the chat before the second, and save that.`;
    return problem('would-fail', message);
  }
  const { steps, ...draft } = await (needsCase ? asCase(file, turns, mocked) : asExpect(file, turns[0]!, mocked));

  // What the file expects of every test, or inherits, also holds for the new one.
  const after = afterSteps(file, steps);
  const test = testsOf(after.chat, []).at(-1)!;
  for (const [i, { expectations }] of test.turns.entries()) {
    const [mismatch] = await mismatchesOffline(expectations, turns[i]!);
    if (mismatch)
      return problem('would-fail', `This run fails the "expect" that holds for all tests here. ${mismatch.message}`);
  }
  return ok({ ...draft, edits: editsBetween(file, after), saved: ownFileOf(after).json });
}

/** One turn becomes the file's own `expect`, and its messages stay. */
async function asExpect(file: ChatFile, turn: Transcript, mocked: ToolCall[]): Promise<Draft> {
  const written = ownExpect(file);
  const { expect, failing } = await joinExpect(written, turn);
  // Left with no handler, such a tool gets the results that the messages hold, in their order.
  const polled = polledTools(mocked);
  const steady = mocked.filter(({ name }) => !polled.has(name));
  const steps = [
    // A step for each tool, and not for each call, since the file is parsed again after every step.
    ...[...mockHandlers(file.chat, steady)].map(
      ([name, handler]): EditStep =>
        (now) =>
          setTopLevel(now, ['handlers', name], handler),
    ),
    ...failing.map(
      (key): EditStep =>
        (now) =>
          removeValue(ownFileOf(now).json, ['expect', key]),
    ),
    ...[...expect]
      .filter(([key]) => !written.has(key) || failing.includes(key))
      .map(
        ([key, value]): EditStep =>
          (now) =>
            setTopLevel(now, ['expect', key], value),
      ),
  ];
  return { steps, path: ['expect'], losses: failing.map((key) => lossOf(written, key)) };
}

/** The turns leave `messages`, since every case goes on from there, and the results become the case's own mocks. */
async function asCase(file: ChatFile, turns: Transcript[], mocked: ToolCall[]): Promise<Draft> {
  const { chat } = file;
  // In a file without cases, `expect` was written for one turn, and would from now on hold for each.
  const written = hasCases(chat) ? new Map<string, Json>() : ownExpect(file);
  const failures = await Promise.all(turns.map((turn) => failingKeys(written, turn)));
  const home = failures.findLastIndex((keys) => keys.length === Math.min(...failures.map(({ length }) => length)));
  const entries = await Promise.all(
    turns.map(async (turn, i) => ({
      user: valueAt(turn.chat.messages[turn.given - 1]!.raw, ['content']),
      expect: (await joinExpect(i === home ? written : new Map<string, Json>(), turn)).expect,
    })),
  );
  const testCase = {
    name: newCaseName(chat, questionOf(turns[0]!)),
    ...(entries.length > 1 ? { turns: entries } : entries[0]),
    handlers: mocked.length > 0 ? mockHandlers(chat, mocked) : undefined,
  };
  const start = questionPath(turns[0]!);
  const steps: EditStep[] = [
    (now) => removeValue(now.json, start, Infinity),
    (now) => (written.size > 0 ? removeValue(ownFileOf(now).json, ['expect']) : []),
    (now) => appendTopLevel(now, 'cases', [testCase]),
  ];
  const losses = failures[home]!.map((key) => lossOf(written, key));
  // In a file with cases, one turn that was typed below `messages` is plainly a trial of a new case.
  if (!hasCases(chat) || turns.length > 1) {
    const count = rawMessages(chat).length - Number(start.at(-1));
    losses.unshift(`The last ${count} messages leave "messages". The questions become a case, and the answers go.`);
  }
  return { steps, path: ['cases', asArray(chat.root.get('cases'))?.length ?? 0], losses };
}

/** What the user wrote stays wherever the turn passes it, and suggestions fill in the other keys. */
async function joinExpect(written: JsonObject, turn: Transcript): Promise<{ expect: JsonObject; failing: string[] }> {
  const failing = await failingKeys(written, turn);
  const kept = new Map([...written].filter(([key]) => !failing.includes(key)));
  return { expect: await suggestExpect(turn, kept), failing };
}

function lossOf(written: JsonObject, key: string): string {
  return `This run fails "${key}": ${printSpaced(written.get(key)!)}, so that expectation goes.`;
}

function ownExpect(file: ChatFile): JsonObject {
  return asObject(ownFileOf(file).chat.root.get('expect')) ?? new Map<string, Json>();
}

function hasCases({ root }: Chat): boolean {
  return Boolean(asArray(root.get('cases'))?.length);
}

function questionPath({ chat, given }: Transcript): Path {
  return chat.messages[given - 1]!.path;
}

function newCaseName(chat: Chat, question: string): string {
  const taken = testsOf(chat, []).flatMap((test) => test.case?.name ?? []);
  return new UniqueNames(taken).take(question.slice(0, MAX_NAME_LENGTH).toWellFormed() || 'case');
}

/** A new mock takes the place of its tool's handler, so it must answer that tool's other calls too. */
function callsToMock(chat: Chat, calls: ToolCall[]): ToolCall[] {
  const tools = new Set(calls.filter((call) => needsMock(chat, call)).map(({ name }) => name));
  return calls.filter(({ name }) => tools.has(name));
}

/** Whether no handler would give this result again. A real handler that gave it stays, since a recording replays it. */
function needsMock(chat: Chat, call: ToolCall): boolean {
  if (!handlerFor(chat, call.name) || wasAnsweredByUser(call) || wasEditedByUser(call)) return true;
  const entries = mockEntriesOf(chat, call.name);
  const mocked = entries && mockedResult(entries, call.arguments);
  // A mock with no entry for the call gives the same error each time.
  return mocked !== undefined && !isEqual(mocked, resultOf(call));
}

/** The tools that were asked again and answered differently. A mock gives one result for the same arguments. */
function polledTools(calls: ToolCall[]): Set<string> {
  const results = new Map<string, Json>();
  const polled = new Set<string>();
  for (const call of calls) {
    const key = canonicalText([call.name, mockedArguments(call)]);
    if (results.has(key) && !isEqual(results.get(key), resultOf(call))) polled.add(call.name);
    results.set(key, resultOf(call));
  }
  return polled;
}

/** Each tool's new entries go before those of the file's mock, which still answers its other calls. */
function mockHandlers(chat: Chat, calls: ToolCall[]): JsonObject {
  const byTool = new Map<string, Json[]>();
  for (const call of calls) {
    const args = mockedArguments(call);
    const entries = byTool.get(call.name) ?? [];
    const { index, isReplacing } = placeForEntry(entries, args);
    const entry = toJson({ when: args.size > 0 ? args : undefined, result: resultOf(call) });
    entries.splice(index, Number(isReplacing), entry);
    byTool.set(call.name, entries);
  }
  return new Map(
    [...byTool].map(([name, entries]) => [name, toJson({ mock: [...entries, ...(mockEntriesOf(chat, name) ?? [])] })]),
  );
}

function mockEntriesOf(chat: Chat, tool: string): Json[] | undefined {
  return asArray(valueAt(handlerFor(chat, tool)?.spec, ['mock']));
}

/** The model will not write the arguments that the user put in, so their result must answer any. */
function mockedArguments(call: ToolCall): JsonObject {
  return wasEditedByUser(call) ? new Map<string, Json>() : call.arguments!;
}

function resultOf({ result }: ToolCall): Json {
  return result!.content ?? null;
}
