import { matchAt } from '../common/sticky';

// Each entry lists the spellings of one unit, with `_` for a space.
const CURRENCIES = (
  '$ dollar, usd us_dollar 美元 美金, cad canadian_dollar 加元, aud australian_dollar 澳元, hkd 港元 港币, sgd 新元, nzd, ' +
  'twd 新台币, mxn, ¥, cny rmb yuan 元, jpy yen 円 日元, € eur euro 欧元, £ gbp pound 英镑, ₹ inr rupee, ₩ krw won 원 韩元, ' +
  'chf, sek, nok, dkk, pln, brl'
).split(', ');
/** A sign that several currencies share may mean any of them. */
const SHARED_SIGNS = new Map([
  ['$', ['usd', 'cad', 'aud', 'hkd', 'sgd', 'nzd', 'twd', 'mxn']],
  ['¥', ['cny', 'jpy']],
]);
const MEASURES = Object.entries({
  time: 'ms millisecond, s sec second 秒, min minute 分钟, h hr hour 小时, d day 天, week 周 星期, month 个月, yr year 年 岁',
  length: 'mm 毫米, cm 厘米, m meter metre 米, km kilometer kilometre 公里 千米, mi mile 英里, ft feet',
  area: 'cm² 平方厘米, m² sqm sq_m square_meter square_metre 平方米 平米, km² 平方公里, ft² sqft sq_ft square_feet',
  mass: 'mg 毫克, g gram 克, kg kilogram 公斤 千克, 斤, lb, oz, ton tonne 吨',
  volume: 'ml 毫升, l liter litre 升, cm³, m³ cubic_meter cubic_metre 立方米',
  data: 'kb, mb, gb, tb',
  frequency: 'hz, mhz, ghz',
  power: 'w, kw 千瓦, kwh, v',
  speed: 'km/h kph, mph',
  temperature: '°c celsius, °f fahrenheit',
  factor: 'x 倍',
  money: ['cent', ...CURRENCIES].join(', '),
}).flatMap(([dimension, units]) => units.split(', ').map((entry) => ({ dimension, names: spellingsIn(entry) })));

function spellingsIn(entry: string): string[] {
  return entry.split(' ').map((name) => name.replace('_', ' '));
}

const UNITS = new Map(MEASURES.flatMap(({ names }) => names.map((name) => [name, names[0]!] as const)));
const DIMENSIONS = new Map(MEASURES.map(({ names, dimension }) => [names[0]!, dimension]));

/** What a unit measures, such as `time` or `money`. */
export function dimensionOf(unit: string): string | undefined {
  return DIMENSIONS.get(unit);
}

export function isSameUnit(a: string, b: string): boolean {
  return a === b || !!SHARED_SIGNS.get(a)?.includes(b) || !!SHARED_SIGNS.get(b)?.includes(a);
}

/** The unit that a word on its own names. A single letter could be anything. */
export function unitNamed(word: string): string | undefined {
  return /^[a-z]$/.test(word) ? undefined : (UNITS.get(word) ?? UNITS.get(word.replace(/(?<=..)s$/, '')));
}

function anyOf(names: Iterable<string>): string {
  const longestFirst = [...names].sort((a, b) => b.length - a.length);
  return longestFirst.map((name) => name.replace('$', '\\$')).join('|');
}

const UNIT = new RegExp(`[- ]?(${anyOf(UNITS.keys())})(?:(?<![a-z])|s?(?![a-z\\d²³]))`, 'y');

/** The unit that follows a number, in one spelling for all. */
export function unitAt(text: string, offset: number): string | undefined {
  const name = matchAt(UNIT, text, offset)?.[1];
  return name && UNITS.get(name);
}

export function unitLengthAt(text: string, offset: number): number {
  return matchAt(UNIT, text, offset)?.[0].length ?? 0;
}

export const CURRENCY_SIGN = '[$€£¥₹₩]';

const CURRENCY = new RegExp(`(?<![a-z])(${anyOf(CURRENCIES.flatMap(spellingsIn))})s?(?![a-z])`, 'g');

export function currenciesIn(text: string): Set<string> {
  return new Set(Array.from(text.matchAll(CURRENCY), (match) => UNITS.get(match[1]!)!));
}
