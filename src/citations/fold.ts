import type { Range } from '../json/parse';
import { countAtOrBelow } from '../common/sorted';

/** A text without its differences of case, width and composition. */
export interface Folded {
  text: string;
  /** Where a range of `text` is in the text as written. */
  unfold: (range: Range) => Range;
}

// The ideographs are left out for speed. So are `²` and `½`, which would turn 10² into 102.
const FOLDABLE = /[^\0-\x7f\u4e00-\u9fff\u3001\u3002\p{No}][\p{M}\uff9e\uff9f]*|[₀-₉]|[a-z]\p{M}+/giu;

const SPELLINGS = new Map([
  ...[...'‐‑‒–−'].map((dash) => [dash, '-'] as const),
  ...[...'‘’ʼ'].map((mark) => [mark, "'"] as const),
  ['\u00ad', ''],
  ['\u200b', ''],
  ['İ', 'i'],
  ['ς', 'σ'],
  ['ß', 'ss'],
  ['٫', '.'],
  ['٬', ','],
]);

/** A Chinese comma usually parts two figures, and a fixed space usually groups the digits of one. */
const GROUPS_DIGITS =
  /，(?:(?<=[０-９].)(?=[０-９]{3}(?!\p{Nd}))|(?<=\d.)(?=0\d\d(?!\p{Nd})))|[\u00a0\u2009\u202f](?<=\d.)(?=\d{3}(?!\d))/gu;

/** The letter in `1920x1080`, which would make one id of two figures. Not that in `0x10` or `T1x2`. */
const TIMES = /x(?=\d)(?<=\b[1-9][\d.x]{0,20}x)/g;

// Where the digits of the Arabic, Persian, Devanagari, Bengali and Thai scripts start.
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/** `refold` is the reverse of `unfold`. */
export function fold(written: string): Folded & { refold: Folded['unfold'] } {
  const folded = [0];
  const original = [0];
  const separated = written.replace(GROUPS_DIGITS, ',').replaceAll('，', '、');
  const text = separated.replace(FOLDABLE, (char, at: number) => {
    const plain = foldChar(char);
    if (plain.length !== char.length) {
      folded.push(folded.at(-1)! + at - original.at(-1)! + plain.length);
      original.push(at + char.length);
    }
    return plain;
  });
  return {
    text: text.toLowerCase().replace(TIMES, '×'),
    unfold: (range) => moved(range, folded, original, written.length),
    refold: (range) => moved(range, original, folded, text.length),
  };
}

/** `from` and `to` hold the same places in two forms of a text: its start, and the end of each character that changed in length. */
function moved({ start, end }: Range, from: number[], to: number[], length: number): Range {
  const place = (offset: number): number => {
    const last = countAtOrBelow(from, offset) - 1;
    return Math.min(to[last]! + offset - from[last]!, to[last + 1] ?? length);
  };
  return { start: place(start), end: place(end) };
}

function foldChar(char: string): string {
  const code = char.charCodeAt(0);
  const zero = ZEROS.find((first) => code >= first && code <= first + 9);
  return zero ? String(code - zero) : (SPELLINGS.get(char) ?? char.normalize('NFKC').toLowerCase());
}
