import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Problem } from '../common/result';
import type { Attempt } from './attempt';
import { hasAssertions, type ChatTest } from './cases';
import { mistakesIn } from './mistakes';
import { Saver } from './saver';
import { resultOf, type TestResult } from './result';
import type { AttemptSettings, TestFile } from './test-file';

export interface SuiteSettings extends AttemptSettings {
  /** How many runs go on at once, over all files. */
  jobs: number;
  repeat: number;
  /** Also run tests that assert nothing, for the sake of their answers. Recording always does. */
  runsEmpty?: boolean;
  /** Leave out the comparison with each test's earlier take. */
  ignoresTakes?: boolean;
}

export interface Selection {
  file: TestFile;
  tests: ChatTest[];
}

export interface SuiteListener {
  started?: (file: TestFile, test: ChatTest) => void;
  /** Results come as they finish. `order` is the test's place in the suite. */
  finished: (file: TestFile, result: TestResult, order: number) => void;
  recorded?: (path: string) => void;
  /** The file's recording could not be written. */
  unsaved?: (file: TestFile, problem: Problem) => void;
}

// A replay never waits for I/O, so it yields to the event loop this often, to let a keystroke or Ctrl-C through.
const LONGEST_TURN_MS = 20;

/** Files are taken as they are needed and results are not kept, so a suite of any size runs in little memory. */
export async function runSuite(
  selections: AsyncIterable<Selection> | Iterable<Selection>,
  settings: SuiteSettings,
  listener: SuiteListener,
): Promise<void> {
  const { signal, jobs, repeat } = settings;
  setMaxListeners(0, signal);
  const savers = new Map<TestFile, Saver>();

  async function finishSaving(file: TestFile): Promise<void> {
    const saver = savers.get(file);
    savers.delete(file);
    const saved = await saver?.finish();
    if (saved?.ok === false) listener.unsaved?.(file, saved);
    else if (saved?.value) listener.recorded?.(saved.value);
  }

  async function* work(): AsyncGenerator<() => Promise<void>> {
    let count = 0;
    for await (const { file, tests } of selections) {
      let testsLeft = tests.length;
      if (testsLeft > 0 && settings.mode === 'record') savers.set(file, new Saver(file));
      for (const test of tests) {
        const order = count++;
        const attempts: Attempt[] = [];
        const isWanted = hasAssertions(test) || settings.runsEmpty || settings.mode === 'record';
        // A test with a mistake fails at once, and the same way each time.
        const runs = mistakesIn(test).length > 0 ? 1 : isWanted ? repeat : 0;
        const finish = async (): Promise<void> => {
          const result = settings.ignoresTakes
            ? resultOf(test, attempts)
            : await file.conclude(test, attempts, settings);
          listener.finished(file, result, order);
          if (--testsLeft === 0) await finishSaving(file);
          else savers.get(file)?.saveSoon();
        };
        listener.started?.(file, test);
        if (runs === 0) yield finish;
        for (let run = 0; run < runs; run++) {
          yield async () => {
            const attempt = await file.attempt(test, { ...settings, onStep: () => savers.get(file)?.saveSoon() });
            if (attempt && attempts.push(attempt) === runs) await finish();
          };
        }
      }
    }
  }

  const queue = work();
  let turnBegan = performance.now();
  let pause: Promise<void> | undefined;
  async function takeWork(): Promise<void> {
    for await (const job of queue) {
      if (performance.now() - turnBegan > LONGEST_TURN_MS) {
        await (pause ??= nextTurn().then(() => void ((turnBegan = performance.now()), (pause = undefined))));
      }
      if (signal.aborted) return;
      await job();
    }
  }
  await Promise.all(Array.from({ length: jobs }, takeWork));
  for (const file of savers.keys()) await finishSaving(file);
}
