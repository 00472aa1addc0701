// The folder that a capture writes to: names for new files, and changes that never touch what the user has edited.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fingerprint } from '../common/fingerprint';
import { ok, type Result } from '../common/result';
import { readTextFile } from '../files/text-file';
import { changeFile, createFile } from '../files/write';
import { recordingPathOf } from '../recording/recording';

/** A chat file as we last wrote it. */
export interface WrittenFile {
  path: string;
  hash: string;
}

const MAX_NAME_LENGTH = 48;
const MAX_COUNTERS = 1000;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)$/;

export class CaptureFolder {
  /** The last number that each name was given, so that a thousand files of one name are not searched each time. */
  private readonly counters = new Map<string, number>();

  constructor(private readonly folder: string) {}

  /** Makes a chat file that is named after `question`. */
  async create(question: string, text: string): Promise<Result<WrittenFile>> {
    for (;;) {
      const file = this.freePath(nameFor(question));
      const created = await createFile(file, text);
      if (created.ok) return ok({ path: file, hash: fingerprint(text) });
      if (created.kind !== 'exists') return created;
    }
  }

  /** The path of a chat file that does not exist, and has no recording beside it. */
  freePath(name: string): string {
    let number = this.counters.get(name) ?? 0;
    let file: string;
    do file = path.join(this.folder, `${name}${++number > 1 ? `-${number}` : ''}.chat.json`);
    while (existsSync(file) || existsSync(recordingPathOf(file)));
    if (this.counters.size >= MAX_COUNTERS) this.counters.clear();
    this.counters.set(name, number);
    return file;
  }

  /** The file's text, unless it has been edited, moved or deleted since we wrote it. */
  async read({ path: file, hash }: WrittenFile): Promise<string | undefined> {
    const text = await readTextFile(file).catch(() => undefined);
    return text !== undefined && fingerprint(text) === hash ? text : undefined;
  }

  /** Gives `undefined`, and writes nothing, if the file is no longer as we wrote it. */
  async replace(written: WrittenFile, text: string): Promise<Result<WrittenFile | undefined>> {
    const changed = await changeFile(written.path, async () => ((await this.read(written)) ? text : undefined));
    return changed.ok
      ? ok(changed.value === undefined ? undefined : { path: written.path, hash: fingerprint(text) })
      : changed;
  }
}

/** Only letters and digits, so that no question can name another folder, a hidden file or a command's option. */
function nameFor(question: string): string {
  const words =
    question
      .slice(0, MAX_NAME_LENGTH * 4)
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  const name = [...words.join('-')].slice(0, MAX_NAME_LENGTH).join('').replace(/-$/, '') || 'chat';
  return RESERVED_ON_WINDOWS.test(name) ? `${name}-chat` : name;
}
