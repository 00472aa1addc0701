import type { JsonObject } from '../json/value';
import type { Limits } from './limits';
import type { Setting } from './settings';

export type ProfileName =
  | 'openai'
  | 'openai-responses'
  | 'mistral'
  | 'cohere'
  | 'anthropic'
  | 'gemini'
  | 'gemini-native'
  | 'vertex'
  | 'bedrock'
  | 'deepseek'
  | 'openrouter'
  | 'ollama'
  | 'llamacpp'
  | 'vllm'
  | 'lmstudio'
  | 'llamacpp-raw'
  | 'vllm-raw'
  | 'embedded'
  | 'vscode'
  | 'openai-compatible';

/** Each has an entry in `src/endpoints/registry.ts`. */
export type ProtocolName =
  | 'openai'
  | 'responses'
  | 'ollama'
  | 'mistral'
  | 'cohere'
  | 'anthropic'
  | 'gemini'
  | 'vertex-claude'
  | 'bedrock'
  | 'raw'
  | 'vscode';

/** A form that a chat file allows and some API refuses. The names with no hyphen are keys of a message. */
export type Shape =
  | 'empty-tools'
  | 'empty-calls'
  | 'lone-tool-setting'
  | 'lone-stream-options'
  | 'bare-tool'
  | 'untyped-tool'
  | 'developer-role'
  | 'result-value'
  | 'reasoning_content'
  | 'tool_plan'
  | 'name'
  | 'object-arguments'
  | 'untyped-call'
  | 'call-index';

/** What one kind of endpoint accepts. The request builder and the lint rules both read it. */
export interface Profile {
  name: ProfileName;
  title: string;
  protocol: ProtocolName;
  /** The protocol whose signed reasoning it shares, if not its own. */
  signsAs?: ProtocolName;
  /** Takes over where the server lacks this protocol's route, as behind a gateway that passes only OpenAI's. */
  fallback?: Profile;
  /** It is sent a prompt that Chatfile renders, and not messages. */
  sendsPrompt?: true;
  /** It has llama.cpp's own routes and keys, so it can be asked for its template, tokens and prompt. */
  llamaRoutes?: true;
  /** It can hold a prompt's reply to a grammar in llama.cpp's notation. */
  takesGrammar?: true;
  /** Values for a template's variables, which the chat's own replace. */
  templateDefaults?: Readonly<Record<string, boolean>>;
  baseUrl?: string;
  /** Tells it from another endpoint with the same base URL. */
  ownRoute?: string;
  /** Other origins of the same service, by which a pasted command is recognised. */
  otherOrigins?: readonly string[];
  /** For a service that has an address in each region, and takes the user's cloud login in place of a key. */
  cloud?: Cloud;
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
  /** The names of its vendor's models. A chat that names one of them and no endpoint is taken to be for this one. */
  ownModels?: RegExp;
  /** What its list of models puts before each name, though a request must not. */
  listedPrefix?: RegExp;
  /** Each setting that it accepts, with its own spelling of it. */
  settings: Readonly<Partial<Record<Setting, string>>>;
  /** Which names of a setting the API itself takes: only its own, or the usual one too. Absent if that is not known. */
  settingNames?: 'own' | 'own-or-usual';
  /** The forms that the API refuses. Builders repair them all, and a lint rule reports these. */
  refusedShapes: readonly Shape[];
  /** What it refuses or drops in a tool's schema. */
  limits?: Limits;
  /** The forms of `tool_choice` that it honours. */
  toolChoices: readonly ('none' | 'required' | 'named')[];
  /** The words that it takes for a `tool_choice`, first the one that we send. Absent if a choice is not a word there. */
  toolChoiceWords?: Readonly<Record<'auto' | 'none' | 'required', readonly string[]>>;
  /** Whether a tool may have `strict`. */
  strictTools: boolean;
  /** Whether a tool with no `parameters` must be given an empty schema. */
  needsSchema: boolean;
  /** Whether a result carries its tool's name, which OpenAI's own spec has no key for. */
  namesResults: boolean;
  /** The kinds of content part that it takes, other than text and images. */
  otherParts: readonly string[];
  /** Where it takes images and files, besides a user's message. From any other place they are moved to one. */
  mediaIn?: readonly ('tool' | 'assistant')[];
  /** Matches the kinds of tool that it runs itself. Any other is left out, with a note. */
  hostedTools?: RegExp;
  /** Its builder sends `cache_control` marks, in the API's own form. */
  cacheMarks?: true;
  /** It would make a message of each text part, so they are sent as one text. */
  joinsTextParts?: true;
  /** The call ids that it accepts, if not all. */
  callId?: RegExp;
  /** It takes any id itself, and `callId` is only what is safe with every provider behind it. */
  takesAnyCallId?: true;
  /** Where `grounding: "native"` puts documents: the API's own field, or the variables of the server's template. */
  documents?: 'api' | 'template';
  /** Its models cite a source by its key in a JSON object, so inline grounding writes sources that way. */
  keyedSources?: true;
  developerRole: boolean;
  /** It heeds only one system message, so all are sent as one. */
  oneSystemMessage?: true;
  /** The key under which an earlier turn's reasoning goes back. */
  reasoningKey?: 'reasoning' | 'reasoning_content';
  /** It refuses a turn without that key, so one that has no reasoning gets an empty text. */
  needsReasoningKey?: true;
  /** An earlier turn's reasoning and plan can reach the model's template without a `reasoningKey`. */
  carriesThoughts?: true;
  /** How it continues an assistant's unfinished message: repeating that text first, going straight on, or not at all. */
  prefix?: 'repeats' | 'continues';
  /** Whether a stream reports usage only when `stream_options` asks. */
  asksForUsage: boolean;
}

interface Cloud {
  /** Matches the hosts that are the vendor's own. */
  hosts: RegExp;
  defaultRegion: string;
  /** Its address names a project as well as a region. */
  hasProjects?: true;
  /** A sentence for the user. */
  howToLogIn: string;
  address(definition: Partial<EndpointDefinition>, env: Environment, model: string | undefined): CloudAddress;
}

export type Environment = Readonly<Record<string, string | undefined>>;

export interface CloudAddress {
  baseUrl: string;
  login: CloudLogin;
}

/** What a cloud's library needs to know to find the user's credentials. It holds none of them. */
export interface CloudLogin {
  region?: string;
  /** Neither the definition nor the environment names a region, so the base URL has the default one. */
  isRegionGuessed?: boolean;
  awsProfile?: string;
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
  region?: string;
  project?: string;
  awsProfile?: string;
  /** Whether the cloud login is used. By default it goes only to the vendor's own hosts. */
  login?: boolean;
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
  /** Set if the user's cloud login stands in for a missing key. */
  login?: CloudLogin;
  keyHeader: string | undefined;
  headers: Readonly<Record<string, string>>;
  idleTimeoutMs: number | undefined;
}
