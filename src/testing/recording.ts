import { printPretty } from '../json/print';
import { readBytes, whyUnreadable } from '../files/text-file';
import type { JsonLike } from '../json/value';
import { splitMembers } from './members';

const VERSION = 1;
const MAX_MEGABYTES = 1000;

export const HOW_TO_RECORD = 'with "chatfile test --record", or with the Record profile of the Testing view';

/** One test's traffic. docs/testing.md describes the format. */
export type Take<Body = unknown> = {
  /** The local time that templates saw. It names no zone, so that they print the same in any other. */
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
  /** The judge's traffic, which may be with another endpoint. */
  judge?: Take<Body>;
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
  crashed?: boolean;
};

export class UnreadableRecording extends Error {}

export function recordingPathOf(chatPath: string): string {
  return `${chatPath.replace(/(\.chat)?\.json[cl]?$/i, '')}.recording.json`;
}

/** The takes of one chat file, by test name. Each stays as bytes until it is asked for. */
export class Recording {
  /** The names of the takes that are not yet saved. */
  private readonly fresh = new Set<string>();

  private constructor(
    readonly path: string,
    private readonly takes: Map<string, Buffer>,
  ) {}

  /** A file that is not there is an empty recording. One that cannot be read throws `UnreadableRecording`. */
  static async beside(chatPath: string): Promise<Recording> {
    const path = recordingPathOf(chatPath);
    try {
      return new Recording(path, await readTakes(path));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return new Recording(path, new Map());
      throw new UnreadableRecording(
        `Cannot read ${path}: ${whyUnreadable(error)}. To record it anew, delete it first.`,
      );
    }
  }

  has(name: string): boolean {
    return this.takes.has(name);
  }

  get(name: string): Take | undefined {
    const bytes = this.takes.get(name);
    try {
      const take = bytes && (JSON.parse(bytes.toString()) as Take);
      if (take !== undefined && !isWhole(take)) throw new TypeError();
      return take;
    } catch {
      throw new UnreadableRecording(`The entry "${name}" of ${this.path} is damaged. Record it again.`);
    }
  }

  set(name: string, take: Take<JsonLike>): void {
    this.takes.set(name, Buffer.from(` ${printPretty(take, { margin: '    ' })}`));
    this.fresh.add(name);
  }

  /** Writes the takes of these tests, in this order, so that a diff shows only what changed. Others are dropped. */
  async save(names: readonly string[]): Promise<boolean> {
    if (this.fresh.size === 0) return false;
    const { changeFile } = await import('../files/write');
    let written: string[] = [];
    const saved = await changeFile(this.path, async () => {
      // Another shard or filter may have recorded other tests in the meantime.
      const others = await readTakes(this.path).catch(() => []);
      for (const [name, take] of others) if (!this.fresh.has(name)) this.takes.set(name, take);
      written = [...this.fresh];
      return this.bytesOf(names);
    });
    if (!saved.ok) throw new Error(saved.reason);
    for (const name of written) this.fresh.delete(name);
    return true;
  }

  private bytesOf(names: readonly string[]): Buffer {
    const entries = names
      .filter((name) => this.has(name))
      .flatMap((name, i) => {
        return [Buffer.from(`${i > 0 ? ',' : ''}\n    ${JSON.stringify(name)}:`), trimEnd(this.takes.get(name)!)];
      });
    const [head, tail] = [`{\n  "version": ${VERSION},\n  "tests": {`, '\n  }\n}\n'];
    return Buffer.concat([Buffer.from(head), ...entries, Buffer.from(tail)]);
  }
}

async function readTakes(path: string): Promise<Map<string, Buffer>> {
  const members = splitMembers(await readBytes(path, MAX_MEGABYTES));
  const version = Number(members.get('version')?.toString());
  if (version > VERSION) throw new Error(`its format is version ${version}; update Chatfile`);
  if (version !== VERSION || !members.has('tests')) throw new Error('it is not a Chatfile recording');
  return splitMembers(members.get('tests')!);
}

/** May throw instead of saying no. */
function isWhole({ recorded, endpoint, type, model = '', time_ms, exchanges, results = [] }: Take): boolean {
  const texts = [recorded, endpoint, type, model, ...results.map(({ result }) => result)];
  return (
    texts.every((text) => typeof text === 'string') &&
    Number.isFinite(Date.parse(recorded) + time_ms) &&
    exchanges.every(({ response }) => response.every((event) => typeof event === 'string'))
  );
}

function trimEnd(take: Buffer): Buffer {
  return take.subarray(0, take.lastIndexOf('}') + 1);
}
