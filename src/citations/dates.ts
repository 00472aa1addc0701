import { matchAt } from '../common/sticky';
import { numberKey, type Figure, type FigureReader } from './figure';
import { HAN_DIGIT, hanValue } from './numerals';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
export const MONTH_NAME =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\b';

const NAMED = `(?<month>${MONTH_NAME})\\.?`;
const DAY = '(?<day>\\d\\d?)(?:st|nd|rd|th)?';
const YEAR = '(?<year>\\d{4})';
const COUNT = `(?:\\d\\d?|(?:${HAN_DIGIT}|十){1,3})`;
// The "t" of an ISO timestamp belongs to neither a word nor an id.
const END = '(?:t(?=\\d\\d:)|(?![a-z\\d%]|[-/.:]\\d))';

const DATES = [
  `${YEAR}(?<mark>[-/.])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)(?:${END}|(?=[-/]\\d{4}[-/.]))`,
  `(?:(?<year>\\d{4}|${HAN_DIGIT}{4}) ?[年년] ?)?(?<month>${COUNT}) ?[月월](?: ?(?<day>${COUNT}) ?[日号號일])?`,
  `(?<either>\\d\\d?)(?<mark>[-/.])(?<other>\\d\\d?)\\k<mark>(?<year>\\d{4}|(?<=/)\\d\\d)${END}`,
  `${DAY}(?: of |\\.? |-)${NAMED}(?:(?:,? |-)${YEAR}${END})?`,
  `${NAMED} (?:the )?${DAY}(?:,? ${YEAR})?(?![a-z\\d%]|[.,:]\\d)`,
  `${NAMED},? (?:of )?${YEAR}${END}`,
  `(?<year>(?:19|20)\\d\\d)[-/](?<month>\\d\\d)${END}`,
].map((source) => new RegExp(source, 'y'));

export const readDate: FigureReader = (text, start) => {
  for (const pattern of DATES) {
    const match = matchAt(pattern, text, start);
    const date = match && dateOf(match.groups!);
    if (date) return { start, end: start + match[0].length, ...date };
  }
  return undefined;
};

type Value = Omit<Figure, 'start' | 'end'>;

function dateOf({ year, month, day, either, other }: Partial<Record<string, string>>): Value | undefined {
  const y = year === undefined ? undefined : hanValue(year) + (year.length === 2 ? 2000 : 0);
  if (month)
    return calendarDate(y, MONTHS.indexOf(month.slice(0, 3)) + 1 || hanValue(month), day ? hanValue(day) : undefined);
  const [a, b] = [Number(either), Number(other)];
  const readings = [calendarDate(y, a, b), a === b ? undefined : calendarDate(y, b, a)].filter((one) => !!one);
  if (readings.length < 2) return readings[0];
  // 01/02/2024 is one day in London and another in New York.
  return { key: `date:${a}/${b}/${y}`, implies: [numberKey(y!)], readings: readings.map(({ key }) => key) };
}

function calendarDate(year: number | undefined, month: number, day: number | undefined): Value | undefined {
  if (month < 1 || month > 12 || (day !== undefined && (day < 1 || day > 31))) return undefined;
  const key = dateKey(year, month, day);
  const implies = [dateKey(year, month), dateKey(undefined, month, day), dateKey(undefined, month)];
  if (day) implies.push(dayKey(day));
  // A source that leaves the year out may well mean the one that the span names.
  const yearless = `yearless:${month}-${day}`;
  if (year === undefined) return { key, implies: [...implies, yearless] };
  return { key, implies: [...implies, numberKey(year)], readings: day ? [yearless] : [] };
}

export function dateKey(year: number | undefined, month: number, day?: number): string {
  return `date:${year ?? ''}-${month}-${day ?? ''}`;
}

/** For "the 29th", which may be the day of a date. */
export function dayKey(day: number): string {
  return `day:${day}`;
}

/** For "3 o'clock", which may be the hour or the minute of a time. */
export function clockKey(count: number): string {
  return `clock:${count}`;
}

const TIME = /(\d\d?)(?::([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?)?(?: ?([ap])\.?m\b|z\b|(?<=:\d\d)(?!\d)|(?<=:\d\d\.\d+))/y;

export const readTime: FigureReader = (text, start) => {
  const [written, hours, minutes, seconds = '00', half] = matchAt(TIME, text, start) ?? [];
  if (!written || !(minutes ?? half) || Number(hours) > 24) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const keyAt = (h: number, s = seconds): string => `time:${h}:${minutes ?? '00'}:${s}`;
  return {
    start,
    end: start + written.length,
    key: keyAt(hour),
    implies: [keyAt(hour, '00'), ...[hour, hour % 12, Number(minutes ?? 0)].map(clockKey)],
    readings: !half && hour < 12 && !hours!.startsWith('0') ? [keyAt(hour + 12)] : [],
  };
};
