import type { Passage } from '../chat/types';
import { TagReader } from '../citations/tags';
import type { ReplyEvent } from '../endpoints/types';
import type { StreamDelta } from './types';

/** A reply as far as it has come, tags included. Its texts only grow. */
export interface GrowingReply extends Record<Passage['kind'], string> {
  calls: { name: string; arguments: string }[];
}

export type Fragment = Extract<ReplyEvent, { type: 'text' | 'call-fragment' }>;

const KINDS = ['reasoning', 'plan', 'content'] as const;

/** Remembers how much of one reply a page has, so that each character is read and sent once. */
export class StreamCursor {
  private readonly readers = { reasoning: new TagReader(), plan: new TagReader(), content: new TagReader() };
  /** By the kind of prose, or the index of the call. */
  private readonly texts = new Map<string | number, { taken: number; heard: string }>();
  private names: string[] = [];
  private hasSent = false;

  constructor(readonly reply: GrowingReply) {}

  /**
   * Takes each fragment as it arrives. Slicing the new part off the whole text would copy all of it, and make a long
   * reply quadratic.
   */
  hear(fragment: Fragment): void {
    const [key, text] =
      fragment.type === 'text' ? [fragment.kind, fragment.text] : [fragment.index, fragment.arguments];
    const known = this.texts.get(key);
    if (known) known.heard += text;
  }

  /** What is new, without tags or parts of tags. `isOver` lets out the text that was held back in case it began one. */
  advance(isOver: boolean): StreamDelta | undefined {
    const delta: StreamDelta = { restart: !this.hasSent, reasoning: '', plan: '', content: '', cited: [], calls: [] };
    for (const kind of KINDS) {
      const reader = this.readers[kind];
      const spansSent = reader.spans.length;
      delta[kind] = reader.push(this.take(kind, this.reply[kind]));
      if (isOver) delta[kind] += reader.end().replace(/<\/?(?:co?|co:[\d\s:,[\]]*)?$/, '');
      for (const { start, end } of reader.spans.slice(spansSent)) delta.cited.push({ kind, start, end });
    }
    // A call's index is the server's, so the list may have holes.
    delta.calls = Array.from(this.reply.calls, (call = { name: '', arguments: '' }, i) => {
      return { name: call.name, arguments: this.take(i, call.arguments) };
    });
    const hasNews = delta.calls.some((call, i) => call.arguments || call.name !== this.names[i]);
    this.names = delta.calls.map((call) => call.name);
    if (!hasNews && delta.cited.length === 0 && KINDS.every((kind) => !delta[kind])) return undefined;
    this.hasSent = true;
    return delta;
  }

  private take(key: string | number, whole: string): string {
    const { taken = 0, heard = '' } = this.texts.get(key) ?? {};
    this.texts.set(key, { taken: whole.length, heard: '' });
    return taken + heard.length === whole.length ? heard : whole.slice(taken);
  }
}
