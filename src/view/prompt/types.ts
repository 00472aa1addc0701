import type { Range } from '../../json/parse';
import type { Snapshot } from '../../language/open-chats';
import type { Span } from '../../language/spans';
import type { Owner } from '../../prompt/owners';
import type { LoadProblem, Model } from '../../prompt/source/types';
import type { Tokens } from '../../prompt/tokens/types';
import type { Permission } from '../../trust/types';

export interface PromptJob extends Snapshot {
  asWritten: boolean;
  /** What servers have said of their models, by base URL. */
  servers: Map<string, Model>;
  /** Set while the Prompt tab shows the file. */
  page?: PageState;
}

export interface PageState {
  withTokens: boolean;
  /** The page has no rows yet. */
  isFresh: boolean;
  cursor: number | undefined;
}

/** What brings a page up to date: the rows that changed since the last one, and the place of the cursor's JSON. */
export interface Drawing {
  patch: RowPatch;
  isFresh: boolean;
  marked: Range[];
}

/** All that is said about a prompt, less its text. */
export interface PromptSummary {
  template?: { label: string; guessedFrom?: string; ownModel?: string; file?: string };
  /** The endpoint that the file names. Unless `asWritten`, the template got the chat as it would be sent there. */
  endpoint?: string;
  asWritten: boolean;
  /** Whether there is a llama.cpp server to ask. */
  hasServer: boolean;
  hasPrompt: boolean;
  /** With no template, this is still a rough figure for the chat. */
  count?: { total: number; isEstimate: boolean; contextLength?: number };
  /** Why there is no prompt. `syntax` keeps the last one on show. */
  problem?: PromptProblem;
  tokenizerProblem?: PromptProblem;
  /** Special tokens that the template prints and nothing supplies. */
  unsetTokens: string[];
  notes: string[];
}

export interface PromptProblem {
  kind: LoadProblem['kind'] | 'syntax' | 'template';
  message: string;
  /** The line of the template at fault. */
  line?: number;
}

export interface PromptUpdate {
  summary: PromptSummary;
  /** What was not read, for want of approval. */
  permissions: Permission[];
  /** For the job's `page`. */
  drawing?: Drawing;
}

/** A stretch of one kind of text. `ids` are those of the tokens that end with it; an estimate's is empty. */
export interface Run {
  text: string;
  kind: 'template' | 'control' | 'data' | 'added' | 'control-in-data';
  ids?: string;
}

/** Replaces `removed` rows from `at` on. A row is a line of the prompt, or one turn of a line that holds several. */
export interface RowPatch {
  at: number;
  removed: number;
  rows: Run[][];
}

export interface TokenHint {
  kind: Owner['kind'];
  /** Where the message, tool or document starts in the file. */
  offset: number;
  tokens: number;
}

/** Each function but `update` answers from the last update of the file with that `uri`. */
export interface PromptApi {
  update(job: PromptJob): Promise<PromptUpdate>;
  hints(uri: string, range: Range): TokenHint[];
  contents(uri: string): { text: string; ids: number[] | undefined } | undefined;
  /** The server's tokens count for as long as the prompt is this text. */
  useTokens(uri: string, text: string, tokens: Tokens): void;
  /** The JSON that the prompt's data at an offset came from; with a `step`, that of the next or previous data. */
  sourceAt(uri: string, offset: number, step?: -1 | 1): Span | undefined;
  /** Where the JSON at an offset of the file is in the prompt. */
  placesOf(uri: string, offset: number): { ranges: Range[]; focus: number | undefined };
  close(uri: string): void;
}

export type ToPromptTab =
  | ({ type: 'prompt'; summary: PromptSummary } & Drawing)
  /** `focus` is the offset to scroll to. */
  | { type: 'highlight'; ranges: Range[]; focus: number | undefined };

export type PromptAction =
  | 'copy-text'
  | 'copy-ids'
  | 'load'
  | 'load-own-template'
  | 'select-template'
  | 'open-template'
  | 'verify'
  | 'count-with-server';

export type FromPromptTab =
  | { type: 'reveal'; offset: number; step?: -1 | 1 }
  | { type: 'show-tokens'; on: boolean }
  | { type: 'as-written'; on: boolean }
  | { type: 'act'; action: PromptAction };
