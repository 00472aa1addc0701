import { statSync } from 'node:fs';

/** Changes when the file does. Synchronous, since it comes before every call and the thread pool costs more than it. */
export function stampOf(file: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return 'missing';
  }
}
