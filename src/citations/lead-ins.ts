// An item of a list means little without the line that introduces it: "Parking" may stand under "Not included:".
import { countAtOrBelow } from '../common/sorted';
import { sentencesIn } from './sentences';

const LIST_ITEM = /^(\s*)(?:[-*+•]|\d\d?[.)、])\s/;
const INTRODUCTION = /[:：][*_]*\s*$|^#{1,6} |^\*\*[^*]+\*\*\s*$/;
/** A short line with no full stop counts as an item even without a bullet. */
const BARE_ITEM = /^[^.!?。！？|]{1,60}$/;
const LONGEST_LEAD_IN = 120;

/** Gives a look-up from an offset of the text to what introduces the list item there. It is empty outside a list. */
export function leadInFinder(text: string): (offset: number) => string {
  const starts: number[] = [];
  const leadIns: string[] = [];
  // The lines that enclose the current one, outermost first.
  let open: { indent: number; line: string }[] = [];
  for (const { 0: line, index } of text.includes('\n') ? text.matchAll(/.+/g) : []) {
    if (line.trim() === '') continue;
    const indent = LIST_ITEM.exec(line)?.[1]!.length;
    const isIntroduction = INTRODUCTION.test(line);
    if (indent !== undefined) open = open.filter((outer) => outer.indent < indent);
    else if (isIntroduction || !BARE_ITEM.test(line)) open = [];
    starts.push(index);
    leadIns.push(open.at(-1)?.line ?? '');
    if (isIntroduction) open.push({ indent: indent ?? -1, line: lastSentenceOf(line) });
  }
  return (offset) => leadIns[countAtOrBelow(starts, offset) - 1] ?? '';
}

function lastSentenceOf(line: string): string {
  const sentence = line.slice(sentencesIn(line).at(-1)?.start).slice(-LONGEST_LEAD_IN);
  return `${sentence.replace(/\*\*|[:：]/g, '').trim()}:`;
}
