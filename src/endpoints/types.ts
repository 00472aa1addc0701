import type { Chat, Passage } from '../chat/types';
import type { Problem } from '../common/result';
import type { Json } from '../json/value';

/** A model behind some protocol. Endpoints only translate: they keep no state and change no chat. */
export interface Endpoint {
  name: string;
  /** Makes one request. It never throws, and its last event is `reply` or `failure`. */
  send(chat: Chat, signal: AbortSignal): AsyncIterable<ReplyEvent>;
}

export type ReplyEvent =
  /** Something that was left out or repaired on the way, in a sentence. */
  | { type: 'note'; message: string }
  /** Neither holds a secret: the URL is without its query. */
  | { type: 'request'; url: string; body: string }
  | { type: 'retry'; attempt: number; delayMs: number; reason: string }
  | Fragment
  | { type: 'reply'; reply: Reply }
  | { type: 'failure'; failure: Failure };

/** More of a reply, for display only. */
export type Fragment =
  /** Tags in it are the model's own, and may be cut anywhere. */
  | { type: 'text'; kind: Passage['kind']; text: string }
  /** `index` counts this reply's calls from 0, and `name` is the whole name so far. */
  | { type: 'call-fragment'; index: number; name: string; arguments: string };

/** A whole reply. Its texts carry citations as tags in the chat's own numbering, whatever form they came in. */
export interface Reply {
  /** What the model added: a prefix that the server repeated is taken off. */
  content: string;
  plan: string;
  reasoning: string;
  calls: ReplyCall[];
  /** Images and files that the model made, as content parts. */
  media?: Json[];
  /** The citations of sources that only the provider knows, as the message holds them. */
  citations?: Json[];
  /** The `{name, arguments}` of each call that the provider ran itself; stored as `meta.hosted_calls`. */
  hostedCalls?: Json[];
  /**
   * `length` is any cut by a token limit, and `content_filter` any refusal that the provider marks as one. `paused` is a
   * long turn of the provider's own tools, which goes on when it is sent back.
   */
  finish: 'stop' | 'tool_calls' | 'length' | 'content_filter' | 'paused';
  /** The provider's reason for a refusal. */
  explanation?: string;
  model: string | undefined;
  usage: Usage | undefined;
  /** Opaque data that goes back to the model that made it; stored as `meta.signatures`. */
  signatures: Json | undefined;
}

export interface ReplyCall {
  id: string | undefined;
  name: string;
  /** As the model wrote them, which may not be JSON. */
  arguments: string;
  /** Set if the endpoint's key was masked in `arguments`. It is for the handler alone, and is never stored. */
  unmaskedArguments?: string;
}

interface Usage {
  inputTokens: number;
  outputTokens: number;
}

/**
 * Why a request or a run gave no reply. The kind decides what the user is offered: a key, another endpoint, a retry.
 * The message has the provider's own reason, and holds no secret.
 */
export type Failure = Problem<
  'setup' | 'key' | 'unreachable' | 'refused' | 'filtered' | 'interrupted' | 'stopped' | 'limit' | 'stale' | 'handler'
> & {
  /** The server is there, but does not have the route that was asked. */
  lacksRoute?: true;
  /** The request was good, and what the model wrote was not: a malformed call, or nothing at all. */
  byModel?: true;
};
