import type { Recording } from '../recording/recording';
import type { Take } from '../recording/take';

/**
 * The steps that unfinished tests have made so far. They are kept in the recording beside the test's own take, so that
 * after a crash, Ctrl-C or a broken connection a later run need not pay for them again. No replay uses them.
 */
export class UnfinishedTakes {
  /** Putting a take together costs time, so that waits until the recording is saved. */
  private readonly unsaved = new Map<string, () => Take>();
  private readonly resumed = new Set<string>();

  constructor(private readonly testNames: ReadonlySet<string>) {}

  /** The name of the test's unfinished take in the recording. No test has it. */
  keyOf(name: string): string {
    const key = `${name} (unfinished)`;
    return this.testNames.has(key) ? `${key}\n` : key;
  }

  note(name: string, soFar: () => Take): void {
    this.unsaved.set(name, soFar);
  }

  /** Gives it only once, since the repeats of a test must not share their replies. */
  resume(name: string, recording: Recording): Take | undefined {
    if (this.resumed.has(name)) return undefined;
    this.resumed.add(name);
    const take = recording.get(this.keyOf(name));
    return take.ok ? take.value : undefined;
  }

  drop(name: string, recording: Recording): void {
    this.unsaved.delete(name);
    if (recording.has(this.keyOf(name))) recording.set(this.keyOf(name), undefined);
  }

  addTo(recording: Recording): void {
    for (const [name, soFar] of this.unsaved) recording.set(this.keyOf(name), soFar());
    this.unsaved.clear();
  }
}
