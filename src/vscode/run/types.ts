import type * as vscode from 'vscode';
import type { Passage } from '../../chat/types';
import type { Json } from '../../json/value';
import type { CallDecision, CallQuestion, RunEvent, RunOptions, RunOutcome } from '../../run/types';
import type { ChatEdit } from '../edit';

export interface StartOptions extends Pick<RunOptions, 'step' | 'review'> {
  /** An edit that opens the turn, such as the user's new message. One Undo takes it back along with the reply. */
  opening?: ChatEdit;
  /** The last messages, as written, which the model is not shown. They go only when its reply takes their place. */
  replacing?: Json[];
  /** Replace the answer that the chat ends on, if any. Calls that have results are not repeated. */
  retry?: boolean;
  /** The caller shows the outcome itself, so no notification does. */
  quiet?: boolean;
  /** The caller shows `RunState.question` in a page, and this tells it of each one. Without it, a dialog asks. */
  onQuestion?: (state: RunState) => void;
  /** Take the model's side from the file's recording. */
  replay?: boolean;
}

/** A reply as far as it has come. It is shown, and never written. */
export interface PartialReply extends Record<Passage['kind'], string> {
  calls: { name: string; arguments: string }[];
}

/** The present or last run of a file. It is changed in place. */
export interface RunState {
  /** Follows the file when it is renamed. */
  uri: vscode.Uri;
  running: boolean;
  /** Cleared once the reply is in the file. It stays after Stop or a failure, until the next run. */
  partial?: PartialReply;
  /** By the call's ordinal. `ms` is missing while the call runs. */
  calls: Map<number, { ms?: number }>;
  /** What was left out or repaired, and whether this is a replay, a sentence each. */
  notes: string[];
  /** Why nothing seems to happen: a retry is due, or the text is not valid JSON just now. */
  waiting?: string;
  /** What a retry has yet to replace. It stays after Stop or a failure, so that the next Run carries the retry on. */
  replacing?: { messages: Json[]; turnsKept: number };
  /** The call that waits for the user. It belongs to the run, so it stays open while the panel shows another file. */
  question?: CallQuestion & { id: string; answer: (decision: CallDecision) => void };
  outcome?: RunOutcome;
  /** How many messages the file had when the run ended. Pages drop a failure or partial text once that changes. */
  messagesAtEnd?: number;
  /** The chat's stamp when the run ended, which changes with the file, its shared files, and the endpoints and keys. */
  stampAtEnd?: number;
}

/** `event` is missing when the state changed for a reason of the editor's. A `change` is already in the document. */
export interface RunUpdate {
  state: RunState;
  event?: RunEvent;
}

/** A run in progress, as the code that carries it out sees it. */
export interface ActiveRun {
  state: RunState;
  signal: AbortSignal;
  /** Tells listeners that `state` has changed. */
  announce: (event?: RunEvent) => void;
}

/** What runs a file's calls. It is asked for at the start of each run, and `dispose` is called at the end. */
export type ToolProvider = (
  document: vscode.TextDocument,
) => Promise<Pick<RunOptions, 'handlers' | 'approve'> & { dispose?: () => unknown }>;
