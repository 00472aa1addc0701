import { writeUnguarded } from './output-guard';

const WIDTH = 24;
const REDRAW_MS = 80;

/** A bar on the last line of a terminal. Elsewhere it draws nothing. */
export class ProgressBar {
  private drawnAt = 0;
  private isShown = false;

  update(share: number, label: string): void {
    if (!process.stderr.isTTY || (this.isShown && performance.now() - this.drawnAt < REDRAW_MS)) return;
    const filled = Math.round(Math.min(1, share) * WIDTH);
    writeUnguarded(process.stderr, `\r${'█'.repeat(filled)}${'░'.repeat(WIDTH - filled)} ${label}\x1b[K`);
    this.drawnAt = performance.now();
    this.isShown = true;
  }

  /** Call it before printing anything else. */
  clear(): void {
    if (this.isShown) writeUnguarded(process.stderr, '\r\x1b[K');
    this.isShown = false;
  }
}
