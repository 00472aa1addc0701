import { ok, problem } from '../common/result';
import { exchange } from '../http/exchange';
import type { Fault } from '../http/types';
import { untilAborted } from '../http/until-aborted';
import { NOWHERE } from '../profiles/target';
import type { Target } from '../profiles/types';
import { leakedCall } from '../prompt/output/leak';
import { describeMasked } from '../trust/mask';
import { headersFor, maskOf, secretsInReplies, type Connection } from './connection';
import { FailureWriter } from './failures';
import type { Authentication, ModelRequest } from './protocol';
import { protocolOf } from './registry';
import { ReplyMask } from './reply-mask';
import { ReplyReader } from './reply-reader';
import type { Failure, ReplyEvent } from './types';

/** Sends a request and reads its reply, streamed or not. The last event is `reply` or `failure`. */
export async function* sendRequest(
  request: ModelRequest,
  target: Target,
  connection: Connection,
  signal: AbortSignal,
): AsyncGenerator<ReplyEvent, void, void> {
  const { body } = request;
  const { fetch, key, backoff, retries } = connection;
  const protocol = protocolOf(target.profile);
  for (const message of request.notes) yield { type: 'note', message };
  // A login may wait for a server or for another program, and takes no signal.
  const login =
    (await untilAborted(authenticate(request.url, body, target, connection), signal)) ?? problem('stopped', 'Stopped.');
  if (!login.ok) return yield { type: 'failure', failure: login };
  const { url = request.url, headers, secrets = [] } = login.value;
  for (const secret of secrets) connection.secrets?.add(secret);
  yield { type: 'request', url: url.split('?')[0]!, body };

  const failures = new FailureWriter(target, key, secrets);
  const masked = new ReplyMask(maskOf([...secretsInReplies(target, key), ...secrets], 'reply'));
  const newReader = async (): Promise<ReplyReader> => new ReplyReader(request, await protocol.framing(), failures);
  let reader = await newReader();
  const isWhole = (): boolean => reader.draft.finish !== undefined;
  const earlyFault = (): Fault | undefined => reader.earlyFault;
  const options = { fetch, backoff, retries, signal, idleMs: target.idleTimeoutMs, isWhole, earlyFault };
  let failure: Failure | undefined;
  for await (const event of exchange({ url, body, headers }, options)) {
    if (event.type === 'retry') {
      yield { type: 'retry', attempt: event.attempt, delayMs: event.delayMs, reason: failures.briefly(event.fault) };
      reader = await newReader();
      continue;
    }
    const { draft } = reader;
    if (event.type === 'bytes') failure = reader.push(event.bytes);
    else if (!draft.finish || event.fault.kind === 'stopped') failure = failures.ofFault(event.fault, reader.hasBegun);
    for (const fragment of masked.show(draft.takeEvents())) yield fragment;
    if (failure && (event.type === 'fault' || !reader.earlyFault)) return yield { type: 'failure', failure };
  }

  const { draft } = reader;
  failure = reader.end();
  for (const fragment of masked.show(draft.takeEvents())) yield fragment;
  if (failure) return yield { type: 'failure', failure };
  for (const fragment of masked.rest()) yield fragment;
  const { value: reply, labels } = masked.whole(draft.toReply(target), request.outgoing?.tools);
  if (labels.length > 0) yield { type: 'note', message: describeMasked(labels, 'the reply') };
  const leak = request.outgoing?.tools.length && reply.calls.length === 0 && leakedCall(reply.content);
  if (leak) yield { type: 'note', message: leak };
  yield { type: 'reply', reply };
}

/** The headers for one request. A replay gets no credentials, so it never starts a cloud's login. */
export async function authenticate(
  url: string,
  body: string | undefined,
  target: Target,
  connection: Connection,
): Promise<Authentication> {
  const headers = headersFor(target, undefined);
  if (target.baseUrl === NOWHERE) return ok({ headers });
  return protocolOf(target.profile).authenticate({ url, body, headers }, target, connection);
}
