import type { Passage } from '../chat/types';
import { TagReader } from '../citations/tags';
import type { StreamDelta } from './types';

/** A reply as far as it has come, tags included. Its texts only grow. */
export interface GrowingReply extends Record<Passage['kind'], string> {
  calls: { name: string; arguments: string }[];
}

const KINDS = ['reasoning', 'plan', 'content'] as const;

/** Remembers how much of one reply a page has, so that each character is read and sent once. */
export class StreamCursor {
  private readonly readers = { reasoning: new TagReader(), plan: new TagReader(), content: new TagReader() };
  private readonly read = { reasoning: 0, plan: 0, content: 0 };
  private calls: { name: string; length: number }[] = [];
  private hasSent = false;

  constructor(readonly reply: GrowingReply) {}

  /** What is new, without tags or parts of tags. `isOver` lets out the text that was held back in case it began one. */
  advance(isOver: boolean): StreamDelta | undefined {
    const delta: StreamDelta = { restart: !this.hasSent, reasoning: '', plan: '', content: '', calls: [] };
    for (const kind of KINDS) {
      const reader = this.readers[kind];
      delta[kind] = reader.push(this.reply[kind].slice(this.read[kind]));
      this.read[kind] = this.reply[kind].length;
      if (isOver) delta[kind] += reader.end().replace(/<\/?(?:co?|co:[\d\s:,[\]]*)?$/, '');
    }
    // A call's index is the server's, so the list may have holes.
    const calls = Array.from(this.reply.calls, (call = { name: '', arguments: '' }) => call);
    delta.calls = calls.map((call, i) => ({ name: call.name, arguments: call.arguments.slice(this.calls[i]?.length) }));
    const hasNews = delta.calls.some((call, i) => call.arguments || call.name !== this.calls[i]?.name);
    this.calls = calls.map((call) => ({ name: call.name, length: call.arguments.length }));
    if (!hasNews && KINDS.every((kind) => !delta[kind])) return undefined;
    this.hasSent = true;
    return delta;
  }
}
