import type { JsonObject } from '../json/value';
import type { Limits } from './limits';
import type { Setting } from './settings';

export type ProfileName =
  | 'openai'
  | 'mistral'
  | 'cohere'
  | 'anthropic'
  | 'gemini'
  | 'openrouter'
  | 'ollama'
  | 'llamacpp'
  | 'vllm'
  | 'lmstudio'
  | 'llamacpp-raw'
  | 'vllm-raw'
  | 'vscode'
  | 'openai-compatible';

/** What one kind of endpoint accepts. The request builder and the lint rules both read it. */
export interface Profile {
  name: ProfileName;
  title: string;
  protocol: 'openai' | 'mistral' | 'cohere' | 'anthropic' | 'raw' | 'vscode';
  baseUrl?: string;
  /** Set where there is no server, and so no URL or key. The editor or the command line supplies a `Service`. */
  runsIn?: 'editor' | 'child-process';
  /** A hosted service needs a key. A local server listens on loopback, and takes one only if it was started so. */
  place: 'hosted' | 'local' | 'other';
  /** The environment variables that may hold its key, the usual one first. */
  keyVariables: readonly string[];
  /** The header that takes the bare key, where that is not `Authorization: Bearer`. */
  keyHeader?: string;
  headers?: Readonly<Record<string, string>>;
  defaultModel?: string;
  /** Each setting that it accepts, with its own spelling of it. */
  settings: Readonly<Partial<Record<Setting, string>>>;
  /** What it refuses or drops in a tool's schema. */
  limits?: Limits;
  /** The forms of `tool_choice` that it honours. */
  toolChoices: readonly ('none' | 'required' | 'named')[];
  /** Whether a tool may have `strict`. */
  strictTools: boolean;
  /** Whether a tool with no `parameters` must be given an empty schema. */
  needsSchema: boolean;
  /** Whether a result carries its tool's name, which OpenAI's own spec has no key for. */
  namesResults: boolean;
  /** The kinds of content part that it takes, other than text and images. */
  otherParts: readonly string[];
  /** The call ids that it accepts, if not all. */
  callId?: RegExp;
  /** Where `grounding: "native"` puts documents: the API's own field, or the variables of the server's template. */
  documents?: 'api' | 'template';
  developerRole: boolean;
  /** It heeds only one system message, so all are sent as one. */
  oneSystemMessage?: true;
  /** The key under which an earlier turn's reasoning goes back. */
  reasoningKey?: 'reasoning' | 'reasoning_content';
  /** How it continues an assistant's unfinished message: repeating that text first, going straight on, or not at all. */
  prefix?: 'repeats' | 'continues';
  /** Whether a stream reports usage only when `stream_options` asks. */
  asksForUsage: boolean;
}

/** An endpoint that the user defined, in their settings or with `--endpoints`. */
export interface EndpointDefinition {
  type: ProfileName;
  baseUrl?: string;
  model?: string;
  apiKeyEnv?: string;
  apiKeyHeader?: string;
  headers?: Record<string, string>;
  idleTimeoutMs?: number;
}

export type Definitions = ReadonlyMap<string, EndpointDefinition>;

/** Where one chat's requests go. It is plain data, and holds no key. */
export interface Target {
  name: string;
  profile: Profile;
  /** Empty for an endpoint that has no server. */
  baseUrl: string;
  model: string | undefined;
  extraBody: JsonObject | undefined;
  /** The only variables that may give this target a key. */
  keyVariables: readonly string[];
  needsKey: boolean;
  keyHeader: string | undefined;
  headers: Readonly<Record<string, string>>;
  idleTimeoutMs: number | undefined;
}
