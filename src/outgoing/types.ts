import type { Media } from '../chat/media';
import type { ChatDocument, HostedTool, Message, Tool, ToolCall, ToolChoice } from '../chat/types';
import type { Path } from '../json/path';
import type { Json, JsonObject } from '../json/value';
import type { Adjustments } from './adjustments';
import type { Labels } from './labels';

/** A chat as a target gets it, before any protocol's spelling. */
export interface Outgoing {
  messages: OutgoingMessage[];
  /** What the model is offered, which may be fewer than the file's. */
  tools: Tool[];
  /** Those of the provider's own tools that this target runs. */
  hostedTools: HostedTool[];
  /** Only a form that the target honours, and only if it binds this request. */
  toolChoice: ToolChoice | undefined;
  grounding: 'native' | 'inline';
  /** For the target's own field. Inline grounding has put them in a message, and leaves none. */
  documents: ChatDocument[];
  /** `enable_citations`, or what Cohere's `citation_options` says. */
  citations: boolean | undefined;
  /** Whether Chatfile's own instruction asks the model for citation tags. */
  asksForTags: boolean;
  labels: Labels;
  adjustments: Adjustments;
}

/** A stretch of text and where in the file it came from. Chatfile added whatever has no path. */
export interface Piece {
  text: string;
  path?: Path;
}

export type OutgoingMessage = OutgoingInput | OutgoingAnswer | OutgoingResult;

export interface OutgoingInput {
  role: 'system' | 'developer' | 'user';
  /** `undefined` for a message that Chatfile added. */
  source: Message | undefined;
  parts: Part[];
}

/** The value of a `cache_control`: the provider may cache the request up to the end of what carries it. */
export type CacheMark = Json;

export type Part =
  | { type: 'text'; pieces: Piece[]; cache?: CacheMark }
  | MediaPart
  /** A kind that only some API knows, such as audio or an uploaded file's id. */
  | { type: 'other'; raw: JsonObject; path: Path; cache?: CacheMark };

export type MediaPart = Media & { raw: JsonObject; path: Path; cache?: CacheMark };

export interface OutgoingAnswer {
  role: 'assistant';
  source: Message;
  content: Piece[];
  plan: Piece[];
  reasoning: Piece[];
  /** Empty unless the profile's `mediaIn` has "assistant". */
  media: MediaPart[];
  cache?: CacheMark;
  calls: OutgoingCall[];
  /** The last message, which the model is to continue. */
  prefix: boolean;
}

export interface OutgoingCall {
  source: ToolCall;
  /** Unique in the chat, and of a form that the target accepts. */
  id: string;
  name: string;
  /** Empty if the file's do not parse. */
  arguments: JsonObject;
}

export interface OutgoingResult {
  role: 'tool';
  /** A stand-in for a missing result has its call's path. */
  source: Message;
  id: string;
  name: string | undefined;
  /** The result as text, which only mentions its images and files. `source.content` is the value. */
  content: Piece[];
  /** Empty unless the profile's `mediaIn` has "tool". */
  media: MediaPart[];
  cache?: CacheMark;
}
