import type { Range } from '../../json/parse';
import { visible } from '../../trust/permission';

const BEFORE = 50;
const AFTER = 90;

const WIDE =
  /[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFE30-\uFE6F\uFF01-\uFF60\uFFE0-\uFFE6\p{Emoji_Presentation}]/u;

/** The line that a range starts on, cut to fit a terminal, and the marks that go under it. */
export function codeFrame(text: string, { start, end }: Range): { code: string; marks: string } {
  const lead = text
    .slice(Math.max(0, start - BEFORE), start)
    .split(/[\r\n\uFEFF]/)
    .at(-1)!;
  const rest = text.slice(start, start + AFTER).split(/[\r\n]/, 1)[0]!;
  const show = (piece: string): string => visible(piece.replaceAll('\t', '  ').toWellFormed());
  const before = (lead.length === BEFORE ? '…' : '') + show(lead);
  const code = before + show(rest) + (rest.length === AFTER ? '…' : '');
  return {
    code,
    marks: ' '.repeat(widthOf(before)) + '^'.repeat(Math.max(1, widthOf(show(rest.slice(0, end - start))))),
  };
}

function widthOf(text: string): number {
  let width = 0;
  for (const character of text) width += WIDE.test(character) ? 2 : 1;
  return width;
}
