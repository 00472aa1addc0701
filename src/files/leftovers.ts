import { rmSync } from 'node:fs';
import { onExit } from 'signal-exit';

const leftovers = new Set<string>();
let isWatching = false;

/**
 * Notes a temporary file or folder, so that it is deleted also if the process ends first, as on Ctrl-C. Gives the
 * function that deletes it now.
 */
export function temporary(file: string): () => void {
  if (!isWatching) watchForExit();
  leftovers.add(file);
  return () => remove(file);
}

function watchForExit(): void {
  isWatching = true;
  onExit(() => leftovers.forEach(remove));
  // Node ignores this signal, so that a write past `ulimit -f` is an ordinary error. `onExit` would end the process.
  if (process.platform !== 'win32') process.on('SIGXFSZ', () => undefined);
}

export function isOwnTemporary(file: string): boolean {
  return leftovers.has(file);
}

function remove(file: string): void {
  leftovers.delete(file);
  try {
    rmSync(file, { recursive: true, force: true });
  } catch {
    // A failed clean-up is ignored, so that it does not hide the outcome of the work itself.
  }
}
