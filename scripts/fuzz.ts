// npm run fuzz [-- SECONDS [TARGET…]]: feeds damaged texts to each parser, and prints any that break it or hang it.
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import fc from 'fast-check';
import { TARGETS } from '../test/fuzz/targets';

const DEFAULT_SECONDS = 60;
const HANG_MS = 10_000;
const HEAP_MB = 1024;

type News = { trying: string } | { runs: number; fault?: string };

/** In a thread, so that a parser which never returns can be ended. */
async function fuzz({ name, ms }: { name: string; ms: number }): Promise<void> {
  const tell = (news: News): void => parentPort!.postMessage(news);
  const { texts, check } = TARGETS[name];
  const property = fc.asyncProperty(texts, async (text: string) => {
    tell({ trying: text });
    await check(text);
  });
  const result = await fc.check(property, { numRuns: Infinity, interruptAfterTimeLimit: ms, unbiased: true });
  const { numRuns: runs, counterexample, errorInstance } = result;
  const fault = counterexample && `${JSON.stringify(counterexample[0])}\n${(errorInstance as Error).stack}`;
  tell({ runs, fault: fault ?? undefined });
}

function watch(name: string, ms: number): Promise<{ runs?: number; fault?: string }> {
  const thread = new Worker(new URL(import.meta.url), {
    workerData: { name, ms },
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  let last = '';
  let watchdog: NodeJS.Timeout | undefined;
  return new Promise<{ runs?: number; fault?: string }>((resolve) => {
    const blame = (reason: unknown): void => resolve({ fault: `${JSON.stringify(last)}\n${String(reason)}` });
    thread.on('error', blame).on('message', (news: News) => {
      if (!('trying' in news)) return resolve(news);
      last = news.trying;
      watchdog = watchdog?.refresh() ?? setTimeout(blame, HANG_MS, 'It hangs.');
    });
  }).finally(() => (clearTimeout(watchdog), thread.terminate()));
}

if (isMainThread) {
  const [seconds = DEFAULT_SECONDS, ...chosen] = process.argv.slice(2);
  const names = chosen.length > 0 ? chosen : Object.keys(TARGETS);
  if (!(Number(seconds) > 0) || !names.every((name) => Object.hasOwn(TARGETS, name)))
    throw new Error(`Give a number of seconds, then any of: ${Object.keys(TARGETS).join(', ')}.`);
  for (const name of names) {
    const { runs, fault } = await watch(name, (1000 * Number(seconds)) / names.length);
    console.log(fault ? `✗ ${name}, on ${fault}` : `✓ ${name}: ${runs} texts`);
    if (fault) process.exitCode = 1;
  }
} else {
  await fuzz(workerData as { name: string; ms: number });
}
