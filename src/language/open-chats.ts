import { readChatFile, type ChatFile } from '../chat/read';
import type { Definitions } from '../profiles/types';
import type { PathScope } from '../trust/paths';
import type { Approve } from '../trust/types';

/** One version of an open document, with all that the editor knows about it and a thread cannot find out. */
export interface Snapshot {
  uri: string;
  text: string;
  /** Grows when something other than the text changes what the chat means, such as a file that it names. */
  revision?: number;
  scope: PathScope;
  /** The text of other files that have unsaved changes, by real path. */
  unsaved?: Map<string, string>;
  definitions?: Definitions;
  defaultEndpoint?: string;
}

/** What a thread can ask of the editor. */
export interface Editor {
  /** Whether the user has allowed this already. It never opens a dialog. */
  mayRead: Approve;
  /** Asks to give the chat a new revision when one of these files changes. It replaces that reader's earlier list. */
  watch(uri: string, reader: 'loader' | 'prompt', files: string[]): void;
}

/** The open documents as chats. Each version is read once, however many features ask about it. */
export class OpenChats {
  private readonly latest = new Map<string, { text: string; revision?: number; file: Promise<ChatFile> }>();

  constructor(readonly editor: Editor) {}

  load({ uri, text, revision }: Snapshot): Promise<ChatFile> {
    const known = this.latest.get(uri);
    if (known?.text === text && known.revision === revision) return known.file;
    const file = Promise.resolve(readChatFile(text));
    this.latest.set(uri, { text, revision, file });
    return file;
  }

  /** How the files that a chat names are read: unsaved changes count, and nothing is asked of the user. */
  accessOf({ scope, unsaved }: Snapshot): Pick<Snapshot, 'scope' | 'unsaved'> & { approve: Approve } {
    return { scope, unsaved, approve: (permission) => this.editor.mayRead(permission) };
  }

  close(uri: string): void {
    this.latest.delete(uri);
  }
}
