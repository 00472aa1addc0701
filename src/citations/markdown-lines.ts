import type { Range } from '../json/parse';
import { testAt } from '../common/sticky';

/** How much of a line is kept. What matters is how it opens. */
const MAX_HEAD = 100;
const TAB_STOP = 4;
const CODE_INDENT = 4;

const QUOTE_MARKS = /^(?: {0,3}> ?)+/;
const LIST_MARKER = /(?:[-*+]|\d{1,9}[.)])(?: {1,4}(?=\S)|\s|$)/y;
const NO_PARAGRAPH = /#{1,6}(?:\s|$)|```[^`]*$|~~~|$/y;
/** A list's marker, also of the kinds that Markdown does not know; a bold title; or a script that code is not written in. */
const PROSE_OPENING = /(?:[-*+]|\d+[.)]|[a-z][.)]) |\*\*|\d*[^\0-\x7f]/iy;

/** Follows a stream's lines far enough to tell an indented code block from an indented paragraph or list item. */
export class MarkdownLines {
  private head = '';
  private start = 0;
  private length = 0;
  private startsInFence = false;
  private followsParagraph = false;
  /** An answer does not open with code, and neither does what stands under a title such as `**Terms**` or `一、退货`. */
  private expectsProse = true;
  /** The column at which each open list item has its text. */
  private readonly items: number[] = [];

  /** Each line of indented code is added to `code` when it ends. */
  constructor(private readonly code: Range[]) {}

  /** What the line holds so far: indentation and quote marks, a list's marker too, or more than that. */
  get opening(): 'margin' | 'marker' | 'text' {
    if (this.head.length === MAX_HEAD || /[^ \t>\d.)*+-]/.test(this.head)) return 'text';
    return /[^ \t>]/.test(this.head) ? 'marker' : 'margin';
  }

  /** Whether Markdown makes code of the line. */
  get isIndentedCode(): boolean {
    if (this.followsParagraph || this.startsInFence || !hasMargin(this.head)) return false;
    return this.isDeep(indentOf(unquoted(this.head)));
  }

  /** Models also indent lists and paragraphs by more than Markdown allows, and their citations must not be lost. */
  get isMeantAsCode(): boolean {
    return !this.expectsProse && this.isIndentedCode && !opensAsProse(unquoted(this.head));
  }

  read(text: string, isInFence: boolean): void {
    for (let from = 0; ;) {
      const newline = text.indexOf('\n', from);
      const to = newline < 0 ? text.length : newline;
      const room = MAX_HEAD - this.head.length;
      if (room > 0) this.head += text.slice(from, Math.min(to, from + room));
      this.length += to - from;
      if (newline < 0) return;
      this.endLine(isInFence);
      from = newline + 1;
    }
  }

  endLine(isInFence: boolean): void {
    if (!this.startsInFence) this.classify(hasMargin(this.head) ? unquoted(this.head) : this.head, isInFence);
    this.startsInFence = isInFence;
    this.start += this.length + 1;
    this.length = 0;
    this.head = '';
  }

  private isDeep(indent: number): boolean {
    return indent >= CODE_INDENT && indent >= CODE_INDENT + (this.items.findLast((column) => column <= indent) ?? 0);
  }

  private classify(line: string, opensFence: boolean): void {
    const { items } = this;
    const indent = indentOf(line);
    if (indent === line.length || line[indent] === '\r') {
      this.followsParagraph = false;
      return;
    }
    const isCode = this.isDeep(indent);
    if (isCode && this.followsParagraph && !opensFence) return;
    if (isCode && !opensFence) this.code.push({ start: this.start, end: this.start + this.length });
    const opened: number[] = [];
    LIST_MARKER.lastIndex = indent;
    while (!isCode && LIST_MARKER.test(line)) opened.push(LIST_MARKER.lastIndex);
    this.expectsProse = (isCode && this.expectsProse) || (opened.length === 0 && opensAsProse(line));
    const isParagraph = !isCode && !testAt(NO_PARAGRAPH, line, opened.at(-1) ?? indent);
    // A paragraph may go on without its item's indentation.
    if (isParagraph && this.followsParagraph && opened.length === 0) return;
    while ((items.at(-1) ?? 0) > indent) items.pop();
    for (const column of opened) items.push(column);
    this.followsParagraph = isParagraph;
  }
}

function opensAsProse(line: string): boolean {
  return testAt(PROSE_OPENING, line, indentOf(line));
}

function hasMargin(head: string): boolean {
  return head !== '' && (head[0] === ' ' || head[0] === '>' || head[0] === '\t');
}

/** Without its quote marks, and with spaces for its tabs. */
function unquoted(head: string): string {
  const toStop = (_: string, before: string): string => before + ' '.repeat(TAB_STOP - (before.length % TAB_STOP));
  const spaced = head.includes('\t') ? head.replace(/([^\t]*)\t/gy, toStop) : head;
  return spaced.includes('>') ? spaced.replace(QUOTE_MARKS, '') : spaced;
}

function indentOf(line: string): number {
  let indent = 0;
  while (indent < line.length && line[indent] === ' ') indent++;
  return indent;
}
