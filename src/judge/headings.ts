// "It costs $30" means one thing under the heading "Basic" and another under "Pro".
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { statementAt, type Statement } from '../citations/statements';
import { memoize } from '../common/memo';
import { countAtOrBelow } from '../common/sorted';
import { enclosingSections, type Section } from '../documents/outline';
import { outlineMarkdown } from '../documents/prose';

/** Plain titles rank below Markdown's six levels. A label, such as "Not included:", holds only for its own paragraph. */
const LEVELS = { title: 7, label: 8 };

/** The headings that a statement stands under, outermost first. A heading is not among its own. */
export function headingsAbove(source: Source, statement: Statement): Statement[] {
  if (statement.kind === 'record') return [];
  const { starts, enclosing } = sectionsOf(source);
  const sections = enclosing[countAtOrBelow(starts, statement.start) - 1] ?? [];
  return sections
    .filter(({ start, heading }) => heading!.level !== LEVELS.label || isInParagraphOf(source, start, statement))
    .flatMap(({ start }) => statementAt(source, start) ?? [])
    .filter((heading) => heading !== statement);
}

function isInParagraphOf(source: Source, labelStart: number, { start }: Statement): boolean {
  return !/\n\s*\n/.test(sourceText(source).text.slice(labelStart, start));
}

const sectionsOf = memoize((source: Source) => {
  const { text, values } = sourceText(source);
  // Each string of a record has headings of its own.
  const outlines = values.map(({ start, end }) =>
    sectionsIn(text.slice(start, end)).map((section) => ({ ...section, start: start + section.start })),
  );
  return { starts: outlines.flat().map(({ start }) => start), enclosing: outlines.flatMap(enclosingSections) };
});

/** In plain text, a title is a short line that opens a paragraph, and is neither a sentence nor an item of a list. */
const PLAIN_TITLE =
  /(?<=^|\n\r?\n)(?![-*+•>] |\d+\) |[#`~\s])(?:[^\n.!?。！？|]|\.(?=\d)){1,60}(?<![,;，；]\r?)(?=\n)/g;

function sectionsIn(text: string): Section[] {
  if (!text.includes('\n')) return [{ start: 0 }];
  const marked = outlineMarkdown(text).sections;
  const taken = new Set(marked.flatMap(({ start, heading }) => (heading ? start : [])));
  const plain = [...text.matchAll(PLAIN_TITLE)]
    .filter(({ index }) => !taken.has(index))
    .map(({ 0: line, index: start }) => {
      const level = /[:：]\**\s*$/.test(line) ? LEVELS.label : LEVELS.title;
      return { start, heading: { level, text: line, end: start + line.length } };
    });
  return [...marked, ...plain].sort((a, b) => a.start - b.start);
}
