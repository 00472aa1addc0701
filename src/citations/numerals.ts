const HAN_DIGITS = new Map([
  ...[...'零一二三四五六七八九'].map((char, i) => [char, i] as const),
  ['〇', 0],
  ['两', 2],
  ['兩', 2],
]);

/** Powers of ten, as they follow a number. */
export const MAGNITUDES = new Map(
  Object.entries({
    ...{ 十: 1, 百: 2, 千: 3, 万: 4, 萬: 4, 亿: 8, 億: 8, 천: 3, 만: 4, 억: 8 },
    ...{ hundred: 2, thousand: 3, million: 6, billion: 9, trillion: 12, k: 3, mn: 6, bn: 9 },
  }),
);

export const HAN_DIGIT = `[${[...HAN_DIGITS.keys()].join('')}]`;
export const HAN_MAGNITUDE = '[十百千万萬亿億]';

const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
export const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');

const BELOW_100 = `(?:(?:${TENS.join('|')})(?:[- ](?:${SMALL.slice(1, 10).join('|')})\\b)?|${SMALL.join('|')})\\b`;
const SCALE = '(?:hundred|thousand|million|billion)\\b';
export const ENGLISH_NUMERAL = `${BELOW_100}(?: ${SCALE}(?:(?: and)? ${BELOW_100})?){0,6}`;
export const ENGLISH_NUMERAL_START = [...SMALL, ...TENS].join('|');

/** Reads 二〇二三, 二百五十, 两万五, 3万5千 and 三点五. */
export function hanValue(numeral: string): number {
  const [whole = '', fraction] = numeral.split(/[点點]/);
  const inDigits = (text: string): string => text.replace(/\D/g, (char) => String(HAN_DIGITS.get(char) ?? char));
  const terms = inDigits(whole).match(/[\d.]+|./g) ?? [];
  const value = sumOfTerms(terms.map((term) => (MAGNITUDES.has(term) ? term : Number(term))));
  if (fraction) return Number(`${value}.${inDigits(fraction)}`);
  // In speech the last magnitude is left out: 二百五 is 250, while 205 is 二百零五.
  const [, magnitude, last] = /([百千万萬亿億])([1-9])$/.exec(inDigits(whole)) ?? [];
  return magnitude ? value + Number(last) * (10 ** (MAGNITUDES.get(magnitude)! - 1) - 1) : value;
}

export function englishValue(numeral: string): number {
  const words = numeral.split(/[- ]/).filter((word) => word !== 'and');
  const valueOf = (word: string): number => (TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : SMALL.indexOf(word));
  return sumOfTerms(words.map((word) => (MAGNITUDES.has(word) ? word : valueOf(word))));
}

/** A magnitude multiplies all the smaller terms before it. */
function sumOfTerms(terms: (number | string)[]): number {
  const sums: number[] = [];
  for (const term of terms) {
    if (typeof term === 'number') {
      sums.push(term);
      continue;
    }
    const factor = 10 ** MAGNITUDES.get(term)!;
    let smaller = 0;
    while (sums.length > 0 && (smaller === 0 || sums.at(-1)! < factor)) {
      if (factor < 1e4 && sums.at(-1)! > factor) break;
      smaller += sums.pop()!;
    }
    sums.push(Math.round((smaller || 1) * factor));
  }
  return sums.reduce((sum, term) => sum + term, 0);
}
