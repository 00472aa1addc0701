import type { Chat } from '../chat/types';
import type { JsonLike, JsonObject } from '../json/value';
import type { Labels } from '../outgoing/labels';
import type { Outgoing } from '../outgoing/types';
import type { Target } from '../profiles/types';
import type { ReplyDraft } from './draft';

/** A request's keys, in the order in which they are sent. */
export type Body = Map<string, JsonLike>;

/** One way of talking to a model. */
export interface Protocol {
  /** What follows the base URL. */
  route: string;
  /** Adds a sentence to `outgoing.notes` for whatever it leaves out. */
  build(chat: Chat, outgoing: Outgoing, target: Target): Translation;
}

interface Translation {
  body: Body;
  /** These follow the body's own keys. */
  settings: JsonObject;
  reader: ModelRequest['reader'];
  /** For a protocol that gives its own ids to sources. */
  labels?: Labels;
}

/**
 * Takes each event of a stream, or a whole reply, into the draft. Errors have been taken out before. `payload` has been
 * through `JSON.parse`, so a user's value must be read again from `text`.
 */
export type PayloadReader = (payload: object, text: string) => void;

/** Everything about one request that needs no key. */
export interface ModelRequest {
  url: string;
  body: string;
  notes: string[];
  labels: Labels;
  /** Text that the server may repeat before it goes on. */
  prefix: string;
  reader: (draft: ReplyDraft) => PayloadReader;
  /** The chat that the body was made from, unless it holds a prompt. */
  outgoing?: Outgoing;
}
