import { exchange } from '../http/exchange';
import { PayloadSplitter } from '../http/payloads';
import type { Target } from '../profiles/types';
import { leakedCall } from '../prompt/output/leak';
import { describeMasked } from '../trust/mask';
import { headersFor, maskOf, secretsInReplies, type Connection } from './connection';
import { MAX_CHARACTERS, ReplyDraft } from './draft';
import { FailureWriter } from './failures';
import type { ModelRequest } from './protocol';
import { errorInPayload } from './provider-error';
import { ReplyMask } from './reply-mask';
import type { Failure, ReplyEvent } from './types';

/** Sends a request and reads its reply, streamed or not. The last event is `reply` or `failure`. */
type Sender = (
  prepare: () => Promise<ModelRequest | Failure>,
  signal: AbortSignal,
) => AsyncIterable<ReplyEvent, void, void>;

/** It keeps nothing between requests, so runs may share it. */
export function createSender(target: Target, { fetch, key, backoff, retries }: Connection): Sender {
  const headers = headersFor(target, key);
  const failures = new FailureWriter(target, key);
  const mask = maskOf(secretsInReplies(target, key), 'reply');

  return async function* (prepare, signal) {
    const request = await prepare();
    if ('kind' in request) return yield { type: 'failure', failure: request };
    const { url, body } = request;
    for (const message of request.notes) yield { type: 'note', message };
    yield { type: 'request', url: url.split('?')[0]!, body };

    const draft = new ReplyDraft(request.labels, request.prefix);
    const masked = new ReplyMask(mask);
    const splitter = new PayloadSplitter();
    const take = payloadTaker(request, draft, splitter, failures);
    const isWhole = (): boolean => draft.finish !== undefined;
    const options = { fetch, backoff, retries, signal, idleMs: target.idleTimeoutMs, isWhole };
    let failure: Failure | undefined;
    for await (const event of exchange({ url, body, headers }, options)) {
      if (event.type === 'retry') {
        yield { type: 'retry', attempt: event.attempt, delayMs: event.delayMs, reason: failures.briefly(event.fault) };
        continue;
      }
      if (event.type === 'text') failure = take(splitter.push(event.text));
      else if (!draft.finish || event.fault.kind === 'stopped')
        failure = failures.ofFault(event.fault, splitter.form !== undefined);
      for (const fragment of masked.show(draft.takeEvents())) yield fragment;
      if (failure) return yield { type: 'failure', failure };
    }

    // An event that cannot be read at the very end is one that was cut, which matters only if the reply is not whole.
    failure = take(splitter.end());
    if (splitter.form !== 'whole' && failure?.kind !== 'refused' && !draft.flaw)
      failure = draft.finish ? undefined : failures.cut();
    for (const fragment of masked.show(draft.takeEvents())) yield fragment;
    if (failure) return yield { type: 'failure', failure };
    for (const fragment of masked.rest()) yield fragment;
    const { value: reply, labels } = masked.whole(draft.toReply(target), request.outgoing?.tools);
    if (labels.length > 0) yield { type: 'note', message: describeMasked(labels, 'the reply') };
    const leak = request.outgoing?.tools.length && reply.calls.length === 0 && leakedCall(reply.content);
    if (leak) yield { type: 'note', message: leak };
    yield { type: 'reply', reply };
  };
}

/** Makes a function that reads payloads into the draft, up to the first failure. */
function payloadTaker(
  request: ModelRequest,
  draft: ReplyDraft,
  splitter: PayloadSplitter,
  failures: FailureWriter,
): (payloads: string[]) => Failure | undefined {
  const read = request.reader(draft);
  return (payloads) => {
    for (const text of payloads) {
      try {
        const payload = JSON.parse(text) as object;
        const error = errorInPayload(payload);
        if (error !== undefined) return failures.midReply(error);
        read(payload, text);
      } catch {
        return failures.unreadable(text, splitter.form === 'whole');
      }
      if (draft.flaw) return { kind: 'limit', message: draft.flaw };
      if (draft.error) return failures.midReply(draft.error);
      if (splitter.form === 'whole' && !draft.finish) return failures.unreadable(text, true);
    }
    return splitter.overflowed || draft.size > MAX_CHARACTERS
      ? failures.tooLong(`${MAX_CHARACTERS / 1e6} million characters`)
      : undefined;
  };
}
