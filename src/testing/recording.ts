import { readFile } from 'node:fs/promises';
import { printPretty } from '../json/print';
import { whyUnreadable } from '../json/text-file';
import type { JsonLike } from '../json/value';
import { splitMembers } from './members';

const VERSION = 1;

export const HOW_TO_RECORD = 'with "chatfile test --record", or with the Record profile of the Testing view';

/** One test's traffic. docs/testing.md describes the format. */
export type Take<Body = unknown> = {
  /** The clock that templates saw. */
  recorded: string;
  endpoint: string;
  /** The built-in endpoint that it behaves like, for machines that do not define it. */
  type: string;
  model?: string;
  time_ms: number;
  /** Set by hand on a take that no model made, so that a replay says so. */
  scripted?: boolean;
  exchanges: Exchange<Body>[];
  results?: RecordedResult[];
};

export type Exchange<Body = unknown> = {
  /** Of the exact request body, which is what is matched. `request` is there to be read and compared. */
  hash: string;
  request?: Body;
  /** The body, cut after each event. */
  response: string[];
};

export type RecordedResult = {
  /** The call's ordinal in the chat. */
  call: number;
  name: string;
  /** JSON text, which keeps numbers and key order exact. */
  result: string;
};

export class UnreadableRecording extends Error {}

export function recordingPathOf(chatPath: string): string {
  return `${chatPath.replace(/(\.chat)?\.json[cl]?$/i, '')}.recording.json`;
}

/** The takes of one chat file, by test name. Each stays as bytes until it is asked for. */
export class Recording {
  private isChanged = false;

  private constructor(
    readonly path: string,
    private readonly takes: Map<string, Buffer>,
  ) {}

  /** A file that is not there is an empty recording. One that cannot be read throws `UnreadableRecording`. */
  static async beside(chatPath: string): Promise<Recording> {
    const path = recordingPathOf(chatPath);
    try {
      const members = splitMembers(await readFile(path));
      const version = Number(members.get('version')?.toString());
      if (version > VERSION) throw new Error(`its format is version ${version}; update Chatfile`);
      if (version !== VERSION || !members.has('tests')) throw new Error('it is not a Chatfile recording');
      return new Recording(path, splitMembers(members.get('tests')!));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return new Recording(path, new Map());
      throw new UnreadableRecording(`Cannot read ${path}: ${whyUnreadable(error)}.`);
    }
  }

  has(name: string): boolean {
    return this.takes.has(name);
  }

  get(name: string): Take | undefined {
    const bytes = this.takes.get(name);
    try {
      const take = bytes && (JSON.parse(bytes.toString()) as Take);
      if (take && !take.exchanges.every(({ response }) => Array.isArray(response))) throw new TypeError();
      return take;
    } catch {
      throw new UnreadableRecording(`The entry "${name}" of ${this.path} is damaged. Record it again.`);
    }
  }

  set(name: string, take: Take<JsonLike>): void {
    this.takes.set(name, Buffer.from(` ${printPretty(take, { margin: '    ' })}`));
    this.isChanged = true;
  }

  /** Writes the takes of these tests, in this order, so that a diff shows only what changed. Others are dropped. */
  async save(names: readonly string[]): Promise<boolean> {
    if (!this.isChanged) return false;
    const { default: writeFileAtomic } = await import('write-file-atomic');
    const entries = names
      .filter((name) => this.has(name))
      .flatMap((name, i) => {
        return [Buffer.from(`${i > 0 ? ',' : ''}\n    ${JSON.stringify(name)}:`), trimEnd(this.takes.get(name)!)];
      });
    this.isChanged = false;
    const [head, tail] = [`{\n  "version": ${VERSION},\n  "tests": {`, '\n  }\n}\n'];
    await writeFileAtomic(this.path, Buffer.concat([Buffer.from(head), ...entries, Buffer.from(tail)]));
    return true;
  }
}

function trimEnd(take: Buffer): Buffer {
  return take.subarray(0, take.lastIndexOf('}') + 1);
}
