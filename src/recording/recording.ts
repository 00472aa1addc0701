import { setImmediate as nextTurn } from 'node:timers/promises';
import { ok, problem, type Result } from '../common/result';
import { decodeText, readBytes, whyUnreadable } from '../files/text-file';
import { printSpaced } from '../json/print';
import { object, printTake, splitAtTakes } from './layout';
import { referencesIn, SharedValues, type Packed } from './shared-values';
import { answersIn, packTake, unpackTake, type StoredTake, type Take } from './take';
import { Verdicts, type StoredVerdict } from './verdicts';
import { migrateTake, type TakeOfVersion1 } from './version-1';

const VERSION = 2;
const MAX_MEGABYTES = 1000;
const LONGEST_TURN_MS = 20;

export const HOW_TO_RECORD = 'with "chatfile test --record", or with Record Tests in the editor';

interface StoredFile {
  version: number;
  /** Each take's JSON text. */
  takes: Map<string, Buffer>;
  verdicts?: Record<string, StoredVerdict>;
  shared?: Record<string, Packed>;
}

/** A take as the file has it, which may be damaged. */
interface Entry {
  version: number;
  /** As bytes, thousands of takes need a fraction of the memory that they would as objects. */
  json: Buffer;
  /** The shared values that it needs. Once they are known, `json` also has the layout in which it is saved. */
  references?: string[];
}

export function recordingPathOf(chatPath: string): string {
  return `${chatPath.replace(/(\.chat)?\.json[cl]?$/i, '')}.recording.json`;
}

/** The takes of one chat file, by test name. */
export class Recording {
  readonly shared = new SharedValues();
  /** Verdicts on the chat file itself, such as on its claims. Those of a test are in its take. */
  readonly verdicts = new Verdicts();
  private takes = new Map<string, Entry>();
  /** The changes that are not yet saved. `undefined` removes a take. */
  private readonly unsaved = new Map<string, Entry | undefined>();
  /** The verdicts as the file had them, to tell ours from those that another process has added since. */
  private savedVerdicts = new Map<string, StoredVerdict>();
  /** The file's version when we last wrote it. While it has that version, it need not be read again. */
  private written: string | undefined;

  /** An empty one. Saving it adds to what the file holds by then. */
  constructor(readonly path: string) {}

  static beside(chatPath: string): Promise<Result<Recording>> {
    return Recording.open(recordingPathOf(chatPath));
  }

  /** A file that is not there is an empty recording. */
  static async open(path: string): Promise<Result<Recording>> {
    const recording = new Recording(path);
    const read = await recording.read();
    return read.ok ? ok(recording) : read;
  }

  get names(): string[] {
    return [...this.takes.keys()];
  }

  has(name: string): boolean {
    return this.takes.has(name);
  }

  get(name: string): Result<Take | undefined> {
    const entry = this.takes.get(name);
    try {
      if (entry?.version === 1) return ok(migrateTake(JSON.parse(entry.json.toString()) as TakeOfVersion1));
      return ok(entry && unpackTake(JSON.parse(entry.json.toString()) as StoredTake, this.shared));
    } catch {
      return problem('damaged', `The entry "${name}" of ${this.path} is damaged. Record it again.`);
    }
  }

  /** The verdicts on claims, by `keyOfClaim`: those that the tests got, and over them those on the chat file itself. */
  claimVerdicts(): Map<string, StoredVerdict> {
    // Most takes have none, and are not worth reading.
    const names = this.names.filter((name) => this.takes.get(name)!.json.includes('"claim"'));
    const ofTests = names.flatMap((name) => {
      const take = this.get(name);
      return [...((take.ok && take.value?.verdicts?.entries.values()) || [])];
    });
    const onClaims = ofTests.flatMap((verdict) => (verdict.claim ? [[verdict.claim, verdict] as const] : []));
    return new Map([...onClaims, ...this.verdicts.entries]);
  }

  /** `undefined` removes the take. */
  set(name: string, take: Take | undefined): void {
    const entry = take && this.entryOf(packTake(take, this.shared));
    this.unsaved.set(name, entry);
    this.apply(name, entry);
  }

  /**
   * Writes our changes over what the file holds now, since another shard may have recorded other tests meanwhile. Gives
   * whether there was anything to write. With `names`, the takes get that order, and those of other tests are dropped.
   */
  async save(names?: readonly string[]): Promise<Result<boolean>> {
    if (this.unsaved.size === 0 && this.changedVerdicts().length === 0) return ok(false);
    const { changeFile } = await import('../files/write');
    let unreadable: Result<never> | undefined;
    let [takes, verdicts] = [new Map(this.unsaved), this.savedVerdicts];
    const saved = await changeFile(this.path, async ({ version }) => {
      const read = version === undefined || version === this.written ? undefined : await this.read();
      if (read && !read.ok) return void (unreadable = read);
      await this.layOutTakes(names);
      [takes, verdicts] = [new Map(this.unsaved), new Map(this.verdicts.entries)];
      return this.print(names);
    });
    if (!saved.ok) return saved;
    if (unreadable) return unreadable;
    this.written = saved.value;
    this.savedVerdicts = verdicts;
    for (const [name, entry] of takes) if (this.unsaved.get(name) === entry) this.unsaved.delete(name);
    return ok(true);
  }

  private apply(name: string, entry: Entry | undefined): void {
    if (entry) this.takes.set(name, entry);
    else this.takes.delete(name);
  }

  private changedVerdicts(): string[] {
    const { entries } = this.verdicts;
    return [...entries.keys(), ...this.savedVerdicts.keys()].filter(
      (key) => entries.get(key) !== this.savedVerdicts.get(key),
    );
  }

  /** Takes in what the file holds, and keeps the unsaved changes on top of it. */
  private async read(): Promise<Result<void>> {
    let file: StoredFile;
    try {
      file = parseFile(await readBytes(this.path, MAX_MEGABYTES));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return ok(undefined);
      const reason = error instanceof SyntaxError ? 'it is not a whole JSON object' : whyUnreadable(error);
      return problem('unreadable', `Cannot read ${this.path}: ${reason}. To record it anew, delete it first.`);
    }
    const { version, takes, verdicts, shared } = file;
    for (const [reference, value] of Object.entries(shared ?? {})) this.shared.adopt(reference, value);
    this.takes = new Map([...takes].map(([name, json]) => [name, { version, json }]));
    for (const [name, entry] of this.unsaved) this.apply(name, entry);

    const ours = new Set(this.changedVerdicts());
    this.savedVerdicts = new Map(Object.entries(verdicts ?? {}));
    for (const [key, verdict] of this.savedVerdicts) if (!ours.has(key)) this.verdicts.entries.set(key, verdict);
    return ok(undefined);
  }

  /** This is most of the work of a first save. It yields now and then, since it runs on the editor's extension host. */
  private async layOutTakes(names: readonly string[] = this.names): Promise<void> {
    let turnBegan = performance.now();
    for (const name of names) {
      if (this.has(name)) this.readyToSave(name);
      if (performance.now() - turnBegan < LONGEST_TURN_MS) continue;
      await nextTurn();
      turnBegan = performance.now();
    }
  }

  private print(names: readonly string[] = this.names): string {
    const wanted = new Set(names);
    const captured = this.names.filter((name) => !wanted.has(name) && this.isCaptured(name));
    const tests = new Map<string, string>();
    // Only the values that are still in use are written, in the order in which they are first used.
    const shared = new Map<string, string>();
    for (const name of [...wanted, ...captured]) {
      if (!this.has(name)) continue;
      const { json, references } = this.readyToSave(name);
      tests.set(name, json.toString());
      for (const reference of references) {
        if (!shared.has(reference)) shared.set(reference, JSON.stringify(this.shared.values.get(reference)));
      }
    }
    const verdicts = new Map([...this.verdicts.entries].map(([key, verdict]) => [key, printSpaced(verdict)]));
    const members = {
      version: String(VERSION),
      tests: object(1, tests),
      verdicts: verdicts.size > 0 ? object(1, verdicts) : undefined,
      shared: object(1, shared),
    };
    return `${object(0, members)}\n`;
  }

  private isCaptured(name: string): boolean {
    const take = this.get(name);
    return take.ok && take.value?.captured === true;
  }

  private readyToSave(name: string): Required<Entry> {
    const entry = this.takes.get(name)!;
    if (entry.references) return entry as Required<Entry>;
    const take = this.get(name);
    // A damaged take is written back as it was, so that saving another test's take loses nothing.
    if (!take.ok)
      return { ...entry, references: this.shared.reachableFrom(referencesIn(entry.json.toString()), new Map()) };
    const stored =
      entry.version === VERSION
        ? (JSON.parse(entry.json.toString()) as StoredTake)
        : packTake(take.value!, this.shared);
    return Object.assign(entry, this.entryOf(stored));
  }

  private entryOf(stored: StoredTake): Required<Entry> {
    const json = printTake(stored);
    const references = this.shared.reachableFrom(referencesIn(json), answersIn(stored));
    return { version: VERSION, json: Buffer.from(json), references };
  }
}

function parseFile(bytes: Buffer): StoredFile {
  const split = splitAtTakes(bytes);
  const file = Object(JSON.parse(split?.rest ?? decodeText(bytes).trimStart())) as StoredFile & { tests: unknown };
  const { version, tests } = file;
  if (version > VERSION) throw new Error(`its format is version ${version}; update Chatfile`);
  if (![1, VERSION].includes(version) || typeof tests !== 'object' || tests === null)
    throw new Error('it is not a Chatfile recording');
  const takes = Object.entries(tests).map(([name, take]) => [name, Buffer.from(JSON.stringify(take))] as const);
  return { ...file, takes: split?.takes ?? new Map(takes) };
}
