import type { Range } from '../json/parse';
import { countAtOrBelow } from '../common/sorted';
import { enclosingSections, type Outline } from './outline';
import { MAX_SIZE, MIN_SIZE, unitEnds } from './size';

export interface Chunk extends Range {
  /** The headings that all of it stands under, outermost first. */
  headings: string[];
}

/** Cuts at headings, joining short sections and dividing long ones. Only white space is left out. */
export function chunksOf({ text, sections }: Pick<Outline, 'text' | 'sections'>): Chunk[] {
  const ends = unitEnds(text);
  const sizeOf = ({ start, end }: Range): number => countAtOrBelow(ends, end) - countAtOrBelow(ends, start);
  const parts = withHeadings(sections, text.length);
  const groups: Chunk[] = [];
  parts.forEach((part, i) => {
    const group = groups.at(-1);
    if (group && !sections[i]!.isPage && belongTogether(sizeOf(group), sizeOf(part), i === parts.length - 1))
      group.end = part.end;
    else groups.push({ ...part });
  });
  const headingEnds = new Set(sections.map(({ heading }) => heading?.end));
  const isBareTitle = (part: Chunk, next: Chunk): boolean =>
    sizeOf(part) < SCRAP && next.headings.length > part.headings.length;
  const starts = parts.map(({ start }) => start);
  return groups
    .flatMap((group) => divide(text, ends, group, headingEnds))
    .map((range) => trimmed(text, range))
    .filter(({ start, end }) => start < end)
    .map((range) => {
      const covered = parts.slice(countAtOrBelow(starts, range.start) - 1, countAtOrBelow(starts, range.end - 1));
      // A title that is followed at once by its first heading does not make the chunk any broader.
      const first = covered.findIndex((part, i) => i === covered.length - 1 || !isBareTitle(part, covered[i + 1]!));
      return { ...range, headings: headingsOver(covered.slice(first)) };
    });
}

// A section below this size, such as a heading with no text, is too small to be a chunk.
const SCRAP = 12;

function belongTogether(before: number, next: number, isLast: boolean): boolean {
  if (before < SCRAP) return true;
  if (before < MIN_SIZE) return before + next <= MAX_SIZE || next > MAX_SIZE;
  return isLast && next < MIN_SIZE && before + next <= MAX_SIZE;
}

function withHeadings(sections: Outline['sections'], length: number): Chunk[] {
  return enclosingSections(sections).map((enclosing, i) => ({
    start: sections[i]!.start,
    end: sections[i + 1]?.start ?? length,
    headings: enclosing.map(({ heading }) => heading!.text),
  }));
}

const MAX_LISTED = 3;

/** Sections that were joined are listed after the headings that they share. */
function headingsOver(parts: Chunk[]): string[] {
  const first = parts[0]!.headings;
  const depth = first.findIndex((heading, i) => parts.some(({ headings }) => headings[i] !== heading));
  if (depth < 0) return first;
  const joined = [...new Set(parts.flatMap(({ headings }) => headings[depth] ?? []))];
  return [...first.slice(0, depth), joined.slice(0, MAX_LISTED).join(', ') + (joined.length > MAX_LISTED ? ', …' : '')];
}

/** Where to cut, best first: after a paragraph, a sentence, a line or a clause. */
const BREAKS = [
  /\S(?=[ \t]*\n[ \t]*\n)/g,
  /(?<!\b(?:Mrs?|Ms|Dr|Prof|St|vs|No|Fig|[A-Z]|e\.g|i\.e)|(?:^|\n) *\d+)[.!?]["'”’)\]*_]*(?=\s+[^\sa-z])|[。！？।؟][”’」』）]*/g,
  /[.!?](?=\s)|\S(?=[ \t]*\n)/g,
  /[,;:](?=\s)|[，；：、]/g,
];

function divide(text: string, ends: number[], whole: Range, avoided: Set<number | undefined>): Range[] {
  const pieces: Range[] = [];
  const last = countAtOrBelow(ends, whole.end);
  for (let { start } = whole; ;) {
    const first = countAtOrBelow(ends, start);
    const size = last - first;
    if (size <= MAX_SIZE) return [...pieces, { start, end: whole.end }];
    const after = (units: number): number => ends[first + Math.round(units) - 1]!;
    // Aiming below the limit leaves room to reach the end of a sentence on either side.
    const ideal = after(size / Math.ceil(size / (0.8 * MAX_SIZE)));
    const window = { start: after(MIN_SIZE), end: after(Math.min(MAX_SIZE, size - MIN_SIZE)) };
    const end = bestBreak(text, window, ideal, avoided);
    pieces.push({ start, end });
    start = end;
  }
}

function bestBreak(text: string, { start, end }: Range, ideal: number, avoided: Set<number | undefined>): number {
  const from = Math.max(0, start - 10);
  const stretch = text.slice(from, end + 10);
  for (const pattern of BREAKS) {
    const [nearest] = Array.from(stretch.matchAll(pattern), (match) => from + match.index + match[0].length)
      .filter((offset) => offset >= start && offset <= end && !avoided.has(offset))
      .sort((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal));
    if (nearest !== undefined) return nearest;
  }
  return ideal;
}

function trimmed(text: string, { start, end }: Range): Range {
  const piece = text.slice(start, end);
  return { start: end - piece.trimStart().length, end: start + piece.trimEnd().length };
}
