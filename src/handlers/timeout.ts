import { setMaxListeners } from 'node:events';
import { untilAborted } from '../http/until-aborted';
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
  const { signal } = controller;
  const startTimer = (): NodeJS.Timeout =>
    setTimeout(
      () =>
        controller.abort(
          new Error(`The handler timed out after ${ms} ms and was stopped. Its "timeout_ms" sets the limit.`),
        ),
      Math.min(ms, LONGEST_TIMER_MS),
    );
  const onStop = (): void => controller.abort(stop.reason);
  let timer = startTimer();
  // Thousands of test cases may share one signal, which Node would take for a leak.
  setMaxListeners(0, stop);
  stop.addEventListener('abort', onStop);
  const queued = async <Turn>(turn: Promise<Turn>): Promise<Turn> => {
    clearTimeout(timer);
    const value = await turn;
    if (!signal.aborted) timer = startTimer();
    return value;
  };
  try {
    const value = await untilAborted(Promise.resolve(work({ signal, queued })), signal);
    if (value === undefined) signal.throwIfAborted();
    return value as Value;
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', onStop);
  }
}
