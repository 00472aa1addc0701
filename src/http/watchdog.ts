/** The signal of one connection. It aborts at Stop, or when the time that was last set runs out. */
export class Watchdog {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private readonly hangUp = (): void => this.controller.abort();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly stop: AbortSignal) {
    stop.addEventListener('abort', this.hangUp);
  }

  hangUpAfter(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.hangUp, ms);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.stop.removeEventListener('abort', this.hangUp);
  }
}
