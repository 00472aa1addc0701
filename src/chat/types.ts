import type { Path } from '../json/path';
import type { Json, JsonObject } from '../json/value';

export const ROLES = ['system', 'developer', 'user', 'assistant', 'tool'] as const;
export type Role = (typeof ROLES)[number];

/**
 * A read-only view of a chat file's value, with the spellings of each API brought to one. Every `path` leads into the
 * file, and every `raw` is what is written there. Entries that are not objects are left out; the schema reports them.
 */
export interface Chat {
  /** The top-level keys. A bare list of messages reads as `{"messages": […]}`. */
  root: JsonObject;
  /** `['messages']`, `['conversation']`, or `[]` for a bare list. */
  messagesPath: Path;
  messages: Message[];
  /** Every call of the chat, in order. */
  calls: ToolCall[];
  /** The functions that the model may call, and that we answer. */
  tools: Tool[];
  hostedTools: HostedTool[];
  documents: ChatDocument[];
  toolChoice: ToolChoice | undefined;
  grounding: 'auto' | 'native' | 'inline';
  enableCitations: boolean | undefined;
  endpoint: string | undefined;
  model: string | undefined;
  maxSteps: number;
}

export interface Message {
  /** Its place in the file's list. */
  index: number;
  path: Path;
  raw: JsonObject;
  /** Read without regard to case; `undefined` if it is none that we know. */
  role: Role | undefined;
  content: Json | undefined;
  /** The prose, in reading order: reasoning, plan, content. A tool message has none. */
  passages: Passage[];
  calls: ToolCall[];
  /** For a tool message, the call that it answers. */
  answers: ToolCall | undefined;
  /** An assistant message that the model should continue. */
  prefix: boolean;
  meta: JsonObject | undefined;
}

/** One string of a message, as written, citation tags included. */
export interface Passage {
  kind: 'reasoning' | 'plan' | 'content';
  path: Path;
  text: string;
}

export interface ToolCall {
  /** Its place among all the calls of the chat. */
  ordinal: number;
  path: Path;
  /** Where `name` and `arguments` are: under `function`, or on the call itself. */
  functionPath: Path;
  raw: JsonObject;
  message: Message;
  id: string | undefined;
  name: string;
  /** Parsed if written as a string; `undefined` if that gives no JSON object. */
  arguments: JsonObject | undefined;
  result: Message | undefined;
}

export interface Tool {
  path: Path;
  /** Where `name` and `parameters` are: under `function`, or on the tool itself. */
  functionPath: Path;
  /** The object at `functionPath`. */
  definition: JsonObject;
  name: string;
  description: string | undefined;
  parameters: Json | undefined;
}

/** An entry of `tools` that the provider runs itself, such as its web search. It is sent as written. */
export interface HostedTool {
  path: Path;
  raw: JsonObject;
  /** Its `type`, or for Gemini and Bedrock its only key. */
  kind: string;
}

export interface ChatDocument {
  path: Path;
  /** A string or an object, without Cohere's `{id, data}` wrapper. */
  value: Json;
  id: string | undefined;
}

export type ToolChoice = { kind: 'auto' | 'none' | 'required' } | { kind: 'named'; name: string };
