import { UNSPACED } from '../citations/words';

/** The sizes that Cohere recommends for a document: in words, or in characters for Chinese, Japanese and Korean. */
export const MIN_SIZE = 100;
export const MAX_SIZE = 400;

// A very long "word", such as encoded data, counts as several.
const UNIT = new RegExp(
  `[!-~]{1,40}(?![^\\s])|[${UNSPACED}\\p{sc=Hangul}]|[^\\s${UNSPACED}\\p{sc=Hangul}]{1,40}`,
  'gu',
);

/** The offset at which each word, or each character that counts as one, ends. */
export function unitEnds(text: string): number[] {
  const ends: number[] = [];
  for (UNIT.lastIndex = 0; UNIT.test(text);) ends.push(UNIT.lastIndex);
  return ends;
}
