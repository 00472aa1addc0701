import type { LoadedChat } from '../chat/loaded';
import { hasQuestion } from '../chat/progress';
import { resolvePath } from '../trust/paths';

/**
 * Tells which of a command's files are only there to be extended. That is known once the others have been loaded, so a
 * file that asks no question waits until the end.
 */
export class Bases {
  private readonly named = new Set<string>();
  private readonly waiting = new Set<string>();

  constructor(private readonly files: readonly string[]) {}

  /** The files, then again each that was told to wait. */
  *[Symbol.iterator](): Iterator<string> {
    yield* this.files;
    yield* this.waiting;
  }

  roleOf(file: string, { chat, path, dependencies, problems, own }: LoadedChat): 'chat' | 'base' | 'wait' {
    for (const dependency of dependencies) this.named.add(dependency);
    if (hasQuestion(chat) || problems.length + own.json.problems.length > 0) return 'chat';
    if (this.named.has(resolvePath(path, path))) return 'base';
    if (this.waiting.has(file)) return 'chat';
    this.waiting.add(file);
    return 'wait';
  }
}
