import { finalAnswer } from '../chat/progress';
import type { Chat, ToolCall } from '../chat/types';
import { bareText, citationsOf, citedPassages, type Citation } from '../citations/resolve';
import { citedSources, supportOf } from '../citations/support';
import { isSubset } from '../json/compare';
import { parseValue } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { printAsText, printSpaced } from '../json/print';
import { asNumber, isObject, type Json } from '../json/value';
import { checkValue } from '../schemas/check-value';
import { compilePattern } from '../schemas/pattern';
import { withinTime } from '../schemas/time-limit';

/** What a run left behind. `calls` are its own, without those that the test began with. */
export interface Transcript {
  chat: Chat;
  calls: ToolCall[];
  requests: number;
}

/** Why a test failed. `path` leads to the expectation, or to whatever else is at fault. */
export interface Mismatch {
  path: Path;
  message: string;
  expected?: string;
  actual?: string;
}

const MATCH_TIME_LIMIT_MS = 1000;

/** Its paths start at its own key. */
type Check = (wanted: Json, run: Transcript) => Mismatch[] | Promise<Mismatch[]>;

const CHECKS = new Map<string, Check>([
  ['calls', checkCalls],
  ['contains', eachText((text, run) => !answerOf(run).includes(text) && `The answer does not contain ${quote(text)}.`)],
  ['not_contains', eachText((text, run) => answerOf(run).includes(text) && `The answer contains ${quote(text)}.`)],
  ['matches', eachText(whyNoMatch)],
  ['schema', checkSchema],
  [
    'cited',
    eachText(
      (text, run) => !citedStretches(run).some((cited) => cited.includes(text)) && `${quote(text)} is not cited.`,
      listCited,
    ),
  ],
  ['grounded', checkGrounded],
  ['max_steps', checkSteps],
]);

/** An expectation that cannot be understood is a mismatch too, so that a misspelt one never passes. */
export async function checkExpectations(expect: Json, path: Path, run: Transcript): Promise<Mismatch[]> {
  if (!isObject(expect)) return [{ path, message: '"expect" must be an object.' }];
  const mismatches: Mismatch[] = [];
  for (const [key, wanted] of expect) {
    const check =
      CHECKS.get(key) ?? (() => fault(`${quote(key)} is no expectation. Use ${[...CHECKS.keys()].join(', ')}.`));
    for (const mismatch of await check(wanted, run))
      mismatches.push({ ...mismatch, path: [...path, key, ...mismatch.path] });
  }
  return mismatches;
}

export function assertsSomething(expect: Json | undefined): expect is Json {
  if (!isObject(expect)) return expect !== undefined && expect !== null;
  const isEmpty = (key: string, wanted: Json): boolean =>
    key === 'grounded' ? wanted === false : key !== 'calls' && Array.isArray(wanted) && wanted.length === 0;
  return [...expect].some(([key, wanted]) => !isEmpty(key, wanted));
}

/** Such a test needs no handlers: it can be judged when the run stops on a call that nothing answers. */
export function concernsOnlyCalls(expect: Json | undefined): boolean {
  return isObject(expect) && expect.has('calls') && expect.size === 1;
}

export function answerOf({ chat }: Pick<Transcript, 'chat'>): string {
  const answer = finalAnswer(chat);
  return answer ? bareText(chat, answer) : '';
}

export function describeCall(call: ToolCall): string {
  return `${call.name}(${call.arguments ? printSpaced(call.arguments) : 'invalid arguments'})`;
}

function checkCalls(wanted: Json, { calls }: Transcript): Mismatch[] {
  if (!Array.isArray(wanted)) return fault('"calls" must be a list.');
  const actual = (): string => calls.map(describeCall).join('\n') || 'no call';
  if (wanted.length === 0 && calls.length > 0)
    return [{ path: [], message: 'A tool was called.', expected: 'no call', actual: actual() }];
  let from = 0;
  for (const [i, one] of wanted.entries()) {
    const name = typeof one === 'string' ? one : valueAt(one, ['name']);
    const written = valueAt(one, ['arguments']);
    const args = typeof written === 'string' ? (parseValue(written) ?? written) : written;
    const stray = isObject(one) && [...one.keys()].some((key) => key !== 'name' && key !== 'arguments');
    if (typeof name !== 'string' || stray)
      return [{ path: [i], message: 'An expected call has a "name", and may have "arguments".' }];
    const fits = (call: ToolCall): boolean =>
      call.name === name && (args === undefined || isSubset(args, call.arguments));
    const found = calls.findIndex((call, at) => at >= from && fits(call));
    if (found < 0) {
      const how = calls.some(fits)
        ? ' in this order'
        : calls.some((call) => call.name === name)
          ? ' with these arguments'
          : '';
      return [
        {
          path: [i],
          message: `${name} was not called${how}.`,
          expected: `${name}(${args === undefined ? '…' : printSpaced(args)})`,
          actual: actual(),
        },
      ];
    }
    from = found + 1;
  }
  return [];
}

/** A check that takes one text or a list of them. */
function eachText(
  whyNot: (text: string, run: Transcript) => string | false,
  actualOf: (run: Transcript) => string = answerOf,
): Check {
  return (wanted, run) =>
    (Array.isArray(wanted) ? wanted : [wanted]).flatMap((text, i) => {
      const path = Array.isArray(wanted) ? [i] : [];
      if (typeof text !== 'string') return { path, message: 'This must be text, in double quotes.' };
      const message = whyNot(text, run);
      return message ? { path, message, expected: text, actual: actualOf(run) } : [];
    });
}

function whyNoMatch(source: string, run: Transcript): string | false {
  const pattern = compilePattern(source);
  if ('reason' in pattern) return `This is no regular expression: ${pattern.reason}.`;
  const answer = answerOf(run);
  const matches = withinTime(MATCH_TIME_LIMIT_MS, () => pattern.test(answer));
  if (matches === undefined) return 'This regular expression takes too long on the answer. Simplify it.';
  return !matches && `The answer does not match /${source}/.`;
}

async function checkSchema(schema: Json, run: Transcript): Promise<Mismatch[]> {
  if (!isObject(schema)) return fault('"schema" must be a JSON Schema object.');
  const actual = answerOf(run);
  const value = parseValue(actual);
  const reasons =
    value === undefined
      ? ['It is not JSON.']
      : (await checkValue(schema, value, { mayGiveUp: false })).map(({ message }) => message);
  const message = `The answer does not fit the schema. ${reasons.join(' ')}`;
  return reasons.length > 0 ? [{ path: [], message, expected: printSpaced(schema), actual }] : [];
}

/** The stretches of the answer that lie in resolved citations. Neighbours are joined, since overlaps are stored split. */
function citedStretches({ chat }: Pick<Transcript, 'chat'>): string[] {
  const answer = finalAnswer(chat);
  return (answer ? citedPassages(chat, answer) : []).flatMap(({ passage, text, citations }) => {
    const stretches: { start: number; end: number }[] = [];
    for (const { start, end } of citations.filter(
      (citation) => passage.kind === 'content' && citedSources(citation).length > 0,
    )) {
      const last = stretches.at(-1);
      if (last && start <= last.end) last.end = Math.max(last.end, end);
      else stretches.push({ start, end });
    }
    return stretches.map(({ start, end }) => text.slice(start, end));
  });
}

function listCited(run: Transcript): string {
  return citedStretches(run).map(quote).join(', ') || 'no citation';
}

export function checkGrounded(wanted: Json, { chat }: Pick<Transcript, 'chat'>): Mismatch[] {
  if (typeof wanted !== 'boolean') return fault('"grounded" must be true or false.');
  if (!wanted) return [];
  const answer = finalAnswer(chat);
  const citations = citationsOf(chat, answer ? [answer] : []).filter(({ passage }) => passage.kind === 'content');
  if (citations.length === 0)
    return [{ path: [], message: 'The answer cites nothing.', expected: 'citations', actual: answerOf({ chat }) }];
  const isDoubtful = (citation: Citation): boolean => ['unmatched', 'dangling'].includes(supportOf(citation));
  const actual = citations
    .filter(isDoubtful)
    .map((citation) => `${quote(citation.text)} is ${supportOf(citation)}`)
    .join('\n');
  return actual
    ? [{ path: [], message: 'The answer is not grounded.', expected: 'no unmatched or dangling citation', actual }]
    : [];
}

function checkSteps(wanted: Json, { requests }: Transcript): Mismatch[] {
  const most = asNumber(wanted);
  if (most === undefined) return fault('"max_steps" must be a number.');
  const message = 'The run made too many requests.';
  return requests > most
    ? [{ path: [], message, expected: `at most ${printAsText(wanted)}`, actual: String(requests) }]
    : [];
}

function fault(message: string): Mismatch[] {
  return [{ path: [], message }];
}

function quote(text: string): string {
  return JSON.stringify(text);
}
