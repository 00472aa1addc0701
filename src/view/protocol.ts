import type { ChatSummary, EditField, ListName, Place, Rows, RunView, SettingsView, StreamDelta } from './types';

// The messages between the host and its pages. A page sends intents; only the host changes the file.

/** Every page says this once it listens, and again after a reload. */
export interface Ready {
  type: 'ready';
}

/** The rows that a page wants, as half-open ranges. */
export type Wanted = Record<ListName, [from: number, to: number][]>;

/** Only what differs from the last update is present. The parts are drawn together, so nothing shows twice. */
export interface ChatUpdate {
  type: 'update';
  /** The file's version, which an intent that changes it must quote. */
  version: number;
  summary?: ChatSummary;
  rows?: { [List in ListName]?: [row: number, view: Rows[List]][] };
  /** While the file cannot be read, the rows are those of the last version that could. */
  problem?: { line: number; column: number; message: string } | null;
  run?: RunView | null;
  stream?: StreamDelta | null;
}

export type ToChat =
  | ChatUpdate
  /** `fraction` is how far into the row. Without it, the row is only brought into sight. */
  | { type: 'scroll'; place: Place | 'top'; fraction?: number };

export type FromChat =
  | { type: 'want'; wanted: Wanted }
  | { type: 'scrolled'; place: Place | 'top'; fraction: number }
  | { type: 'reveal'; pointer: string }
  | { type: 'reveal-problem' }
  | { type: 'open-source'; key: string }
  /** `citation` is the id of the citation that led to the source. */
  | { type: 'open-origin'; key: string; citation?: string }
  | { type: 'copy'; text: string }
  | { type: 'run' | 'step' | 'stop' | 'retry' }
  | { type: 'command'; command: PageCommand };

/** The only commands that a page can start. */
export type PageCommand =
  | 'selectEndpoint'
  | 'setApiKey'
  | 'findLocalServers'
  | 'openExample'
  | 'addDocuments'
  | 'saveAsTest'
  | 'saveScratchChat';

export type TabName = 'chat' | 'request' | 'prompt';

export type ToPreview =
  | ToChat
  | { type: 'file'; uri: string }
  | { type: 'show-tab'; tab: TabName }
  | { type: 'tab'; tab: TabName; message: unknown };

export type FromPreview =
  FromChat | { type: 'tab-shown'; tab: TabName } | { type: 'tab'; tab: TabName; message: unknown };

export interface FromRequestTab {
  type: 'copy' | 'select-endpoint';
}

export interface PanelHeader {
  uri: string;
  name: string;
  isScratch: boolean;
  isPinned: boolean;
  stepMode: boolean;
  isTrusted: boolean;
  /** Whether the file can run from a recording, with no endpoint. */
  hasRecording: boolean;
  settings: SettingsView;
}

export type ToPanel =
  | ToChat
  | { type: 'header'; header: PanelHeader }
  | { type: 'focus' }
  /** The message is in that file, so its draft can go. */
  | { type: 'sent'; uri: string; text: string }
  /** Opens the form for a message or document, or closes it. */
  | { type: 'form'; form: EditForm | null }
  | { type: 'notice'; notice: PanelNotice | null };

export interface EditForm {
  pointer: string;
  fields: EditField[];
}

export interface PanelNotice {
  kind: 'info' | 'error';
  text: string;
  canUndo: boolean;
}

/** A change to one part of the file, as the page saw it. */
export type Change =
  { action: 'delete' | 'fork' | 'retry' | 'keep-as-mock' | 'edit'; pointer: string } | { action: 'edit-system-prompt' };

export type Decision =
  | { action: 'run'; arguments?: string }
  | { action: 'answer'; result: string; keepAsMock: boolean }
  | { action: 'refuse' };

export type FromPanel =
  | FromChat
  | { type: 'send'; text: string }
  | { type: 'change'; version: number; change: Change }
  /** `texts` are the new texts of the open form's fields. */
  | { type: 'save-form'; texts: string[]; resend: boolean }
  | { type: 'decide'; ordinal: number; decision: Decision }
  | { type: 'set-tool-choice'; value: SettingsView['toolChoice'] }
  | { type: 'set-citations'; value: SettingsView['citations'] }
  | { type: 'toggle-pin' | 'toggle-step-mode' | 'open-file' | 'undo' | 'replay' };
