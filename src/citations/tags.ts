import type { Range } from '../json/parse';
import { matchAt, testAt } from '../common/sticky';
import { MarkdownLines } from './markdown-lines';
import { parseRefs, type SourceRef } from './refs';

/** A cited stretch of the bare text. */
export interface Span extends Range {
  refs: SourceRef[];
}

const OPENER = '<co>';

/** `opener` and `closer` are where the tags stand in the text as written. Keeping objects is most of a parse's work. */
export class TaggedSpan implements Span {
  constructor(
    readonly start: number,
    readonly end: number,
    readonly refs: SourceRef[],
    private readonly openerStart: number,
    private readonly closerStart: number,
    private readonly closerEnd: number,
  ) {}

  get opener(): Range {
    return openerAt(this.openerStart);
  }

  get closer(): Range {
    return { start: this.closerStart, end: this.closerEnd };
  }
}

function openerAt(start: number): Range {
  return { start, end: start + OPENER.length };
}

/** The range is in the text as written. */
export interface TagProblem extends Range {
  kind: 'unclosed' | 'unopened' | 'malformed';
}

export interface TaggedText {
  /** The text without its tags. Whatever is not clearly a tag stays. */
  text: string;
  /** In the order in which they close; nested tags give overlapping spans. */
  spans: TaggedSpan[];
  problems: TagProblem[];
  /** Markdown code in the bare text. A tag written into it may be only text. */
  code: Range[];
}

export function parseTags(written: string): TaggedText {
  const reader = new TagReader();
  reader.push(written);
  reader.end();
  return reader;
}

// Both limits bound how much text is held back, which keeps a stream linear.
const MAX_TAG = 4096;
const MAX_INLINE_CODE = 1000;
/** Each level repeats the text inside it, so without a limit the spans would add up to the square of its length. */
const MAX_NESTING = 16;

const MARK = /[<`~]/g;
const TAG = new RegExp(`</?co(?:[: ][^<>\\n]{0,${MAX_TAG}})?>`, 'y');
const TAG_SO_FAR = new RegExp(`</?(?:c(?:o(?:[: ][^<>\\n]{0,${MAX_TAG}})?)?)?$`, 'y');
const TICKS_OR_LINE_END = /`+|\n/g;
const RUN = /`{1,64}|~{1,64}/y;

/** Reads `<co>span</co: 0:[1]>` from a stream. The result is the same however the text is cut. */
export class TagReader implements TaggedText {
  text = '';
  readonly spans: TaggedSpan[] = [];
  readonly problems: TagProblem[] = [];
  readonly code: Range[] = [];

  /** The end of the input that cannot be judged yet, and its offset in the whole. */
  private held = '';
  private heldAt = 0;
  private released = '';
  private readonly open: { start: number; at: number; levels: number }[] = [];
  private readonly lists = new Map<string, SourceRef[] | undefined>();
  private fence: { run: string; start: number } | undefined;
  private readonly lines = new MarkdownLines(this.code);
  /** Openers in indented code whose closers have not come yet. */
  private quotedOpeners = 0;

  /** Gives the bare text that has become certain, which never holds part of a tag. */
  push(chunk: string): string {
    return this.scan(this.held + chunk, false);
  }

  end(): string {
    const rest = this.scan(this.held, true);
    for (const { at } of this.open.splice(0)) this.problems.push({ kind: 'unclosed', ...openerAt(at) });
    if (this.fence) this.code.push({ start: this.fence.start, end: this.text.length });
    else this.lines.endLine(false);
    this.fence = undefined;
    return rest;
  }

  private get length(): number {
    return this.text.length + this.released.length;
  }

  private scan(input: string, isLast: boolean): string {
    let at = 0;
    while (at < input.length) {
      const mark = testAt(MARK, input, at) ? MARK.lastIndex - 1 : input.length;
      this.release(input.slice(at, mark));
      at = mark;
      if (mark === input.length) break;
      const used = input[mark] === '<' ? this.readTag(input, mark, isLast) : this.readRun(input, mark, isLast);
      if (used === 0) break;
      at += used;
    }
    this.held = input.slice(at);
    this.heldAt += at;
    const { released } = this;
    this.text += released;
    this.released = '';
    return released;
  }

  /** This and `readRun` give the number of characters used, or 0 to wait for more. */
  private readTag(input: string, at: number, isLast: boolean): number {
    if (this.fence) return this.release('<');
    const isInCode = this.lines.isMeantAsCode;
    if (!isInCode) this.quotedOpeners = 0;
    if (input.startsWith(OPENER, at)) {
      if (isInCode) {
        this.quotedOpeners++;
        return this.release(OPENER);
      }
      this.open.push({ start: this.length, at: this.heldAt + at, levels: 1 });
      return OPENER.length;
    }
    if (!testAt(TAG, input, at)) return !isLast && testAt(TAG_SO_FAR, input, at) ? 0 : this.release('<');
    const end = TAG.lastIndex;
    const isCloser = input[at + 1] === '/';
    // Indented code has no closing mark, so a citation of it must close inside it.
    if (isInCode && (!isCloser || this.quotedOpeners > 0 || this.open.length === 0)) {
      if (isCloser && this.quotedOpeners > 0) this.quotedOpeners--;
      return this.release(input.slice(at, end));
    }
    const closer = { start: this.heldAt + at, end: this.heldAt + end };
    const opened = isCloser ? this.open.pop() : undefined;
    const outer = this.open.at(-1);
    if (opened && outer) outer.levels = Math.max(outer.levels, opened.levels + 1);
    const isTooDeep = opened !== undefined && opened.levels > MAX_NESTING;
    const refs =
      isCloser && !isTooDeep && input[at + 4] === ':' ? this.refsOf(input.slice(at + 5, end - 1)) : undefined;
    if (opened && refs) {
      this.spans.push(new TaggedSpan(opened.start, this.length, refs, opened.at, closer.start, closer.end));
      return end - at;
    }
    this.problems.push({ kind: refs ? 'unopened' : 'malformed', start: closer.start, end: closer.end });
    // A broken closer that holds words may be prose after all.
    return opened && !/\p{L}/u.test(input.slice(at + 4, end)) ? end - at : this.release(input.slice(at, end));
  }

  /** An answer names the same few sources again and again, and making objects is most of the work. */
  private refsOf(list: string): SourceRef[] | undefined {
    const refs = this.lists.get(list);
    return refs ?? this.lists.set(list, parseRefs(list)).get(list);
  }

  private readRun(input: string, at: number, isLast: boolean): number {
    const run = matchAt(RUN, input, at)![0];
    const after = at + run.length;
    if (after === input.length && !isLast) return 0;
    if (this.fence) {
      if (run.startsWith(this.fence.run) && this.lines.opening === 'margin' && !/\w/.test(input[after] ?? '')) {
        this.code.push({ start: this.fence.start, end: this.length + run.length });
        this.fence = undefined;
      }
      return this.release(run);
    }
    if (this.lines.isMeantAsCode) return this.release(run);
    if (run.startsWith('`')) {
      const length = inlineCodeLength(input.slice(after, after + MAX_INLINE_CODE), run, isLast);
      if (length === 'undecided') return 0;
      if (length !== 'none') {
        if (!this.lines.isIndentedCode) this.code.push({ start: this.length, end: this.length + run.length + length });
        return this.release(input.slice(at, after + length));
      }
    }
    if (run.length >= 3 && this.lines.opening !== 'text') this.fence = { run, start: this.length };
    return this.release(run);
  }

  private release(text: string): number {
    this.lines.read(text, this.fence !== undefined);
    this.released += text;
    return text.length;
  }
}

/** Inline code ends at an equal run of backticks on the same line. */
function inlineCodeLength(ahead: string, run: string, isLast: boolean): number | 'none' | 'undecided' {
  const isComplete = isLast || ahead.length === MAX_INLINE_CODE;
  for (TICKS_OR_LINE_END.lastIndex = 0; ;) {
    const found = TICKS_OR_LINE_END.exec(ahead)?.[0];
    const end = TICKS_OR_LINE_END.lastIndex;
    if (found === undefined) break;
    if (found === '\n') return 'none';
    if (found === run && (end < ahead.length || isComplete)) return end;
  }
  return isComplete ? 'none' : 'undecided';
}
