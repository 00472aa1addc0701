// An item of a list means little without the line that introduces it: "Parking" may stand under "Not included:".
import { countAtOrBelow } from '../common/sorted';
import type { Range } from '../json/parse';
import { sentencesIn } from './sentences';

/** Its group is the indentation. */
export const LIST_MARKER = /^(\s*)(?:[-*+•]|\d\d?[.)、])\s/;
const INTRODUCTION = /[:：][*_]*\s*$|^#{1,6} |^\*\*[^*]+\*\*\s*$/;
/** A short line with no full stop counts as an item even without a bullet. */
const BARE_ITEM = /^[^.!?。！？|]{1,60}$/;
const LONGEST_LEAD_IN = 120;

/** The last sentence of a line that introduces a list. */
export interface LeadIn extends Range {
  /** It always ends with a colon. */
  text: string;
  /** It is 1 for a line outside any list, and grows with the indentation of an item. */
  level: number;
  /** Where its list ends. */
  until: number;
}

/** Gives a look-up from an offset of the text to what introduces the list item there. It is empty outside a list. */
export function leadInFinder(text: string): (offset: number) => string {
  const { starts, leadIns } = readLines(text);
  return (offset) => leadIns[countAtOrBelow(starts, offset) - 1]?.text ?? '';
}

export function leadInsIn(text: string): LeadIn[] {
  return [...new Set(readLines(text).leadIns)]
    .filter((leadIn) => leadIn !== undefined)
    .sort((a, b) => a.start - b.start);
}

/** Where each line starts, and the innermost lead-in over it. */
function readLines(text: string): { starts: number[]; leadIns: (LeadIn | undefined)[] } {
  const starts: number[] = [];
  const leadIns: (LeadIn | undefined)[] = [];
  // The lines that enclose the current one, outermost first.
  let open: LeadIn[] = [];
  let hadBullet = false;
  for (const { 0: line, index } of text.includes('\n') ? text.matchAll(/.+/g) : []) {
    if (line.trim() === '') continue;
    // After a list with bullets and a blank line, a bare line is a title and no item.
    const isTitle = hadBullet && /\n\s*\n$/.test(text.slice(Math.max(0, index - 8), index));
    const indent = LIST_MARKER.exec(line)?.[1]!.length;
    const level = indent === undefined ? 1 : 2 + indent;
    const isIntroduction = INTRODUCTION.test(line);
    if (indent !== undefined) open = open.filter((outer) => outer.level < level);
    else if (isIntroduction || isTitle || !BARE_ITEM.test(line)) open = [];
    for (const leadIn of open) leadIn.until = index + line.length;
    hadBullet = indent !== undefined;
    starts.push(index);
    leadIns.push(open.at(-1));
    if (isIntroduction) open.push(leadInOf(line, index, level));
  }
  return { starts, leadIns };
}

function leadInOf(line: string, lineStart: number, level: number): LeadIn {
  const from = Math.max(sentencesIn(line).at(-1)?.start ?? 0, line.length - LONGEST_LEAD_IN);
  const words = line.slice(from).replace(/\*\*|[:：]/g, '');
  const end = lineStart + line.length;
  return { text: `${words.trim()}:`, start: lineStart + from, end, level, until: end };
}
