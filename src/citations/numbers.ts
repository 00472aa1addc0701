import { matchAt, testAt } from '../common/sticky';
import { clockKey, dateKey, dayKey, MONTH_NAME } from './dates';
import { numberKey, type Figure, type FigureReader } from './figure';
import { ENGLISH_NUMERAL, englishValue, HAN_DIGIT, HAN_MAGNITUDE, hanValue, MAGNITUDES } from './numerals';
import { CURRENCY_SIGN, unitAt } from './units';

const DIGITS = new RegExp(
  [
    `(?<european>[1-9]\\d{0,2}(?:(?:\\.\\d{3})+,\\d+|(?:\\.\\d{3}){2,}(?!\\.?\\d)))`,
    `(?<grouped>[1-9]\\d{0,2}(?:(?:,\\d\\d){0,4}(?:,\\d{3})+|(?:'\\d{3})+| 0\\d\\d(?: \\d{3})*)(?!\\d)(?:\\.\\d+)?)`,
    `(?<!\\d,)(?<pair>\\d+,\\d\\d?)(?![.,]?\\d)`,
    `(?<plain>\\d*\\.\\d+|\\d+)(?:e(?<exponent>[-+]?\\d{1,3})(?![a-z\\d]))?`,
  ].join('|'),
  'y',
);
const MAGNITUDE = new RegExp(
  ` ?(hundred|thousand|[mb]illion|trillion|[mb]n)\\b|(k)\\b| ?((?:${HAN_MAGNITUDE}|[천만억]){1,3})(?![米克瓦]|分)`,
  'y',
);
const PERCENT = / ?(?:%|‰|per ?cent\b)/y;
const SIGN_BEFORE = new RegExp(
  `(?<=(?<minus>(?<![a-z\\d%°)\\-年月日])-|负|負|零下|\\bminus |\\bnegative )?(?<currency>${CURRENCY_SIGN} ?)?(?<inner>(?<=${CURRENCY_SIGN})-)?(?<percent>百分之)?)`,
  'y',
);
// Most numbers have nothing around them, which these two tell quickly.
const MAY_BE_SIGNED = new RegExp(`(?<=[-负負下之]|${CURRENCY_SIGN} ?|minus |negative )`, 'y');
const MAY_BE_SCALED = new RegExp(`[a-z]| ?(?:[年년]|${MAGNITUDE.source}|${PERCENT.source})`, 'y');
const ORDINAL = /(?:st|nd|rd|th)\b/y;
const AS_DAY = /(?:st|nd|rd|th)\b| ?[日号號일]|(?:\.|er)? (?:de )?\p{L}+ (?:de )?\d{4}|(?<=\p{L} \d\d?-\d\d?)/uy;
/** A part of 29/9 or 09-29, or the start of a range whose end names the month, as in "3-5 May" and 1至3月. */
const AS_DAY_OR_MONTH = new RegExp(
  `/|(?<=/\\d\\d?|\\b0\\d-\\d\\d)|(?<=0\\d)-\\d|(?: ?[-~至到] ?| to )\\d\\d?(?:st|nd|rd|th)? ?(?:${MONTH_NAME}|[月日号號])`,
  'y',
);
const DECADE = /(?:1\d|20)\d0(?:'?s\b|年代)/y;
const AS_CLOCK = / ?(?:[点點时時分시분]|o'clock|uhr|h\b)/y;

/** The second number of 5kg-10kg or 1万-2万, whose dash is neither a minus sign nor part of an id. */
export const RANGE_END = /(?<=\d ?(?:[百千万亿]|([°\p{L}]{1,6}))-)[\d.,]+ ?[千万亿]?\1/uy;

export const readNumber: FigureReader = (text, start) => {
  const match = matchAt(DIGITS, text, start);
  if (!match) return undefined;
  const { european, grouped, pair, plain, exponent } = match.groups!;
  const end = start + match[0].length;
  if (pair) {
    // 125,50 is one figure in Paris and two in a list.
    const decimal = amount(text, start, end, pair.replace(',', '.'));
    return {
      ...decimal,
      key: `pair:${decimal.key}`,
      readings: [decimal.key],
      parts: pair.split(',').map((n) => numberKey(n)),
    };
  }
  const digits = plain ?? grouped?.replace(/[,' ]/g, '') ?? european!.replaceAll('.', '').replace(',', '.');
  if (/^0\d+$/.test(digits)) {
    return { start, end, key: `id:${digits}`, readings: [numberKey(digits), ...dateReadings(text, end, digits)] };
  }
  const figure = amount(text, start, end, digits, Number(exponent ?? 0));
  if (plain) figure.readings!.push(...otherReadings(text, end, plain));
  if (testAt(DECADE, text, start)) figure.covers = Array.from({ length: 10 }, (_, i) => numberKey(Number(digits) + i));
  return figure;
};

const GROUPS_AROUND = /(?<=(?<![\d.,])([1-9]\d{0,2}(?:[ 、]\d{3}){0,4}))((?:[ 、]\d{3}){0,4})(?!\d)/y;

function otherReadings(text: string, end: number, digits: string): string[] {
  const readings: string[] = [];
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(digits)) readings.push(numberKey(digits.replace('.', '')));
  const [, year, month, day] = /^((?:19|20)\d\d)([01]\d)([0-3]\d)$/.exec(digits) ?? [];
  if (year) readings.push(dateKey(Number(year), Number(month), Number(day)));
  // In "10-20 million" the magnitude belongs to both.
  const upper = matchAt(/(?:[-~至到]| to )[\d.]+/y, text, end)?.[0];
  const scale = upper && magnitudeAt(text, end + upper.length).scale;
  if (scale) readings.push(numberKey(digits, scale));
  if (digits.length > 3) return readings;
  readings.push(...dateReadings(text, end, digits));
  if (testAt(AS_CLOCK, text, end)) readings.push(clockKey(Number(digits)));
  const spaced = matchAt(GROUPS_AROUND, text, end)?.slice(1).join('');
  if (spaced && spaced !== digits) readings.push(numberKey(spaced.replace(/\D/g, '')));
  return readings;
}

function dateReadings(text: string, end: number, digits: string): string[] {
  const count = Number(digits);
  const readings = testAt(AS_DAY_OR_MONTH, text, end) ? [dayKey(count), dateKey(undefined, count)] : [];
  if (testAt(AS_DAY, text, end)) readings.push(dayKey(count));
  // The second year of 2023-24.
  const century = matchAt(/(?<=(19|20)\d\d[-/]\d\d)/y, text, end)?.[1];
  return century ? [...readings, numberKey(century + digits)] : readings;
}

/** A number with the sign, magnitude, percent sign and unit that stand around it. */
function amount(text: string, digitsAt: number, digitsEnd: number, digits: string | number, exponent = 0): Figure {
  if (!testAt(MAY_BE_SIGNED, text, digitsAt) && !testAt(MAY_BE_SCALED, text, digitsEnd)) {
    return {
      start: digitsAt,
      end: digitsEnd,
      key: numberKey(digits, exponent),
      readings: [],
      unit: unitAt(text, digitsEnd),
    };
  }
  const before = matchAt(SIGN_BEFORE, text, digitsAt)!.groups!;
  if (before.minus && testAt(RANGE_END, text, digitsAt)) delete before.minus;
  const signed = (before.minus ?? before.inner) ? `-${digits}` : digits;
  const start = digitsAt - Object.values(before).join('').length;
  let { scale, end } = magnitudeAt(text, digitsEnd);
  const letter = matchAt(/[mb]\b/y, text, end)?.[0];
  const letterScale = letter === 'm' ? 6 : 9;
  if (letter && before.currency) [scale, end] = [letterScale, end + 1];
  const value = numberKey(signed, exponent + scale);
  const percent = matchAt(PERCENT, text, end)?.[0];
  if (percent ?? before.percent) {
    const shift = percent?.endsWith('‰') ? -3 : -2;
    const share = numberKey(signed, exponent + shift);
    return { start, end: end + (percent?.length ?? 0), key: `share:${share}`, readings: [value, share] };
  }
  const unit = before.currency?.[0] ?? unitAt(text, end);
  end += matchAt(end - digitsAt === 4 ? / ?[年년]/y : ORDINAL, text, end)?.[0].length ?? 0;
  const readings = letter && !before.currency ? [numberKey(signed, letterScale)] : [];
  return { start, end, key: value, readings, parts: scale ? [numberKey(signed)] : [], unit };
}

function magnitudeAt(text: string, offset: number): { scale: number; end: number } {
  const [written = '', ...names] = matchAt(MAGNITUDE, text, offset) ?? [];
  const name = names.join('');
  const scale = MAGNITUDES.get(name) ?? [...name].reduce((sum, char) => sum + MAGNITUDES.get(char)!, 0);
  return { scale, end: offset + written.length };
}

const HAN_NUMERAL = new RegExp(
  `(?:\\d+${HAN_MAGNITUDE}{1,2}零?(?=\\d)){1,4}\\d+${HAN_MAGNITUDE}{0,2}|` +
    `(?:${HAN_DIGIT}|十)(?:${HAN_DIGIT}|${HAN_MAGNITUDE}(?![米克瓦])){0,30}(?:[点點]${HAN_DIGIT}{1,9}(?![十刻]))?`,
  'y',
);
const COUNTED = /[个個件人名位次种種项項条條台张張本份家层章页点點日号]|(?<=第.|之.)|(?<!\p{sc=Han}.)(?!\p{sc=Han})/uy;

// A quantity is followed by what it counts or by a particle. Before any other character, it is likely to be part of a
// saying, as in 十万火急 and 三十而立.
const AFTER_QUANTITY = new RegExp(
  `(?!\\p{sc=Han})|${COUNTED.source}|[多余餘几幾来來的了和与與及或至到是在左以之上整]|[只隻辆輛架艘部套间間座所栋户戶块塊角头匹棵颗枚支把瓶箱包袋盒册篇首场場届期批组組类類例起笔筆单單款门門股票倍度分周月歲米]|美金|人民币|平方|立方|世纪|小時`,
  'uy',
);
// These do have a counter. The first kind pairs two of them, as 三天两头 does.
const SAYING = new RegExp(
  `${HAN_DIGIT}[天年日]${HAN_DIGIT}[头頭载載]|十年(?:寒窗|树木|如一日|磨一剑)|[三四]十年河[东西]|[三两]天(?:打鱼|晒网)|十八层地狱|一百八十度|十万个为什么|十二?万分|(?<=无银)三百两`,
  'y',
);

export const readHanNumeral: FigureReader = (text, start) => {
  const numeral = matchAt(HAN_NUMERAL, text, start)?.[0];
  if (!numeral) return undefined;
  const end = start + numeral.length;
  const value = hanValue(numeral);
  const figure = amount(text, start, end, value);
  // A lone numeral is mostly part of a word, as in 一直 and 十分.
  if (numeral.length === 1 && !figure.unit && !testAt(COUNTED, text, end)) return undefined;
  if (numeral.length <= 3) figure.readings!.push(clockKey(value), dayKey(value));
  // Digits side by side make a year, a guess (三五十) or a saying (七七八八).
  const isExact = /^[^点點]*[一二两三四五六七八九]{2}/.test(numeral)
    ? numeral.length === 4 && text[end] === '年'
    : /[十百千万萬亿億点點]|.{4}/.test(numeral) && numeral.length > 1;
  const isQuantity = (figure.unit ?? testAt(AFTER_QUANTITY, text, figure.end)) && !testAt(SAYING, text, start);
  const isSure = isExact || (numeral.length === 1 && numeral !== '一' && figure.unit !== undefined);
  return {
    ...figure,
    isVague: !isSure || !(isQuantity || figure.end > end || figure.start < start || /\d/.test(numeral)),
  };
};

const ENGLISH = new RegExp(ENGLISH_NUMERAL, 'y');

export const readEnglishNumeral: FigureReader = (text, start) => {
  const numeral = matchAt(ENGLISH, text, start)?.[0];
  if (!numeral) return undefined;
  const value = englishValue(numeral);
  const figure = amount(text, start, start + numeral.length, value);
  return { ...figure, isVague: value <= 1 || (value <= 10 && !figure.unit) };
};
