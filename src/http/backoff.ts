import { setTimeout as sleep } from 'node:timers/promises';

/** A pause that concurrent requests to one endpoint share: when one is told to slow down, all wait. */
export class Backoff {
  private until = 0;

  hold(ms: number): void {
    this.until = Math.max(this.until, performance.now() + ms);
  }

  /** Rejects if the signal aborts. */
  async wait(signal: AbortSignal): Promise<void> {
    while (this.until > performance.now()) await sleep(this.until - performance.now(), undefined, { signal });
  }
}
