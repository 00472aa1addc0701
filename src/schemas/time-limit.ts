import { createContext, Script, type Context } from 'node:vm';

let runner: { script: Script; context: Context } | undefined;

/** Runs work that a user's regular expression could keep going for ever. Gives `undefined` if time runs out. */
export function withinTime<Result>(milliseconds: number, work: () => Result): Result | undefined {
  // Only a script's timeout can interrupt a match that is under way.
  runner ??= { script: new Script('work()'), context: createContext({}) };
  runner.context.work = work;
  try {
    return runner.script.runInContext(runner.context, { timeout: milliseconds }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    runner.context.work = undefined;
  }
}
