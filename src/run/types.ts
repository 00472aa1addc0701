import type { ChatChange } from '../chat/change';
import type { Chat, ToolCall } from '../chat/types';
import type { Result } from '../common/result';
import type { Endpoint, Failure, ReplyEvent } from '../endpoints/types';
import type { Handlers } from '../handlers/types';
import type { Json, JsonObject } from '../json/value';
import type { Approve } from '../trust/types';

export interface RunOptions {
  /** Asked for only when a request is due, so that answering calls needs no key. */
  endpoint: (chat: Chat) => Promise<Result<Endpoint, Failure>>;
  handlers: Handlers;
  approve: Approve;
  signal: AbortSignal;
  /** Do one thing only: answer the pending calls, or make one request. */
  step?: boolean;
  /** Asks a person about a call. Without it, `review` is never asked and the other calls stay pending. */
  decide?: (question: CallQuestion) => Promise<CallDecision>;
  /** Ask `decide` about every call before it runs. */
  review?: boolean;
}

export interface CallQuestion {
  call: ToolCall;
  reason: 'no-handler' | 'interrupted' | 'review';
  /** Why the tool would not take these arguments. A person who edits them is told so, and not the model. */
  faultIn: (args: JsonObject) => Promise<string | undefined>;
}

export type CallDecision =
  /** Edited arguments are saved in the file, and checked like the model's. */
  | { action: 'run'; arguments?: JsonObject }
  | { action: 'answer'; result: Json }
  | { action: 'refuse' }
  | { action: 'leave' };

/**
 * The loop waits while its listener handles an event. A listener that has saved a `change` before it asks for the next
 * event can be killed at any moment without a real call being forgotten.
 */
export type RunEvent =
  | Exclude<ReplyEvent, { type: 'reply' | 'failure' }>
  /** `basis` is the chat that the change applies to, and `chat` the result. */
  | { type: 'change'; change: ChatChange; basis: Chat; chat: Chat }
  | { type: 'call-started'; call: ToolCall }
  | { type: 'call-finished'; call: ToolCall; result: Json; ms: number; fault?: CallFault }
  /** Always the last event. */
  | { type: 'end'; outcome: RunOutcome; chat: Chat; requests: number };

/**
 * Why a call's result is an error of ours rather than the tool's answer. `invalid`: the call names no tool or breaks
 * the tool's schema, so nothing was run. `crashed`: the handler threw, ended badly or timed out.
 */
export type CallFault = 'invalid' | 'crashed';

export type RunOutcome =
  | { status: 'answered' }
  /** The chat already ended on an answer, so nothing was done. */
  | { status: 'finished' }
  | { status: 'stepped' }
  | { status: 'pending'; calls: PendingCall[] }
  | { status: 'failed'; failure: Failure };

export interface PendingCall {
  call: ToolCall;
  reason: CallQuestion['reason'] | 'not-approved' | 'tools-off';
}
