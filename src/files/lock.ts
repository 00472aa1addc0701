import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ok, problem, type Problem, type Result } from '../common/result';
import { isOwnTemporary, temporary } from './leftovers';

/** A run holds its lock for as long as it lasts. A write's lock is separate, so other commands can write meanwhile. */
const LOCKS = {
  run: { suffix: 'lock', doing: 'running', patienceMs: 2000 },
  write: { suffix: 'draft', doing: 'writing', patienceMs: 30_000 },
};
const POLL_MS = 40;
/** Most file systems allow 255 bytes in a name, and the lock's own parts need some of them. */
const MAX_NAME_BYTES = 200;

export interface Lock {
  /** An empty hidden file beside the locked one. The lock lasts until it is deleted or renamed. */
  path: string;
  release: () => void;
}

/**
 * Waits for the file's lock. Each process leaves a file of its own and then looks for the others', so one that a killed
 * process left is cleared at once and without a race. Throws if the folder cannot be written.
 */
export async function lockFile(file: string, purpose: keyof typeof LOCKS): Promise<Result<Lock, Problem<'locked'>>> {
  const { suffix, doing, patienceMs } = LOCKS[purpose];
  const prefix = `.${shortName(file)}.${suffix}-`;
  const pathFor = (pid: number): string => path.join(path.dirname(file), prefix + pid);
  const own = pathFor(process.pid);
  const deadline = Date.now() + patienceMs;
  for (;;) {
    let holder: number | undefined = process.pid;
    if (!isOwnTemporary(own)) {
      // A killed process may have had this process's id, as is usual in containers.
      temporary(own)();
      const release = temporary(own);
      try {
        writeFileSync(own, '', { flag: 'wx' });
        const others = readdirSync(path.dirname(file))
          .flatMap((name) => (name.startsWith(prefix) ? Number(name.slice(prefix.length)) : []))
          .filter((pid) => pid > 0 && pid !== process.pid);
        holder = others.find(isRunning);
        if (holder === undefined) {
          for (const pid of others) temporary(pathFor(pid))();
          return ok({ path: own, release });
        }
      } catch (error) {
        release();
        throw error;
      }
      release();
    }
    if (Date.now() >= deadline) {
      const advice = `Wait for its end, or if it is no ${purpose}, delete ${pathFor(holder)}`;
      return problem('locked', `process ${holder} is ${doing} it. ${advice}`);
    }
    // The wait is random, so that two processes that collided do not collide again.
    await sleep(POLL_MS * (0.5 + Math.random()));
  }
}

function shortName(file: string): string {
  const name = path.basename(file);
  return Buffer.byteLength(name) > MAX_NAME_BYTES ? createHash('sha1').update(name).digest('hex') : name;
}

function isRunning(pid: number): boolean {
  const stat = `/proc/${pid}/stat`;
  try {
    // A killed process keeps its id until its parent has waited for it.
    return existsSync(stat) ? !/\) Z /.test(readFileSync(stat, 'latin1')) : process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
