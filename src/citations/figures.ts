import { matchAt, testAt } from '../common/sticky';
import { MONTH_NAME, readDate, readTime } from './dates';
import { numberKey, type Figure, type FigureReader } from './figure';
import { RANGE_END, readEnglishNumeral, readHanNumeral, readNumber } from './numbers';
import { ENGLISH_NUMERAL_START, HAN_DIGIT, HAN_MAGNITUDE } from './numerals';
import { unitAt } from './units';

const START = new RegExp(`\\d|${HAN_DIGIT}|十|\\b(?:${MONTH_NAME}|(?:${ENGLISH_NUMERAL_START})\\b)`, 'g');

// What leads up to the first digit of an id, as "inv-" does in "inv-17". A currency's code is no part of one.
const ID_PREFIX =
  /(?<=(?<!\p{sc=Latin})(\p{sc=Latin}{1,32}(?:[-_]\p{sc=Latin}{1,32}){0,4}[-_]?))(?<!\b(?:usd|eur|gbp|cny|rmb|jpy))/uy;
const ID = /[\p{sc=Latin}\d]+(?:(?:[-_]|(?<=\d)\.(?=\d))[\p{sc=Latin}\d]+){0,15}/uy;
const DIGIT_GROUPS = /\d+([-.])\d+(?:\1\d+)+/y;
// Most figures are bare numbers, which need not be tried as a date, a time or an id.
const MAY_BE_MORE = new RegExp(
  `\\d+(?:[-/.:]\\w|\\.? ?(?:[ap]\\.?m|of |[adfjmnos][a-z]{2}|[年月]|${HAN_MAGNITUDE}|[^\\0-\\x7f\\u3000-\\u9fff])|[a-z])`,
  'y',
);
const WITH_SUFFIX = /^[\d.]+\p{L}+$/u;
const RANGE_OR_COMPOUND = /^[\d.]+(?:[a-z]*-[\d.]+[a-z]*|(?:-[a-z]{2,})+)$/;

/** Every number, date, time and id in a folded text, in order. */
export function figuresIn(text: string): Figure[] {
  const figures: Figure[] = [];
  let done = 0;
  for (let next = 0; ;) {
    START.lastIndex = next;
    const match = START.exec(text);
    if (!match) return figures;
    const figure = /\d/.test(match[0]) ? readFromDigit(text, match.index, done) : readFromWord(text, match.index);
    if (figure) figures.push(figure);
    done = figure?.end ?? done;
    next = figure?.end ?? match.index + match[0].length;
  }
}

const readFromWord: FigureReader = (text, at) =>
  readDate(text, at) ?? readHanNumeral(text, at) ?? readEnglishNumeral(text, at);

function readFromDigit(text: string, at: number, done: number): Figure {
  const prefix = matchAt(ID_PREFIX, text, at)?.[1];
  if (prefix && at - prefix.length >= done && !testAt(RANGE_END, text, at)) return readId(text, at - prefix.length);
  const mayBeMore = testAt(MAY_BE_MORE, text, at);
  const special = mayBeMore && (readDate(text, at) ?? readTime(text, at) ?? readHanNumeral(text, at));
  if (special) return special;
  const number = readNumber(text, testAt(/(?<=(?:^|[\s($-])\.)/y, text, at) ? at - 1 : at)!;
  if (!mayBeMore && !/[a-z]/.test(text[number.end] ?? '')) return number;
  const token = matchAt(ID, text, at)![0];
  if (at + token.length <= number.end || RANGE_OR_COMPOUND.test(token)) return number;
  const isMeasure = WITH_SUFFIX.test(token) && unitAt(text, number.end);
  if (isMeasure || !(/[\p{L}_]/u.test(token) || testAt(DIGIT_GROUPS, text, at))) return number;
  // "10mbps" may be a figure with a unit that is not in our list.
  return WITH_SUFFIX.test(token) ? { ...readId(text, at), readings: [number.key] } : readId(text, at);
}

function readId(text: string, start: number): Figure {
  const id = matchAt(ID, text, start)![0];
  const key = `id:${id.replace(/^v(?=\d+\.\d+\.)|(?<=[a-z])[-_]|[-_](?=[a-z])/g, '')}`;
  const parts = id.split(/[-_]/).flatMap((part) => (/^\d+$/.test(part) ? numberKey(part) : []));
  // A telephone number may be written without its dashes, and a version without its "v".
  const bare = /^(?:\d+(?:-\d+)+|v\d+(?:\.\d+)?)$/.test(id) ? [numberKey(id.replace(/[-v]/g, ''))] : [];
  // File names and addresses often hold a date.
  const dateAt = id.search(/(?<!\d)\d{4}-\d\d-\d\d/);
  const date = dateAt < 0 ? undefined : readDate(id.slice(dateAt, dateAt + 10), 0);
  return { start, end: start + id.length, key, readings: bare, parts: date ? [...parts, date.key] : parts };
}
