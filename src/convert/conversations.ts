// Finds the conversation that a request continues, among many that run at once. It keeps hashes, never content.
import { rawMessages } from '../chat/read';
import type { Chat, Message } from '../chat/types';
import { bareText } from '../citations/resolve';
import { fingerprint } from '../common/fingerprint';
import { canonicalText } from '../json/compare';
import { printJson } from '../json/print';
import type { Json } from '../json/value';
import { withoutReasoning } from '../chat/reasoning';

/** What is remembered of one conversation. `place` is the caller's: a file, or the chat itself. */
export interface Conversation<Place> {
  place: Place;
  /** One for each message after the leading system messages. */
  hashes: string[];
  /** Of the system messages and settings of its last request. */
  setup: string;
  lastCallId: string | undefined;
  /** How many of its messages a request that continues it may rely on. Fewer than all, if its last request failed. */
  settled: number;
  /** The ids by which a request can name it, with the number of messages that it had then. */
  links: Map<string, number>;
}

/** How a request's messages line up with those of a known conversation. */
export interface Continuation<Place> {
  conversation: Conversation<Place>;
  /** How many of the conversation's messages stay. */
  kept: number;
  /** How many of the request's messages those stand for. The rest are new. */
  repeated: number;
  /** The request leaves the conversation at an earlier point, so it starts a new one that begins with a copy. */
  branches: boolean;
}

/** Only this many conversations are remembered, the most recently active ones, so that memory does not keep growing. */
const MAX_REMEMBERED = 5000;
/** How many conversations that end alike are compared with one request. */
const MAX_COMPARED = 500;

export class Conversations<Place> {
  /** The least recently active comes first. */
  private readonly recent = new Set<Conversation<Place>>();
  /** By the hash of the last message. */
  private readonly byEnd = new Map<string, Set<Conversation<Place>>>();
  private readonly byLink = new Map<string, Conversation<Place>>();

  constructor(private readonly capacity = MAX_REMEMBERED) {}

  /** `link` is the id of an earlier reply, for an API that keeps the history itself. */
  find(request: Chat, link?: string): Continuation<Place> | undefined {
    const linked = link === undefined ? undefined : this.byLink.get(link);
    if (linked) {
      const kept = linked.links.get(link!)!;
      return { conversation: linked, kept, repeated: 0, branches: kept < linked.settled };
    }
    const messages = dialogueOf(request);
    const hashes = messages.map((message) => hashOfMessage(request, message));
    const setup = hashOfSetup(request);
    const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
    for (let end = hashes.length; end > 0; end--) {
      const history = hashes.slice(0, end);
      const lastCallId = lastCallIdOf(messages.slice(0, end));
      const likeness = (one: Conversation<Place>): number => {
        const isWhole = one.hashes.length === end && history.every((hash, i) => hash === one.hashes[i]);
        const addsReply = lastReply >= end;
        // After a failure, only the same request again is a retry. One that was mended must not overwrite the refused one.
        const isRetry = isWhole && !addsReply && one.setup === setup;
        const fits =
          one.settled < one.hashes.length ? isRetry : isWhole || (!addsReply && isTrimmed(history, one.hashes));
        return fits
          ? 1 + 4 * Number(isWhole) + 2 * Number(one.lastCallId === lastCallId) + Number(one.setup === setup)
          : 0;
      };
      const conversation = best([...(this.byEnd.get(hashes[end - 1]!) ?? [])].slice(-MAX_COMPARED), likeness);
      if (!conversation) continue;
      const unanswered = conversation.hashes.length - conversation.settled;
      return { conversation, kept: conversation.settled, repeated: end - unanswered, branches: false };
    }
    return undefined;
  }

  /**
   * Notes what a conversation now holds, in place of `earlier`. `unanswered` counts the messages at its end that the
   * last request brought and that got no reply. `links` are the ids that now lead to its end.
   */
  remember(place: Place, chat: Chat, { earlier, unanswered = 0, links = [] }: RememberOptions<Place>): void {
    if (earlier) this.forget(earlier);
    const messages = dialogueOf(chat);
    const conversation: Conversation<Place> = {
      place,
      hashes: messages.map((message) => hashOfMessage(chat, message)),
      setup: hashOfSetup(chat),
      lastCallId: lastCallIdOf(messages),
      settled: messages.length - unanswered,
      links: new Map([...(earlier?.links ?? []), ...links.map((link) => [link, messages.length] as const)]),
    };
    const end = conversation.hashes.at(-1) ?? '';
    this.byEnd.set(end, (this.byEnd.get(end) ?? new Set<Conversation<Place>>()).add(conversation));
    for (const link of conversation.links.keys()) this.byLink.set(link, conversation);
    this.recent.add(conversation);
    const [oldest] = this.recent;
    if (this.recent.size > this.capacity) this.forget(oldest!);
  }

  forget(conversation: Conversation<Place>): void {
    this.recent.delete(conversation);
    const end = conversation.hashes.at(-1) ?? '';
    const alike = this.byEnd.get(end);
    if (alike?.delete(conversation) && alike.size === 0) this.byEnd.delete(end);
    for (const link of conversation.links.keys()) if (this.byLink.get(link) === conversation) this.byLink.delete(link);
  }
}

interface RememberOptions<Place> {
  earlier?: Conversation<Place>;
  unanswered?: number;
  links?: string[];
}

/** The messages after the leading system messages, which an app may change from one request to the next. */
export function dialogueOf({ messages }: Chat): Message[] {
  const start = messages.findIndex(({ role }) => role !== 'system' && role !== 'developer');
  return start < 0 ? [] : messages.slice(start);
}

export function systemMessagesOf(chat: Chat): Json[] {
  return rawMessages(chat).slice(0, chat.messages.length - dialogueOf(chat).length);
}

/** The first of those with the highest score above 0. */
function best<Item>(items: Item[], scoreOf: (item: Item) => number): Item | undefined {
  const scores = items.map(scoreOf);
  const highest = Math.max(0, ...scores);
  return highest > 0 ? items[scores.indexOf(highest)] : undefined;
}

/** Whether `history` is `whole` with some messages left out, as when an app keeps a window or drops the tools' results. */
function isTrimmed(history: string[], whole: string[]): boolean {
  let found = 0;
  for (const hash of whole) if (hash === history[found]) found++;
  return found >= history.length;
}

/** An app sends a reply back in its own way, so only what it must keep counts: not ids, reasoning, citations or spacing. */
function hashOfMessage(chat: Chat, message: Message): string {
  const { role, content, calls } = message;
  if (role !== 'assistant') return fingerprint(`${role} ${canonicalText(content ?? null)}`);
  const text = withoutReasoning(bareText(chat, message)).replace(/\s+/g, '');
  return fingerprint(printJson([text, ...calls.map((call) => call.name + canonicalText(call.arguments ?? null))]));
}

function hashOfSetup(chat: Chat): string {
  return fingerprint(canonicalText(new Map(chat.root).set('messages', systemMessagesOf(chat))));
}

function lastCallIdOf(messages: Message[]): string | undefined {
  return messages.findLast(({ calls }) => calls.length > 0)?.calls[0]!.id;
}
