import { access, constants, realpath, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { editsForChange, marksStart, type ChatChange } from '../../chat/change';
import { readChatFile, type ChatFile } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { whyNotAChat } from '../../chat/usable';
import { applyEdits } from '../../json/edit';
import { MAX_MEGABYTES, readTextFile, tooLarge, whyUnreadable } from '../../files/text-file';
import { lockFile } from '../../files/lock';
import { replaceFile } from '../../files/write';
import { UsageError } from '../exit';
import { loadChatFile } from '../input';

// An editor that saves as the user types leaves the file broken for a moment.
const PATIENCE_MS = 5000;
const POLL_MS = 100;

/** Writes each change into the file as it is on disk just then, so that what the user saved meanwhile stays. */
export class FileSaver {
  private constructor(
    private readonly path: string,
    /** The file as it was last read or written. */
    public file: ChatFile,
  ) {}

  /** Refuses before anything is paid for. The file is read only once no other run has it. */
  static async open(file: string): Promise<FileSaver> {
    try {
      const real = await realpath(file);
      await access(real, constants.W_OK);
      const lock = await lockFile(real, 'run');
      if (!lock.ok) throw new Error(lock.message);
    } catch (error) {
      throw new UsageError(`Cannot write ${file}: ${whyUnreadable(error)}.`);
    }
    return new FileSaver(file, await loadChatFile(file));
  }

  /** If the file cannot take the change, the chat goes into a new file beside it, and this says so. */
  async save(basis: Chat, change: ChatChange): Promise<string | undefined> {
    const changed = (file: ChatFile): ChatFile =>
      readChatFile(applyEdits(file.json.text, editsForChange(file, basis, change)));
    let current = this.file;
    try {
      current = await this.readWhole();
      if (marksStart(change) && editsForChange(current, basis, change).length === 0) {
        this.file = current;
        return `A call was not started, because it has been removed from ${this.path}, or started by another run.`;
      }
      this.file = changed(current);
      assertReadable(this.file);
      const saved = await replaceFile(this.path, this.file.json.text);
      if (!saved.ok) throw new Error(saved.message.slice(`Cannot write ${this.path}: `.length));
      return undefined;
    } catch (error) {
      const unsaved = changed(current);
      this.file = unsaved.json.problems.length > 0 ? current : unsaved;
      const rescue = this.path.replace(/(\.chat)?(\.json)?$/, `.unsaved-${Date.now()}.chat.json`);
      const place = await writeFile(rescue, unsaved.json.text, { flag: 'wx' }).then(
        () => `The chat as it stands is in ${rescue}.`,
        () => `The chat as it stands is:\n${unsaved.json.text}`,
      );
      return `Cannot write ${this.path}: ${whyUnreadable(error).replace(/\.$/, '')}. ${place}`;
    }
  }

  private async readWhole(): Promise<ChatFile> {
    for (let waited = 0; ; waited += POLL_MS) {
      const text = await readTextFile(this.path);
      const file = text === this.file.json.text ? this.file : readChatFile(text);
      const problem = whyNotAChat(file);
      if (!problem) return file;
      if (waited >= PATIENCE_MS) throw new Error(`it was changed, and is now broken at line ${problem.line}`);
      await sleep(POLL_MS);
    }
  }
}

/** A reply or a result that is within its own limits may still take the file past one. */
function assertReadable({ json: { text, problems } }: ChatFile): void {
  if (problems[0]) throw new Error(`it could not be read again. ${problems[0].message}`);
  if (Buffer.byteLength(text) > MAX_MEGABYTES * 2 ** 20) throw tooLarge('the chat', MAX_MEGABYTES);
}
