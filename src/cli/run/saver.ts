import { realpath } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  citesChangedDocuments,
  countInherited,
  marksStart,
  shiftOfConversation,
  stepsForChanges,
  whyNotWritable,
  type ChatChange,
} from '../../chat/change';
import { afterSteps } from '../../chat/edit';
import { joinedFile } from '../../chat/joined';
import type { LoadedChat } from '../../chat/loaded';
import { readChatFile } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { whyUnusable } from '../../chat/usable';
import { ok, problem, type Result } from '../../common/result';
import { lockFile } from '../../files/lock';
import { readTextFile, whyUnreadable } from '../../files/text-file';
import { changeFile, type Content, type Draft } from '../../files/write';
import { readSharedFile } from '../../load/loader';
import { SideFile, sideFileText } from '../../run/side-file';
import type { RunEvent } from '../../run/types';
import type { Approve } from '../../trust/types';
import { orUsageError, UsageError } from '../exit';
import { loadChat, resolveChat, shownPath } from '../input';
import { GrowingText } from './growing-text';

/** An editor that saves as the user types leaves the file broken for a moment. */
const PATIENCE_MS = 5000;
const POLL_MS = 100;
/**
 * Changes are gathered for a moment, so that one write saves several. On a slow disk, the wait is a multiple of the
 * last write's time.
 */
const GATHER = { leastMs: 50, mostMs: 5000, timesLastWrite: 8 };

/**
 * Saves a run's steps into its file as that is on disk just then, so that what the user saved meanwhile stays. All
 * steps so far are on disk before a request is sent or a real call starts.
 */
export class FileSaver {
  /** The changes that are not in the file yet, and the chat that the first of them was worked out on. */
  private unsaved: { basis: Chat; changes: ChatChange[] } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private gatherMs = GATHER.leastMs;
  private saving: Promise<void> = Promise.resolve();
  /** Once the file has refused a step, this says why, and all further work goes into the side file. */
  private refusal: string | undefined;
  private whereKept = 'The next call was not started.';
  private readonly history: ChatChange[] = [];
  /** The run's conversation, as it was last read or written. */
  private saved: GrowingText;
  /** The file as it was last read, with the files that it names. */
  private lastRead: LoadedChat;
  private readonly sideFile: SideFile;

  private constructor(
    private readonly path: string,
    private readonly approve: Approve,
    private readonly opened: LoadedChat,
    private version: string | undefined,
  ) {
    this.saved = growingTextOf(opened, 0);
    this.lastRead = opened;
    this.sideFile = new SideFile(path);
  }

  /** Refuses before anything is paid for. The file is read only once no other run has it. */
  static async open(path: string, approve: Approve): Promise<{ saver: FileSaver; chat: Chat }> {
    const lock = await realpath(path)
      .then((real) => lockFile(real, 'run'))
      .catch((error: unknown) => problem('unwritable', whyUnreadable(error)));
    // The lock is released when the process ends.
    if (!lock.ok) throw new UsageError(`Cannot write ${path}: ${lock.message}.`);
    let opened!: { saver: FileSaver; chat: Chat };
    const read = async ({ version }: Draft): Promise<undefined> => {
      const loaded = await loadChat(path, approve);
      const refusal = whyNotWritable(joinedFile(loaded));
      if (refusal) throw new UsageError(`Cannot write ${path}. ${refusal}`);
      opened = { saver: new FileSaver(path, approve, loaded, version), chat: loaded.chat };
    };
    orUsageError(await changeFile(path, read));
    return opened;
  }

  /** Gives false if the run must stop here. Calls that are under way when the file refuses a step may finish first. */
  async hear(event: RunEvent): Promise<boolean> {
    if (event.type === 'change') {
      (this.unsaved ??= { basis: event.basis, changes: [] }).changes.push(event.change);
      this.timer ??= setTimeout(() => void this.flush(), this.gatherMs);
    }
    const mustBeOnDisk = event.type === 'request' || (event.type === 'change' && marksStart(event.change));
    if (!mustBeOnDisk) return event.type !== 'call-started' || this.refusal === undefined;
    await this.flush();
    return this.refusal === undefined;
  }

  /** Saves what is left. A problem says why the file did not take everything, and where the work is instead. */
  async finish(): Promise<Result<void>> {
    await this.flush();
    return this.refusal ? problem('unsaved', `${this.refusal} ${this.whereKept}`) : ok(undefined);
  }

  /** With what the user has saved meanwhile. `undefined` if a step has taken it past a limit of the reader. */
  get chat(): Chat | undefined {
    const { own, chat } = this.lastRead.withTexts(new Map([[this.lastRead.path, this.saved.text]]));
    return own.json.problems.length === 0 ? chat : undefined;
  }

  private flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return (this.saving = this.saving.then(() => this.saveUnsaved()));
  }

  private async saveUnsaved(): Promise<void> {
    if (!this.unsaved) return;
    const { basis, changes } = this.unsaved;
    this.unsaved = undefined;
    const start = performance.now();
    this.refusal ??= await this.saveIntoFile(basis, changes);
    const wanted = (performance.now() - start) * GATHER.timesLastWrite;
    this.gatherMs = Math.min(Math.max(wanted, GATHER.leastMs), GATHER.mostMs);
    // If its "started" mark could not be saved, the call does not start.
    const done = this.refusal ? changes.filter((change) => !marksStart(change)) : changes;
    for (const change of done) this.history.push(change);
    if (this.refusal && done.length > 0) await this.saveBeside();
  }

  /** Gives the reason if the file does not take the changes. */
  private async saveIntoFile(basis: Chat, changes: ChatChange[]): Promise<string | undefined> {
    let changed = this.saved;
    let refusal: string | undefined;
    const change = async ({ version, encode }: Draft): Promise<Content | undefined> => {
      const isKnown =
        version === this.version &&
        !citesChangedDocuments(this.lastRead.chat, basis, changes) &&
        (await areSharedFilesUnchanged(this.lastRead));
      const current = isKnown ? ok(this.saved) : await this.readAgain(basis, changes);
      if (current.ok) {
        const firstChanged = changes.reduce((least, { index }) => Math.min(least, index), Infinity);
        changed = current.value.settleBefore(firstChanged, encode).with(changes);
      }
      refusal = current.ok ? changed.whyUnreadable() : current.message;
      return refusal ? undefined : changed.content;
    };
    const written = await changeFile(this.path, change);
    if (!written.ok) return written.message;
    if (refusal) return `Cannot write ${this.path}: ${refusal}.`;
    [this.saved, this.version] = [changed, written.value];
    return undefined;
  }

  private async readAgain(basis: Chat, changes: ChatChange[]): Promise<Result<GrowingText>> {
    for (let waited = 0; ; waited += POLL_MS) {
      let text: string;
      try {
        text = await readTextFile(this.path);
      } catch (error) {
        return problem('unreadable', whyUnreadable(error));
      }
      const loaded = await resolveChat(this.path, text, this.approve);
      const fault = whyUnusable(loaded);
      if (!fault) {
        const shift = shiftOfConversation(loaded.chat, basis, changes);
        if (shift !== undefined) return ok(growingTextOf((this.lastRead = loaded), shift));
        return problem(
          'changed',
          'its conversation was changed during the run, so the last step does not belong there',
        );
      }
      const which = fault.file === loaded.path ? 'it' : shownPath(fault.file, this.path);
      if (waited >= PATIENCE_MS)
        return problem('broken', `${which} was changed, and is now broken at line ${fault.line}`);
      await sleep(POLL_MS);
    }
  }

  /** The side file is the file as the run found it, since that has the prompt and documents that the model saw. */
  private async saveBeside(): Promise<void> {
    const text = sideFileText(afterSteps(joinedFile(this.opened), stepsForChanges(this.history)));
    this.saved = new GrowingText(readChatFile(text));
    this.lastRead = this.opened;
    const kept = await this.sideFile.keep(this.saved.text);
    this.whereKept = kept.ok
      ? `The chat as it stands is in ${kept.value}.`
      : `The chat as it stands is:\n${this.saved.text}`;
  }
}

/** The question, or a document that the answer cites, may be written in one of them. */
async function areSharedFilesUnchanged({ sources }: LoadedChat): Promise<boolean> {
  for (const { path, json } of sources.slice(1)) {
    if ((await readSharedFile(path).catch(() => undefined)) !== json.text) return false;
  }
  return true;
}

/** The run counts the messages of the whole chat, and the text holds only the file's own. */
function growingTextOf(loaded: LoadedChat, shift: number): GrowingText {
  return new GrowingText(loaded.own, shift - countInherited(joinedFile(loaded)));
}
