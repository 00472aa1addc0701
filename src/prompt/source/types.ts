import type { Fetch } from '../../http/types';
import type { PathScope } from '../../trust/paths';
import type { Approve } from '../../trust/types';

/** What may be read, and asked, to find a chat's template and tokenizer. */
export interface TemplateAccess {
  scope: PathScope;
  /** Asked about a hidden or outside path that the file names. */
  approve: Approve;
  /** Names from the command line. They beat the file's, start from the working folder and need no approval. */
  flags?: { template?: string; tokenizer?: string };
  /** The texts of files that are being edited, by path. */
  unsaved?: ReadonlyMap<string, string>;
  /** Told each path that the result depends on, also a missing one, so that it can be watched. */
  onRead?: (file: string) => void;
  /** Without it, `hf:` names are looked up in the cache only. */
  hub?: HubAccess;
  /** Present if the chat's endpoint is a llama.cpp server. */
  server?: () => Promise<Model | LoadProblem>;
  /** Present if the chat's endpoint is the embedded one. That model's own template is never replaced by a guess. */
  weights?: () => Promise<Model | LoadProblem>;
}

export interface HubLogin {
  fetch: Fetch;
  signal: AbortSignal;
  /** Without it, the token that `hf auth login` saved is used. */
  token: string | undefined;
}

export interface HubAccess extends HubLogin {
  /** Download again what is in the cache. */
  refresh?: boolean;
  progress: (file: string, bytes: number, total: number | undefined) => void;
}

/** What one source says about a model. */
export interface Model {
  ok: true;
  /** Jinja sources by name. A model's only template is `default`. */
  templates: ReadonlyMap<string, TemplateText>;
  /** `bos_token` and its kin, which templates get as variables. */
  specialTokens: ReadonlyMap<string, string>;
  controlTokens: readonly string[];
  /** Whether those are all of them, or its `tokenizer.json` may have more. */
  listsTokens?: boolean;
  /** Whether its tokenizer puts a BOS first, if the source says. */
  addsBos?: boolean;
  contextLength?: number;
  vocabulary?: Vocabulary;
}

export interface Vocabulary {
  /** The path of a `tokenizer.json`, a `tekken.json` or a GGUF file. */
  file: string;
  isGguf?: true;
  /** The tokens of the config beside it, which it may lack. */
  declared: readonly DeclaredToken[];
}

/** With any options of an added token, such as `rstrip`. */
export interface DeclaredToken {
  content: string;
  special?: boolean;
  /** Its options count even if `tokenizer.json` has the token. */
  overrides?: boolean;
}

export interface TemplateText {
  source: string;
  /** Set if the template is a file of its own. */
  file?: string;
}

export interface LoadProblem {
  ok: false;
  /** `unnamed`: the chat has no template. `not-loaded` and `not-approved` are mended by a command of the user's. */
  kind: 'unnamed' | 'not-loaded' | 'not-approved' | 'gated' | 'invalid';
  message: string;
  /** Set if it is not the template that is at fault. */
  key?: 'tokenizer';
}

export function loadProblem(message: string, kind: LoadProblem['kind'] = 'invalid'): LoadProblem {
  return { ok: false, kind, message };
}
