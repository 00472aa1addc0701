// From a passage of a chunk to the same passage in the file that the chunk was cut from.
import { countAtOrBelow } from '../common/sorted';
import type { Range } from '../json/parse';
import type { Evidence } from './evidence';
import type { Origin } from './origin';
import { sourceText } from './source-text';
import type { Source } from './sources';
import { statementsOf, type Statement } from './statements';

/** What to look for in the original file. */
export interface Quote {
  /** The ways in which the file may have it. A chunk names the columns in each row, and a CSV file does not. */
  spellings: string[];
  /** The words before it, which tell apart two places with the same words. */
  lead?: string;
  /** No one passage is meant, so this is only the start of the chunk. */
  isOfChunk?: boolean;
}

const LEAD_LENGTH = 60;

export function quoteOf(source: Source, evidence?: Evidence): Quote {
  const { text } = sourceText(source);
  const statements = evidence?.statements ?? statementsOf(source).slice(0, 1);
  if (statements.length === 0) return { spellings: [], isOfChunk: true };
  const [{ start }, { end }] = [statements[0]!, statements.at(-1)!];
  const valuesOf = ({ fields }: Statement): string[] => fields.map((field) => field.text);
  return {
    spellings: [...new Set([text.slice(start, end), statements.flatMap(valuesOf).join(' ')])],
    lead: text.slice(Math.max(0, start - LEAD_LENGTH), start),
    isOfChunk: !evidence,
  };
}

/** The line of the original file that an offset of a chunk was on. It is unknown if the chunk was laid out anew. */
export function originalLine(source: Source, offset: number): number | undefined {
  const { text, origin } = sourceText(source);
  const { line, endLine }: Partial<Origin> = origin ?? {};
  if (line === undefined) return undefined;
  const breaks = Array.from(text.matchAll(/\n/g), ({ index }) => index + 1);
  return line + breaks.length === endLine ? line + countAtOrBelow(breaks, offset) : undefined;
}

/** Where a file has the quote's words: inside `expected` if they are still there, or else as near to it as they are. */
export function findQuote(text: string, { spellings, lead = '' }: Quote, expected: Range): Range | undefined {
  const distance = ({ start }: Range): number => Math.max(0, expected.start - start, start - expected.end);
  const attempts = [...spellings.slice(0, 1).map((one) => [lead, one]), ...spellings.map((one) => ['', one])];
  const [nearest] = attempts
    .flatMap(([before, spelling]) => placesOf(text, before!, spelling!))
    .sort((a, b) => Number(distance(a) > 0) - Number(distance(b) > 0) || b.rank - a.rank || distance(a) - distance(b));
  return nearest && { start: nearest.start, end: nearest.end };
}

// No entity is both punctuation and a letter. Otherwise a pattern could match in very many ways, and would be slow to fail.
const PUNCTUATION_ENTITY = String.raw`&(?:nbsp|amp|[lg]t|quot|apos|[lr][sda]quo|[mn]dash|hellip|euro|pound|yen|copy|reg|trade|deg|times|#0?(?:3\d|1[67]\d|8[23]\d\d)|#x(?:2\w|[aA]\w|20\w\w));`;
const LETTER_ENTITY = '&[A-Za-z]{1,2}(?:acute|grave|circ|uml|tilde|ring|cedil|slash|caron|lig);';

/** What a file may have between two words that the chunk lacks: other punctuation, tags, entities and escapes. */
const GAP = String.raw`(?:</?[a-z][^<>]*>|${PUNCTUATION_ENTITY}|\\[nrt]|[^\p{L}\p{N}]){0,200}?`;
const MOST_WORDS = 400;

function placesOf(text: string, lead: string, spelling: string): (Range & { rank: number })[] {
  const [before, words] = [patternsOf(lead), patternsOf(spelling).slice(0, MOST_WORDS)];
  if (words.length === 0) return [];
  const opening = before.map((word) => word + GAP).join('');
  const pattern = new RegExp(String.raw`${opening}(?<![A-Za-z\d])(${words.join(GAP)})(?![A-Za-z\d]|\.\d)`, 'gud');
  const [prefix, suffix] = [
    /^[^\p{L}\p{N}]*/u.exec(spelling)![0],
    /(?<=[\p{L}\p{N}])[^\p{L}\p{N}]*$/u.exec(spelling)![0],
  ];
  return Array.from(text.matchAll(pattern), ({ indices }) => {
    const [start, end] = indices![1]!;
    return {
      start: text.endsWith(prefix, start) ? start - prefix.length : start,
      end: text.startsWith(suffix, end) ? end + suffix.length : end,
      rank: before.length,
    };
  });
}

/** A pattern for each word, or for each character of a script without spaces. HTML and JSON may escape any that is not ASCII. */
function patternsOf(text: string): string[] {
  const words = text.match(/[A-Za-z\d]+|[\p{L}\p{N}]/gu) ?? [];
  return words.map((word) => {
    if (/^\w/.test(word)) return word;
    const code = word.codePointAt(0)!;
    const hex = code.toString(16);
    return String.raw`(?:${word}|${LETTER_ENTITY}|&#${code};|&#x${hex};|\\u${hex.padStart(4, '0')})`;
  });
}
