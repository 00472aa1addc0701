import { setTimeout as sleep } from 'node:timers/promises';

/** A pause that concurrent requests to one endpoint share: when one is told to slow down, all wait. */
export class Backoff {
  private until = 0;

  get isHeld(): boolean {
    return this.until > performance.now();
  }

  hold(ms: number): void {
    this.until = Math.max(this.until, performance.now() + ms);
  }

  /** Rejects if the signal aborts. */
  async wait(signal: AbortSignal): Promise<void> {
    // The moment may pass between the two readings of the clock, and Node warns of a negative wait.
    while (this.isHeld) await sleep(Math.max(1, this.until - performance.now()), undefined, { signal });
  }
}

const byServer = new Map<string, Backoff>();

/** The one that all of this process's requests to a server share. */
export function backoffFor(baseUrl: string): Backoff {
  if (!byServer.has(baseUrl)) byServer.set(baseUrl, new Backoff());
  return byServer.get(baseUrl)!;
}
