import { ok, type Result } from '../common/result';
import type { TestFile } from './test-file';

/** Each save writes the whole recording, so the next one waits this many times as long as the last one took. */
const REST = 9;

/** Saves a file's recording while its tests go on, so that a crash loses only the last moments of paid work. */
export class Saver {
  private saving = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private restUntil = 0;
  private path: string | undefined;

  constructor(private readonly file: TestFile) {}

  saveSoon(): void {
    this.timer ??= setTimeout(
      () => {
        // If this fails, the last save tries again and reports it.
        this.saving = this.saving.then(async () => {
          this.timer = undefined;
          await this.save();
        });
      },
      Math.max(0, this.restUntil - performance.now()),
    );
  }

  /** Saves what is left. Gives the recording's path if anything was written to it. */
  async finish(): Promise<Result<string | undefined>> {
    clearTimeout(this.timer);
    await this.saving;
    const saved = await this.save();
    return saved.ok ? ok(this.path) : saved;
  }

  private async save(): Promise<Result<unknown>> {
    const began = performance.now();
    const saved = await this.file.saveRecording();
    this.restUntil = performance.now() + REST * (performance.now() - began);
    if (saved.ok) this.path ??= saved.value;
    return saved;
  }
}
