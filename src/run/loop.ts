import { finalAnswer, isPaused, pendingCalls } from '../chat/progress';
import type { Chat } from '../chat/types';
import { problem, type Result } from '../common/result';
import type { Endpoint, Failure } from '../endpoints/types';
import { answerCalls } from './answer-calls';
import { requestReply } from './request';
import { RunState } from './state';
import type { RunEvent, RunOptions, RunOutcome } from './types';

/** A model that asks for more is stuck in a loop, and each result costs as much to save as the chat is long. */
const MAX_CALLS_IN_TURN = 5000;

/** Answers pending calls, makes a request, and repeats until the model answers. The last event is `end`. */
export async function* runChat(chat: Chat, options: RunOptions): AsyncGenerator<RunEvent, void> {
  const run = new RunState(chat);
  // Also aborted when the listener gives up, as when a save fails, so that no call runs on unwatched.
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  if (options.signal.aborted) stop();
  options.signal.addEventListener('abort', stop);
  let outcome: RunOutcome | undefined;
  try {
    outcome = yield* takeSteps(run, { ...options, signal: controller.signal });
  } finally {
    options.signal.removeEventListener('abort', stop);
    if (!outcome) stop();
  }
  yield { type: 'end', outcome, chat: run.chat, requests: run.requests };
}

async function* takeSteps(run: RunState, options: RunOptions): AsyncGenerator<RunEvent, RunOutcome> {
  const { signal } = options;
  if (finalAnswer(run.chat)) return { status: 'finished' };
  if (run.chat.messages.length === 0)
    return failed('setup', 'The chat has no messages. Add a user message, and run again.');
  let endpoint: Result<Endpoint, Failure> | undefined;
  while (!signal.aborted) {
    const { length: callCount } = pendingCalls(run.chat);
    if (callCount > MAX_CALLS_IN_TURN) {
      return failed(
        'limit',
        `The last turn has ${callCount} pending calls, more than the limit of ${MAX_CALLS_IN_TURN}, so none was run. Remove some, or the turn.`,
      );
    }
    if (callCount > 0) {
      const { pending: calls, cannotStart } = yield* answerCalls(run, options);
      if (signal.aborted) break;
      if (cannotStart.length > 0) return failed('handler', cannotStart.join('\n'));
      if (calls.length > 0) return { status: 'pending', calls };
    } else {
      if (run.requests >= run.chat.maxSteps) {
        return failed(
          'limit',
          `The model had not answered within "max_steps", which is ${run.chat.maxSteps}. Run again to go on, or raise it.`,
        );
      }
      endpoint ??= await options.endpoint(run.chat);
      if (!endpoint.ok) return { status: 'failed', failure: endpoint };
      const failure = yield* requestReply(run, endpoint.value, signal);
      if (failure?.kind === 'stopped') break;
      if (failure) return { status: 'failed', failure };
      if (pendingCalls(run.chat).length === 0 && !isPaused(run.chat.messages.at(-1))) return { status: 'answered' };
    }
    if (options.step) return { status: 'stepped' };
  }
  return failed('stopped', 'Stopped. Finished steps are kept; run again to go on.');
}

function failed(kind: Failure['kind'], message: string): RunOutcome {
  return { status: 'failed', failure: problem(kind, message) };
}
