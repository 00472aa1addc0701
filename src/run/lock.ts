import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const ATTEMPTS = 20;
const POLL_MS = 100;

/**
 * Keeps other processes' runs off the file, or throws if one has it. Gives the path of the claim, which is deleted to let
 * go. Each process leaves a claim of its own and then looks for the others', so a killed one's is cleared without a race.
 */
export async function lockFile(file: string): Promise<string> {
  const folder = path.dirname(file);
  const prefix = `.${path.basename(file)}.lock-`;
  const claimOf = (pid: number): string => path.join(folder, prefix + pid);
  const withdraw = (pid: number): void => rmSync(claimOf(pid), { force: true });
  for (let attempt = 1; ; attempt++) {
    writeFileSync(claimOf(process.pid), '');
    const others = readdirSync(folder)
      .flatMap((name) => (name.startsWith(prefix) ? Number(name.slice(prefix.length)) : []))
      .filter((pid) => pid > 0 && pid !== process.pid);
    const holder = others.find(isRunning);
    if (holder === undefined) {
      others.forEach(withdraw);
      return claimOf(process.pid);
    }
    withdraw(process.pid);
    if (attempt === ATTEMPTS) {
      throw new Error(
        `process ${holder} is running it. Wait for its end, or if it is no run, delete ${claimOf(holder)}`,
      );
    }
    // Two that met must not meet again.
    await sleep(POLL_MS * (0.5 + Math.random()));
  }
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
