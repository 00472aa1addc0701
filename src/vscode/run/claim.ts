import { rmSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { hasEffects } from '../../chat/handler-kinds';
import type { Chat } from '../../chat/types';
import type { Failure } from '../../endpoints/types';
import { asObject } from '../../json/value';
import { lockFile } from '../../run/lock';
import type { RunState } from './types';

/**
 * Keeps the command line and other windows from running the file too: each run would get a call of its own from the
 * model, and make it. A chat whose handlers have no effects is spared the lock file.
 */
export async function claimFile(state: RunState, chat: Chat): Promise<vscode.Disposable | Failure | undefined> {
  const specs = [...(asObject(chat.root.get('handlers'))?.values() ?? [])];
  const isHarmless = !specs.some(hasEffects);
  if (isHarmless || state.uri.scheme !== 'file') return undefined;
  try {
    const claim = await lockFile(await realpath(state.uri.fsPath));
    const release = (): void => {
      process.off('exit', release);
      // If the folder was renamed meanwhile, the claim went with it.
      const moved = path.join(path.dirname(state.uri.fsPath), path.basename(claim));
      for (const file of [claim, moved]) rmSync(file, { force: true });
    };
    // When its window closes, the extension host exits without waiting for the run to end.
    process.on('exit', release);
    return new vscode.Disposable(release);
  } catch (error) {
    // Where no claim can be written, the command line cannot run the file either.
    if ((error as NodeJS.ErrnoException).code) return undefined;
    return { kind: 'interrupted', message: vscode.l10n.t('It cannot run now: {0}', (error as Error).message) };
  }
}
