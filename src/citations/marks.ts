// An app's own way to cite: "Refunds take 5 days [1]." A mark has no span, so it is given one from its sentence.
import { countAtOrBelow } from '../common/sorted';
import { parseValue, type Range } from '../json/parse';
import { sentencesIn } from './sentences';
import type { TaggedText } from './tags';

/** One mark, or several that stand side by side. The range is in the bare text, where the marks stay. */
export interface Mark extends Range {
  labels: string[];
}

export interface MarkedProse {
  /** The text with spaces in place of its marks, so that their numbers are not read as figures of a claim. */
  prose: string;
  /** Each mark, with the range of the words that it cites for. */
  spans: (Range & { mark: Mark })[];
}

export function mayHoldMark(text: string): boolean {
  return /[[【]/.test(text);
}

/** `isLabel` says whether a word in brackets is meant to name a source. */
export function readMarks({ text, code }: TaggedText, isLabel: (label: string) => boolean): MarkedProse {
  // In an answer that is JSON, [1, 2] is a list.
  const isJson = /^\s*[[{]/.test(text) && parseValue(text) !== undefined;
  const found = isJson ? [] : marksIn(text, code, isLabel);
  if (found.length === 0) return { prose: text, spans: [] };
  const listStart = startOfSourceList(text);
  const cited = new Set<string>();
  const marks: Mark[] = [];
  const blanks: Range[] = [];
  for (const mark of found) {
    const opensLine = /(?:^|\n)[ \t]*(?:[-*] )?$/.test(textBefore(text, mark.start));
    const isEntry = opensLine && (text[mark.end] === ':' || mark.start > listStart);
    // A line that starts with a label that has been cited says what that source is.
    if (!isEntry && !(opensLine && mark.labels.every((label) => cited.has(label)))) marks.push(mark);
    if (!opensLine) for (const label of mark.labels) cited.add(label);
    blanks.push(isEntry ? { start: mark.start, end: endOfLine(text, mark.end) } : withPointer(text, mark));
  }
  const prose = blanked(text, blanks);
  return { prose, spans: spansOf(prose, marks) };
}

const BRACKETS = /\[([^[\]\n]{1,200})\]|【([^【】\n]{1,200})】/g;
const LINK =
  /\[(?:[^[\]\n]|\[[^[\]\n]*\]){0,300}\]\((?:[^\s()]|\([^\s()]*\)){0,2000}(?: "[^"\n]*")?\)|https?:\/\/[^\s【]+/g;
const LINK_DEFINITION = /^ {0,3}\[([^^\]\n][^\]\n]{0,200})\]: *<?(?:https?:|[./#])/gm;
const MOST_IN_RANGE = 50;

function marksIn(text: string, code: Range[], isLabel: (label: string) => boolean): Mark[] {
  const links = Array.from(text.matchAll(LINK), ({ 0: link, index }) => ({ start: index, end: index + link.length }));
  const defined = new Set(Array.from(text.matchAll(LINK_DEFINITION), ([, label]) => label));
  const marks: Mark[] = [];
  for (const { 0: whole, 1: plain, 2: wide, index: start } of blanked(text, [...code, ...links]).matchAll(BRACKETS)) {
    const inside = plain ?? wide!.replace(/†.*/, '');
    const labels = isLabel(inside.trim()) ? [inside.trim()] : inside.split(/[,;，、]/).flatMap(withRangeSpelt);
    const isText = text[start - 1] === '\\' || (defined.has(plain) && text[start + whole.length] !== ':');
    if (isText || !labels.every(isLabel)) continue;
    const last = marks.at(-1);
    if (last && start - last.end <= 2 && /^[,，、]? ?$/.test(text.slice(last.end, start))) {
      last.end = start + whole.length;
      last.labels.push(...labels);
    } else {
      marks.push({ start, end: start + whole.length, labels });
    }
  }
  return marks;
}

/** `1-3` is three labels. */
function withRangeSpelt(written: string): string[] {
  const [, from, to] = (/^\s*(\d{1,3}) ?[-–] ?(\d{1,3})\s*$/.exec(written) ?? []).map(Number);
  const count = to! - from! + 1;
  return count > 1 && count <= MOST_IN_RANGE
    ? Array.from({ length: count }, (_, i) => String(from! + i))
    : [written.trim()];
}

/** Where a list of sources under a heading such as "References" starts. */
function startOfSourceList(text: string): number {
  const heading = /\n[#* ]*(?:sources?|references?|citations?|来源|参考\p{L}{0,2})[*:： ]*\r?\n/iu.exec(text);
  // With no mark above the list, its own marks are all that cite.
  return heading && mayHoldMark(text.slice(0, heading.index)) ? heading.index : Infinity;
}

const POINTER = /(?:[(（](?:see |sources?:? ?)?|\b(?:sources?|references?): *|来源[:：] *)$/i;

/** A mark with the words that only point at it, as in "(see [1])" and "Source: [1]". */
function withPointer(text: string, { start, end }: Range): Range {
  const pointer = POINTER.exec(textBefore(text, start))?.[0] ?? '';
  const isBracket = /^[(（]/.test(pointer);
  if (isBracket && !/[)）]/.test(text[end] ?? '')) return { start, end };
  return { start: start - pointer.length, end: end + Number(isBracket) };
}

function textBefore(text: string, offset: number): string {
  const LOOK_BACK = 24;
  return offset > LOOK_BACK ? `…${text.slice(offset - LOOK_BACK, offset)}` : text.slice(0, offset);
}

function endOfLine(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

function blanked(text: string, ranges: Range[]): string {
  let result = '';
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    if (end > result.length) result = (result + text.slice(result.length, start)).padEnd(end);
  }
  return result + text.slice(result.length);
}

const WORDS = /[\p{L}\p{N}]/u;
/** Words that introduce a source, and leave the claim for after the mark. */
const LEAD_IN =
  /(?:^|\b(?:according to|per|based on|(?:stated|noted|shown) in|source|document|passage)|^in|根据|据|按照)\s*$/i;
const REPORTING = /^[\s,，:：]*(?:(?:says|states|notes|shows)(?: that)?\s)?/i;

/** A mark cites for the words between it and the mark before it, or the start of its sentence. */
function spansOf(prose: string, marks: Mark[]): MarkedProse['spans'] {
  const sentences = sentencesIn(prose).filter(({ start, end }) => WORDS.test(prose.slice(start, end)));
  const starts = sentences.map(({ start }) => start);
  const spans: MarkedProse['spans'] = [];
  marks.forEach((mark, i) => {
    const at = countAtOrBelow(starts, mark.start) - 1;
    const [current, next] = [sentences[at], sentences[at + 1]];
    const isOnLineOf = (from: number, to: number): boolean => !prose.slice(from, to).includes('\n');
    const opensLine = !current || (current.end <= mark.start && !isOnLineOf(current.end, mark.start));
    const sentence = opensLine && next && isOnLineOf(mark.end, next.start) ? next : current;
    if (!sentence) return;
    const previous = spans.at(-1);
    const from = Math.max(sentence.start, previous?.end ?? 0, marks[i - 1]?.end ?? 0);
    const to = Math.min(sentence.end, marks[i + 1]?.start ?? Infinity);
    const before = tidied(prose, { start: from, end: Math.min(mark.start, sentence.end) });
    const after = tidied(prose, { start: mark.end + REPORTING.exec(prose.slice(mark.end, to))![0].length, end: to });
    const lead = prose.slice(before.start, before.end);
    const hasRest = after.start < after.end;
    // "Refunds [1] are never given" says nothing before its mark.
    const isSubject =
      from === sentence.start && to === sentence.end && /^[\p{Script=Latin}*]+(?: \p{L}+)?$/u.test(lead);
    if (lead === '' && previous && previous.end > sentence.start) spans.push({ ...previous, mark });
    else if (hasRest && LEAD_IN.test(lead) && lead.length < MOST_LEAD_IN) spans.push({ ...after, mark });
    else if (hasRest && isSubject) spans.push({ start: before.start, end: after.end, mark });
    else if (lead !== '') spans.push({ ...before, mark });
  });
  return spans;
}

const MOST_LEAD_IN = 30;

/** Without the punctuation and the "and" that join it to its neighbours. In a table's row, it is only the last cell. */
function tidied(prose: string, { start, end }: Range): Range {
  const part = prose.slice(start, Math.max(start, end));
  let length = part.length;
  while (length > 0 && /[\s.,;:!|，。；：！、]/.test(part[length - 1]!)) length--;
  const cell = part.startsWith('|') || part.includes(' | ') ? part.lastIndexOf('|', length - 1) + 1 : 0;
  const skipped = cell + /^[\s,;:，；：、)]*(?:(?:and|but|while|whereas) )?/.exec(part.slice(cell))![0].length;
  return WORDS.test(part.slice(skipped, length))
    ? { start: start + skipped, end: start + length }
    : { start, end: start };
}
