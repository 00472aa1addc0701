import type { ChatSummary, CheckView, ListName, Place, Rows, RunView, SettingsView, StreamDelta } from './types';

// The messages between the host and its pages. A page sends intents; only the host changes the file.

/** Every page says this once it listens, and again after a reload. */
export interface Ready {
  type: 'ready';
}

/** The rows that a page wants, as half-open ranges. */
export type Wanted = Record<ListName, [from: number, to: number][]>;

export interface FileProblem {
  /** The path of the shared file that it lies in, if not in the chat's own. */
  file?: string;
  line: number;
  column: number;
  message: string;
}

export interface FileUpdate {
  summary?: ChatSummary;
  rows?: { [List in ListName]?: [row: number, view: Rows[List]][] };
  /** While the file cannot be read, the rows are those of the last version that could. */
  problem?: FileProblem | null;
  /** The page's open forms, as they stand in this version. */
  forms?: EditForm[];
}

export interface RunUpdate {
  run?: RunView | null;
  stream?: StreamDelta | null;
}

/** Only what differs from the last update is present. The parts are drawn together, so nothing shows twice. */
export interface ChatUpdate extends FileUpdate, RunUpdate {
  type: 'update';
  /** The version of the chat with its shared files, which an intent that changes it must quote. */
  version: number;
  check?: CheckView | null;
}

export type ToChat =
  | ChatUpdate
  /** `fraction` is how far into the row. Without it, the row is only brought into sight. */
  | { type: 'scroll'; place: Place | 'top'; fraction?: number };

interface RunIntent {
  type: 'run' | 'step' | 'stop';
}

export type FromChat =
  | { type: 'want'; wanted: Wanted }
  | { type: 'scrolled'; place: Place | 'top'; fraction: number }
  | { type: 'reveal'; pointer: string }
  | { type: 'reveal-problem' }
  /** `claim` is the id of the claim that led to the source. */
  | { type: 'open-source' | 'open-origin'; key: string; claim?: string }
  | { type: 'answer-command'; command: AnswerCommand; pointer: string }
  | { type: 'stop-check' }
  | { type: 'copy'; text: string }
  | RunIntent
  | { type: 'command'; command: PageCommand };

export type AnswerCommand = 'judgeAnswer' | 'addCitations' | 'checkRetrieval';

/** The only other commands that a page can start. */
export type PageCommand =
  | 'selectEndpoint'
  | 'setApiKey'
  | 'findLocalServers'
  | 'useEmbeddedModel'
  | 'openExample'
  | 'addDocuments'
  | 'saveAsTest';

export type TabName = 'chat' | 'request' | 'prompt';

export type ToPreview =
  | ToChat
  | { type: 'file'; uri: string }
  | { type: 'show-tab'; tab: TabName }
  | { type: 'tab'; tab: TabName; message: unknown };

export type FromPreview =
  FromChat | { type: 'retry' } | { type: 'tab-shown'; tab: TabName } | { type: 'tab'; tab: TabName; message: unknown };

export interface FromRequestTab {
  type: 'copy' | 'select-endpoint' | 'refresh';
}

export interface PanelHeader {
  name: string;
  isScratch: boolean;
  isPinned: boolean;
  stepMode: boolean;
  isTrusted: boolean;
  /** The file's settings, with the endpoint and model that it falls back to. */
  settings: SettingsView;
}

export type ToPanel =
  | ToChat
  /** Another chat starts from nothing. Intents about it carry this `id`. */
  | { type: 'show'; id: number; uri: string }
  | { type: 'header'; header: PanelHeader }
  /** A file or a folder has another address, so what was typed for its chats goes there. */
  | { type: 'moved'; from: string; to: string }
  | { type: 'focus' }
  /** The message is in that file, so its draft can go. */
  | { type: 'sent'; uri: string; text: string }
  | { type: 'open-form'; form: EditForm }
  /** What was typed in the form or the call's card with this id has been used, so it can go. */
  | { type: 'taken'; id: string }
  /** It has not, and stays open with the reason. */
  | { type: 'rejected'; id: string; reason: string }
  | { type: 'notice'; notice: PanelNotice | null };

export interface EditForm {
  id: string;
  /** Null while its message or document is not in the file. */
  pointer: string | null;
  /** With their texts as they were when the form opened. */
  fields: { label: string; text: string }[];
  /** The file has other texts by now. */
  hasChanged: boolean;
  /** Where it was last seen: at `index` in a list whose items had these keys. A new system prompt has no place yet. */
  anchor: { list: 'messages' | 'documents'; index: number; keys: string[] } | undefined;
}

export interface PanelNotice {
  kind: 'info' | 'error';
  text: string;
  canUndo: boolean;
}

/** To edit the empty pointer is to add a system prompt. */
export interface Change {
  action: 'edit' | 'delete' | 'fork' | 'retry' | 'keep-as-mock';
  pointer: string;
}

/** `arguments` is present only if the user changed them. */
export type Decision =
  { action: 'run'; arguments?: string } | { action: 'answer'; result: string } | { action: 'refuse' };

export interface SaveForm {
  type: 'save-form';
  form: EditForm;
  /** The new texts of its fields. */
  texts: string[];
  resend: boolean;
}

export type ConversationIntent =
  | RunIntent
  | { type: 'send'; text: string }
  | { type: 'change'; version: number; change: Change }
  | SaveForm
  /** `question` is the id of the question that is being answered. */
  | { type: 'decide'; question: string; decision: Decision }
  | { type: 'set-tool-choice'; value: SettingsView['toolChoice'] }
  | { type: 'set-citations'; value: SettingsView['citations'] }
  | { type: 'undo' | 'dismiss' };

export type FromPanel =
  | FromChat
  | ConversationIntent
  | { type: 'follow-forms'; forms: EditForm[] }
  | { type: 'toggle-pin' | 'toggle-step-mode' | 'open-file' };
