// "It costs $30" means one thing under the heading "Basic" and another under "Pro".
import { leadInsIn, LIST_MARKER } from '../citations/lead-ins';
import { sourceText } from '../citations/source-text';
import type { Source } from '../citations/sources';
import { memoize } from '../common/memo';
import { countAtOrBelow } from '../common/sorted';
import { enclosingSections } from '../documents/outline';
import { outlineMarkdown } from '../documents/prose';
import type { Range } from '../json/parse';

/** A line that says what the lines under it are about. The range is in the source's text. */
export interface Heading extends Range {
  text: string;
  /** A heading holds until the next one of the same or a lower level. */
  level: number;
  /** Where it stops holding at the latest. */
  until: number;
}

/** The headings that hold at an offset of a source's text, outermost first. */
export function headingsAt(source: Source, offset: number): Heading[] {
  const { titlesAt, leadInsAt } = outlinesOf(source);
  const titles = titlesAt(offset);
  const leadIns = leadInsAt(offset).filter(
    ({ start, end }) => !titles.some((one) => one.start < end && start < one.end),
  );
  return [...titles, ...leadIns].sort((a, b) => a.start - b.start);
}

/** Lead-ins have an outline of their own, so that an item which looks like a title cannot end its list. */
const outlinesOf = memoize((source: Source) => ({
  titlesAt: headingFinder(source, titlesIn),
  leadInsAt: headingFinder(source, (text) =>
    leadInsIn(text).filter(({ start, end }) => LABEL.test(text.slice(start, end))),
  ),
}));

function headingFinder(source: Source, read: (text: string) => Heading[]): (offset: number) => Heading[] {
  const { text, values } = sourceText(source);
  // Each string of a record has headings of its own.
  const outlines = values.map(({ start: from, end: to }) =>
    read(text.slice(from, to)).map(({ start, end, until, ...rest }) => ({
      start: from + start,
      heading: { ...rest, start: from + start, end: from + end, until: from + until },
    })),
  );
  const starts = outlines.flat().map(({ start }) => start);
  const enclosing = outlines.flatMap(enclosingSections).map((sections) => sections.map(({ heading }) => heading));
  return (offset) => (enclosing[countAtOrBelow(starts, offset) - 1] ?? []).filter(({ until }) => offset < until);
}

/** A longer row of tildes is likelier to underline a title than to open code. */
const CODE_BLOCK = /^ {0,3}(`{3,}|~{3,4})[^`~\n]*\n[^]*?^ {0,3}\1.*/gm;

function titlesIn(written: string): Heading[] {
  if (!written.includes('\n')) return [];
  // A line of code can look like any kind of title. Full stops take its place, so that every offset holds.
  const text = written.replace(CODE_BLOCK, (code) => code.replace(/\S/g, '.'));
  const marked = outlineMarkdown(text).sections.flatMap(({ start, heading }) =>
    heading ? { ...heading, start, until: text.length } : [],
  );
  const all = [...marked, ...plainTitlesIn(text), ...outerItemsIn(text)].sort((a, b) => a.start - b.start);
  // A line that is found twice counts as the first kind.
  return all.filter(({ start }, i) => start !== all[i - 1]?.start);
}

/** These rank below Markdown's six levels. Those that are likelier to be real headings rank higher. */
const LEVELS = { boldOrNumbered: 7, plain: 8, subtitle: 9, label: 10, listItem: 11 };

const SHORT_LINE = /^(?![-*+•>] |[#|`~\s])(?=.*\p{L}).{1,60}$/gmu;
/** A question can be a title, as in a FAQ, unless a speaker's name comes before it. */
const ENDS_AS_PROSE = /(?:[.!,;。！，；]|[:：].*[?？])["”)*]*\s*$/;
const BOLD_OR_CHINESE_NUMBERED = /^\*\*[^*]+\*\*\s*$|^(?:[一二三四五六七八九十]+、|第.{1,4}[章节条])/;
const NUMBERED = /^\d[\d.]*[.)]? /;
const LABEL = /[:：]\**\s*$/;

/** A title without Markdown's marks is a short line that is no sentence. Most kinds must also open a paragraph. */
function plainTitlesIn(text: string): Heading[] {
  const titles: Heading[] = [];
  for (const { 0: line, index: start } of text.matchAll(SHORT_LINE)) {
    const end = start + line.length;
    const opensParagraph = start === 0 || /\n\r?\n$/.test(text.slice(Math.max(0, start - 3), start));
    if (ENDS_AS_PROSE.test(line) || !(opensParagraph || BOLD_OR_CHINESE_NUMBERED.test(line))) continue;
    const title = { start, end, text: line.replaceAll('**', '').trim(), until: text.length };
    const isWrappedOrListed = /^\r?\n(?:\p{Ll}|\d+[.)] )/u.test(text.slice(end, end + 8));
    if (LABEL.test(line)) titles.push({ ...title, level: LEVELS.label, until: endOfNextParagraph(text, end) });
    else if (!isWrappedOrListed) titles.push({ ...title, level: levelOf(line, text, start, titles.at(-1)) });
  }
  return titles;
}

function levelOf(line: string, text: string, start: number, previous: Heading | undefined): number {
  if (BOLD_OR_CHINESE_NUMBERED.test(line) || NUMBERED.test(line)) return LEVELS.boldOrNumbered;
  const isSubtitle = previous && previous.level >= LEVELS.plain && text.slice(previous.end, start).trim() === '';
  return isSubtitle ? LEVELS.subtitle : LEVELS.plain;
}

/** A label, such as "Not included:", holds only for the paragraph that follows it. */
function endOfNextParagraph(text: string, offset: number): number {
  const paragraphEnd = /\S[ \t\r]*\n[ \t\r]*\n/g;
  paragraphEnd.lastIndex = offset;
  return paragraphEnd.test(text) ? paragraphEnd.lastIndex : text.length;
}

/** An item of a list is the heading of the items that are indented under it. */
function outerItemsIn(text: string): Heading[] {
  const outer = new Set<Heading>();
  const open: Heading[] = [];
  for (const { 0: line, index: start } of text.matchAll(/^[ \t]*\S.*/gm)) {
    const level = LEVELS.listItem + line.search(/\S/);
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop()!.until = start;
    if (!LIST_MARKER.test(line)) continue;
    if (open.length > 0) outer.add(open.at(-1)!);
    open.push({ start, end: start + line.length, text: line.replace(LIST_MARKER, ''), level, until: text.length });
  }
  return [...outer];
}
