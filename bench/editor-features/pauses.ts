import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const TICK_MS = 2;
/** Diagnostics and pages take a result in after its command has ended. */
const AFTERMATH_MS = 700;

/** Linux's count of this thread's time on a core. Unlike the clock, it leaves out the waits that other programs cause. */
const threadMs = (): number => parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e6;

/** The most CPU time, in ms, that this thread spent without letting a timer run. */
export async function longestPause(work: () => unknown): Promise<number> {
  await sleep(AFTERMATH_MS);
  let [last, longest] = [threadMs(), 0];
  const timer = setInterval(() => {
    const now = threadMs();
    [last, longest] = [now, Math.max(longest, now - last)];
  }, TICK_MS);
  try {
    await work();
    await sleep(AFTERMATH_MS);
  } finally {
    clearInterval(timer);
  }
  return longest;
}
