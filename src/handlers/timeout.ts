import { setMaxListeners } from 'node:events';
import type { RunningCall } from './kind';
import { LONGEST_TIMER_MS } from './limits';

/** Rejects as soon as the time is up or `stop` is aborted, whether or not the work heeds its signal. */
export async function withTimeout<Value>(
  ms: number,
  stop: AbortSignal,
  work: (call: RunningCall) => Value | Promise<Value>,
): Promise<Value> {
  stop.throwIfAborted();
  const controller = new AbortController();
  const { promise: aborted, abort } = abortion(controller);
  const startTimer = (): NodeJS.Timeout =>
    setTimeout(
      () => abort(new Error(`The handler timed out after ${ms} ms and was stopped. Its "timeout_ms" sets the limit.`)),
      Math.min(ms, LONGEST_TIMER_MS),
    );
  const onStop = (): void => abort(stop.reason as Error);
  let timer = startTimer();
  // Thousands of test cases may share one signal, which Node would take for a leak.
  setMaxListeners(0, stop);
  stop.addEventListener('abort', onStop);
  const queued = async <Turn>(turn: Promise<Turn>): Promise<Turn> => {
    clearTimeout(timer);
    const value = await turn;
    if (!controller.signal.aborted) timer = startTimer();
    return value;
  };
  try {
    return await Promise.race([aborted, work({ signal: controller.signal, queued })]);
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', onStop);
  }
}

function abortion(controller: AbortController): { promise: Promise<never>; abort: (reason: Error) => void } {
  let reject: (reason: Error) => void;
  return {
    promise: new Promise((_, rejectPromise) => (reject = rejectPromise)),
    abort(reason) {
      reject(reason);
      controller.abort(reason);
    },
  };
}
