import type { Range } from '../json/parse';
import { parseRefs, type SourceRef } from './refs';

/** A cited stretch of the bare text. */
export interface Span extends Range {
  refs: SourceRef[];
}

/** `opener` and `closer` are where the tags stand in the text as written. */
export interface TaggedSpan extends Span {
  opener: Range;
  closer: Range;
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
  /** Markdown code in the bare text, where tags are only text. */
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

const MARK = /[<`~]/g;
const TAG = new RegExp(`<(/?)co((?:[: ][^<>\\n]{0,${MAX_TAG}})?)>`, 'y');
const TAG_SO_FAR = new RegExp(`</?(?:c(?:o(?:[: ][^<>\\n]{0,${MAX_TAG}})?)?)?$`, 'y');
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
  private readonly open: { start: number; opener: Range }[] = [];
  private fence: { run: string; start: number } | undefined;
  private atLineStart = true;

  /** Gives the bare text that has become certain, which never holds part of a tag. */
  push(chunk: string): string {
    return this.scan(this.held + chunk, false);
  }

  end(): string {
    const rest = this.scan(this.held, true);
    for (const { opener } of this.open.splice(0)) this.problems.push({ kind: 'unclosed', ...opener });
    if (this.fence) this.code.push({ start: this.fence.start, end: this.text.length });
    this.fence = undefined;
    return rest;
  }

  private get length(): number {
    return this.text.length + this.released.length;
  }

  private scan(input: string, isLast: boolean): string {
    let at = 0;
    while (at < input.length) {
      MARK.lastIndex = at;
      const mark = MARK.test(input) ? MARK.lastIndex - 1 : input.length;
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
    const match = matchAt(TAG, input, at);
    if (!match) return !isLast && matchAt(TAG_SO_FAR, input, at) ? 0 : this.release('<');
    const [tag, slash, body] = match as unknown as [string, string, string];
    const range = { start: this.heldAt + at, end: this.heldAt + at + tag.length };
    if (tag === '<co>') {
      this.open.push({ start: this.length, opener: range });
      return tag.length;
    }
    const opened = slash ? this.open.pop() : undefined;
    const refs = body.startsWith(':') ? parseRefs(body.slice(1)) : undefined;
    if (opened && refs)
      this.spans.push({ start: opened.start, end: this.length, refs, opener: opened.opener, closer: range });
    else this.problems.push({ kind: slash && refs ? 'unopened' : 'malformed', ...range });
    // A broken closer that holds words may be prose after all.
    return opened && (refs || !/\p{L}/u.test(body)) ? tag.length : this.release(tag);
  }

  private readRun(input: string, at: number, isLast: boolean): number {
    const run = matchAt(RUN, input, at)![0];
    const after = at + run.length;
    if (after === input.length && !isLast) return 0;
    if (this.fence) {
      if (this.atLineStart && run.startsWith(this.fence.run) && !/\w/.test(input[after] ?? '')) {
        this.code.push({ start: this.fence.start, end: this.length + run.length });
        this.fence = undefined;
      }
      return this.release(run);
    }
    if (run.startsWith('`')) {
      const length = inlineCodeLength(input.slice(after, after + MAX_INLINE_CODE), run, isLast);
      if (length === 'undecided') return 0;
      if (length !== 'none') {
        this.code.push({ start: this.length, end: this.length + run.length + length });
        return this.release(input.slice(at, after + length));
      }
    }
    if (this.atLineStart && run.length >= 3) this.fence = { run, start: this.length };
    return this.release(run);
  }

  private release(text: string): number {
    let last = text.length - 1;
    while (text[last] === ' ' || text[last] === '\t' || text[last] === '>') last--;
    if (last >= 0) this.atLineStart = text[last] === '\n';
    this.released += text;
    return text.length;
  }
}

/** Inline code ends at an equal run of backticks on the same line. */
function inlineCodeLength(ahead: string, run: string, isLast: boolean): number | 'none' | 'undecided' {
  const isComplete = isLast || ahead.length === MAX_INLINE_CODE;
  for (const match of ahead.matchAll(/`+|\n/g)) {
    const end = match.index + match[0].length;
    if (match[0] === '\n') return 'none';
    if (match[0] === run && (end < ahead.length || isComplete)) return end;
  }
  return isComplete ? 'none' : 'undecided';
}

function matchAt(sticky: RegExp, text: string, offset: number): RegExpExecArray | null {
  sticky.lastIndex = offset;
  return sticky.exec(text);
}
