import { assertsSomething } from '../chat/expect';
import { parseValue } from '../json/parse';
import { valueAt } from '../json/path';
import { printAsText, printSpaced } from '../json/print';
import { asArray, asNumber, type Json, type JsonObject } from '../json/value';
import { compilePattern } from '../schemas/pattern';
import { withinTime } from '../schemas/time-limit';
import { checkCalls, checkCallsOnly, checkNotCalls } from './call-checks';
import type { Expectation } from './cases';
import { eachText, quote, type Check, type CheckTools, type Mismatch } from './check';
import { allSaid, answerOf, type Transcript } from './transcript';

const MATCH_TIME_LIMIT_MS = 1000;

const citationChecks = (): Promise<typeof import('./citation-checks')> => import('./citation-checks');

const CHECKS: Record<string, Check> = {
  calls: checkCalls,
  calls_only: checkCallsOnly,
  not_calls: checkNotCalls,
  contains: eachText((text, run) => !answerOf(run).includes(text) && `The answer does not contain ${quote(text)}.`),
  not_contains: eachText(
    (text, run) => allSaid(run).some((said) => said.includes(text)) && `The answer contains ${quote(text)}.`,
    (run) => allSaid(run).filter(Boolean).join('\n'),
  ),
  matches: eachText(whyNoMatch),
  schema: checkSchema,
  cited: async (...args) => (await citationChecks()).checkCited(...args),
  grounded: async (...args) => (await citationChecks()).checkGrounded(...args),
  judge: async (...args) => (await import('./judge-check')).checkJudge(...args),
  function: async (...args) => (await import('./function-check')).checkFunction(...args),
  max_steps: checkSteps,
};

/** Checks one turn. `mistakesIn` must have found nothing in the test, so that every key is known and well-formed. */
export async function checkExpectations(
  expectations: Expectation[],
  run: Transcript,
  tools: CheckTools,
  brokeOff = false,
): Promise<Mismatch[]> {
  const context = { ...tools, sibling: (key: string) => expectedValue(expectations, key) };
  const mismatches: Mismatch[] = [];
  for (const expectation of expectations) {
    const { key, value, path } = expectation;
    if (!assertsSomething(key, value) || (brokeOff && !isBan(expectation, context.sibling('calls')))) continue;
    for (const mismatch of await CHECKS[key]!(value, run, context))
      mismatches.push({ ...mismatch, path: [...path, ...mismatch.path] });
  }
  return mismatches;
}

export function expectedValue(expectations: Expectation[], wanted: string): Json | undefined {
  return expectations.findLast(({ key }) => key === wanted)?.value;
}

/**
 * Whether a turn can be judged though it stopped on a call that no handler answers. That is so if it only expects
 * calls: nothing that the model would go on to do could undo them.
 */
export function concernsOnlyCalls(expectations: Expectation[]): boolean {
  const asserting = expectations.filter(({ key, value }) => assertsSomething(key, value));
  return asserting.length > 0 && asserting.every(({ key, value }) => key === 'calls' && !expectsResult(value));
}

/**
 * Whether this check forbids something. No later step could make it pass again, so even a run that broke off can fail
 * it.
 */
function isBan({ key, value }: Expectation, calls: Json = []): boolean {
  if (key === 'calls') return asArray(value)!.length === 0;
  // A call that is still pending may yet give the result that is expected of it.
  return key === 'calls_only' ? !expectsResult(calls) : key === 'not_calls' || key === 'not_contains';
}

function expectsResult(calls: Json): boolean {
  return asArray(calls)!.some((call) => valueAt(call, ['result']) !== undefined);
}

function whyNoMatch(source: string, run: Transcript): string | false {
  const pattern = compilePattern(source) as RegExp;
  const answer = answerOf(run);
  const matches = withinTime(MATCH_TIME_LIMIT_MS, () => pattern.test(answer));
  if (matches === undefined) return 'This regular expression takes too long on the answer. Simplify it.';
  const hint = /^\/.+\/$/.test(source) ? ' The slashes around the pattern count as part of it.' : '';
  return !matches && `The answer does not match ${quote(source)}.${hint}`;
}

async function checkSchema(schema: Json, run: Transcript): Promise<Mismatch[]> {
  const { validateStrictly } = await import('../schemas/validate');
  const actual = answerOf(run);
  const value = parseValue(actual);
  const reasons =
    value === undefined
      ? ['It is not JSON.']
      : validateStrictly(schema as JsonObject, value).map(({ message }) => message);
  const message = `The answer does not fit the schema. ${reasons.join(' ')}`;
  return reasons.length > 0 ? [{ path: [], message, expected: printSpaced(schema), actual }] : [];
}

function checkSteps(most: Json, { requests }: Transcript): Mismatch[] {
  if (requests <= asNumber(most)!) return [];
  const message = 'The run made too many requests.';
  return [{ path: [], message, expected: `at most ${printAsText(most)}`, actual: String(requests) }];
}
