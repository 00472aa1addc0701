import type { Chat } from '../chat/types';
import type { Result } from '../common/result';
import type { Framing } from '../http/framing';
import type { HttpRequest } from '../http/types';
import type { JsonLike, JsonObject } from '../json/value';
import type { Labels } from '../outgoing/labels';
import type { Outgoing } from '../outgoing/types';
import type { Target } from '../profiles/types';
import type { TemplateAccess } from '../prompt/source/types';
import type { Connection } from './connection';
import type { ReplyDraft } from './draft';
import type { Importer } from './importer';
import type { Failure } from './types';

/** One way of talking to a model. Every member is required, so that a new protocol has to decide on each. */
export type Protocol = (MessageBuilder | PromptBuilder) & {
  /** Where a request goes. */
  url(target: Target, streams: boolean): string;
  /** The keys that ask for a stream. `undefined` where the URL does that. */
  streamKeys: ((target: Target) => Record<string, JsonLike>) | undefined;
  /** Adds the key or a signature to a request. A library for a cloud's login belongs behind an `import()` in here. */
  authenticate(request: HttpRequest, target: Target, connection: Connection): Authentication | Promise<Authentication>;
  /** Makes what cuts one reply into payloads. */
  framing(): Framing | Promise<Framing>;
  models: ModelList | undefined;
  importer: Importer | undefined;
  /** For the exported Python program. */
  program: ProgramPart | undefined;
  /** Whether the messages and tools of its requests are also a record for fine-tuning. */
  fineTunes: boolean;
};

interface MessageBuilder {
  sends: 'messages';
  /** It is pure, and reports to `outgoing.adjustments` whatever it leaves out, changes or repairs. */
  build(chat: Chat, outgoing: Outgoing, target: Target): Translation;
}

interface PromptBuilder {
  sends: 'prompt';
  /** It has to load the model's template. `now` is what the template takes for the time. */
  build(
    chat: Chat,
    target: Target,
    templates: TemplateAccess,
    now: Date | undefined,
  ): Promise<Result<Translation & { outgoing: Outgoing }, Failure>>;
}

/** A request's keys, in the order in which they are sent. */
export type Body = Map<string, JsonLike>;

export interface Translation {
  body: Body;
  /** These follow the body's own keys. */
  settings: JsonObject;
  reader: ModelRequest['reader'];
  /** For a protocol that gives its own ids to sources. */
  labels?: Labels;
  /** Its settings sit inside objects, so an object of `extra_body` adds to the body's own and does not replace it. */
  mergesExtraBody?: true;
}

/** `secrets` are those that a login gave, which are masked as the key is. `url` is set if the login knows a better one. */
export type Authentication = Result<{ url?: string; headers: Record<string, string>; secrets?: string[] }, Failure>;

export interface ModelList {
  url(target: Target): string;
  /** For an API that has its models in two lists. */
  secondUrl?(target: Target): string | undefined;
  /** `next` is the query parameter that asks for the next page. Gives `undefined` for what is no list of models. */
  readPage(page: object, target: Target): { names: string[]; next: [name: string, value: unknown] } | undefined;
}

interface ProgramPart {
  /** Python that defines `read_reply` and `add_results`. */
  source: string;
  /** Whether `add_results` writes results so that the model can cite them. */
  labelsResults: boolean;
  /** The request's key for the conversation, if that is not `messages`. */
  conversationKey?: string;
}

/**
 * Takes each event of a stream, or a whole reply, into the draft. Errors have been taken out before. `payload` has been
 * through `JSON.parse`, so a user's value must be read again from `text`.
 */
export interface PayloadReader {
  (payload: object, text: string): void;
  /** Called when `[DONE]` ends a stream whose reply has given no reason for its end. */
  atEndMark?: () => void;
}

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
