import { asArray, asNumber, asString, type Json } from '../../json/value';
import { effortsOf } from '../../profiles/efforts';
import { USUAL_RANGES } from '../../profiles/limits';
import { settingsOf, type Setting } from '../../profiles/settings';
import { describeTypeOf } from '../../schemas/problems';
import { question } from '../examples';
import { changeTo } from '../fixes';
import { isRepaired, writtenKey } from '../settings';
import type { Finding, LintContext, Rule } from '../types';
import { conversions } from '../value-fixes';
import { quote, quoteAll } from '../wording';

const NUMBERS: Setting[] = ['temperature', 'top_p', 'top_k', 'max_tokens', 'frequency_penalty', 'presence_penalty'];
const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
/** The file's schema has these bounds, so in a chat file invalid-value reports what lies outside them. */
const IN_SCHEMA: Partial<Record<Setting, [number, number]>> = { temperature: [0, Infinity], top_p: [0, 1] };

export const settingOutOfRange: Rule = {
  id: 'setting-out-of-range',
  severity: 'error',
  summary: 'The provider or model refuses this value of a setting.',
  explanation:
    'Providers differ in how high `temperature` and the penalties may go, and in how many `stop` texts they take. ' +
    'Each reasoning model has only some of the efforts. Chatfile sends these values as they are written. If the ' +
    "provider is not known, a value outside OpenAI's range is a warning.",
  example: { endpoint: 'anthropic', temperature: 1.5, messages: [question] },
  *check(context) {
    for (const [setting, { key, value }] of settingsOf(context.chat)) {
      // Chatfile leaves out a setting that the endpoint does not take.
      if (!context.native && context.target && !context.target.profile.settings[setting]) continue;
      const path: [string] = [key];
      if (setting === 'stop') yield* tooManyStops(context, path, value);
      else if (setting === 'reasoning_effort') yield* missingEffort(context, path, asString(value));
      else yield* outOfRange(context, setting, path, value);
    }
  },
};

function* outOfRange(context: LintContext, setting: Setting, path: [string], value: Json): Iterable<Finding> {
  const { limits, native, target } = context;
  const number = asNumber(value);
  if (number === undefined) {
    if (!native || !NUMBERS.includes(setting)) return;
    const message = `${writtenKey(context, path)} must be a number, not ${describeTypeOf(value)}.`;
    yield { path, message, fixes: conversions(path, value, ['number']) };
    return;
  }
  const isOutside = (range: readonly [number, number] | undefined): boolean =>
    !!range && (number < range[0] || number > range[1]);
  const range = (limits ? limits.ranges : USUAL_RANGES)?.[setting];
  if (!range || !isOutside(range) || target?.profile.place === 'local' || (!native && isOutside(IN_SCHEMA[setting])))
    return;
  const [least, most] = range;
  const allowed = most === Infinity ? `at least ${least}` : `from ${least} to ${most}`;
  yield {
    path,
    severity: limits ? undefined : 'warning',
    message: `${limits ? `${limits.vendor} takes` : 'Most providers take'} ${writtenKey(context, path)} only ${most === Infinity ? 'if it is ' : ''}${allowed}. Change it.`,
    fixes: [changeTo(path, number < least ? least : most)],
  };
}

function* tooManyStops({ limits }: LintContext, path: [string], value: Json): Iterable<Finding> {
  const [stops = [], most = Infinity] = [asArray(value), limits?.maxStops];
  if (stops.length <= most) return;
  const message = `${limits!.vendor} takes at most ${most} stop sequences. Remove some.`;
  yield { path, message, fixes: [changeTo(path, stops.slice(0, most), `Keep the first ${most}`)] };
}

function* missingEffort(context: LintContext, path: [string], effort: string | undefined): Iterable<Finding> {
  const { target, native } = context;
  const efforts = target && effortsOf(target, native !== undefined);
  if (!efforts || effort === undefined || efforts.includes(effort)) return;
  if (!native && (!EFFORTS.includes(effort) || isRepaired(context, path[0]))) return;
  const distance = (one: string): number => Math.abs(EFFORTS.indexOf(one) - EFFORTS.indexOf(effort));
  yield {
    path,
    message: `${quote(target.model!)} has no effort ${quote(effort)}. Use one of ${quoteAll(efforts)}.`,
    fixes: [changeTo(path, efforts.toSorted((a, b) => distance(a) - distance(b))[0]!)],
  };
}
