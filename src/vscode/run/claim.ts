import { rmSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { hasEffects } from '../../chat/handler-kinds';
import type { Chat } from '../../chat/types';
import { ok, problem, type Result } from '../../common/result';
import type { Failure } from '../../endpoints/types';
import { lockFile } from '../../files/lock';
import { asObject } from '../../json/value';
import type { RunState } from './types';

/**
 * Keeps the command line and other windows from running the file too: each run would get a call of its own from the
 * model, and make it. A chat whose handlers have no effects is spared the lock file.
 */
export async function claimFile(state: RunState, chat: Chat): Promise<Result<vscode.Disposable | undefined, Failure>> {
  const specs = [...(asObject(chat.root.get('handlers'))?.values() ?? [])];
  const isHarmless = !specs.some(hasEffects);
  if (isHarmless || state.uri.scheme !== 'file') return ok(undefined);
  try {
    const lock = await lockFile(await realpath(state.uri.fsPath), 'run');
    if (!lock.ok) return problem('interrupted', vscode.l10n.t('It cannot run now: {0}', lock.message));
    return ok(
      new vscode.Disposable(() => {
        lock.value.release();
        // If the folder was renamed meanwhile, the lock went with it.
        rmSync(path.join(path.dirname(state.uri.fsPath), path.basename(lock.value.path)), { force: true });
      }),
    );
  } catch {
    // Where no lock can be written, the command line cannot run the file either.
    return ok(undefined);
  }
}
