import type { ToolCall } from '../chat/types';
import { isSubset } from '../json/compare';
import { parseValue } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { printAsText, printSpaced } from '../json/print';
import { asNumber, isObject, type Json } from '../json/value';
import { checkValue } from '../schemas/check-value';
import { compilePattern } from '../schemas/pattern';
import { withinTime } from '../schemas/time-limit';
import { eachText, fault, quote, type Check, type Mismatch } from './check';
import { answerOf, describeCall, type Transcript } from './transcript';

const MATCH_TIME_LIMIT_MS = 1000;

const citationChecks = (): Promise<typeof import('./citation-checks')> => import('./citation-checks');

const CHECKS = new Map<string, Check>([
  ['calls', checkCalls],
  ['contains', eachText((text, run) => !answerOf(run).includes(text) && `The answer does not contain ${quote(text)}.`)],
  ['not_contains', eachText((text, run) => answerOf(run).includes(text) && `The answer contains ${quote(text)}.`)],
  ['matches', eachText(whyNoMatch)],
  ['schema', checkSchema],
  ['cited', async (wanted, run) => (await citationChecks()).checkCited(wanted, run)],
  ['grounded', async (wanted, run) => (await citationChecks()).checkGrounded(wanted, run)],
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

function checkSteps(wanted: Json, { requests }: Transcript): Mismatch[] {
  const most = asNumber(wanted);
  if (most === undefined) return fault('"max_steps" must be a number.');
  const message = 'The run made too many requests.';
  return requests > most
    ? [{ path: [], message, expected: `at most ${printAsText(wanted)}`, actual: String(requests) }]
    : [];
}
