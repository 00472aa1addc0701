import { exchange } from '../http/exchange';
import { PayloadSplitter } from '../http/payloads';
import type { Target } from '../profiles/types';
import { leakedCall } from '../prompt/output/leak';
import { createMask } from '../trust/mask';
import { headersFor, type Connection } from './connection';
import { MAX_CHARACTERS, ReplyDraft } from './draft';
import { FailureWriter } from './failures';
import type { ModelRequest } from './protocol';
import { errorInPayload } from './provider-error';
import type { Failure, ReplyEvent } from './types';

/** Sends a request and reads its reply, streamed or not. The last event is `reply` or `failure`. */
export async function* sendRequest(
  request: ModelRequest,
  target: Target,
  connection: Connection,
  signal: AbortSignal,
): AsyncGenerator<ReplyEvent, void, void> {
  const { url, body } = request;
  for (const message of request.notes) yield { type: 'note', message };
  yield { type: 'request', url: url.split('?')[0]!, body };

  const failures = new FailureWriter(target, connection.key);
  const draft = new ReplyDraft(request.labels, request.prefix, createMask([connection.key]));
  const splitter = new PayloadSplitter();
  const read = request.reader(draft);
  const take = (payloads: string[]): Failure | undefined => {
    for (const text of payloads) {
      try {
        const payload = JSON.parse(text) as object;
        const error = errorInPayload(payload);
        if (error !== undefined) return failures.midReply(error);
        read(payload, text);
      } catch {
        return failures.unreadable(text, splitter.form === 'whole');
      }
      if (draft.error) return failures.midReply(draft.error);
      if (splitter.form === 'whole' && !draft.finish) return failures.unreadable(text, true);
    }
    return splitter.overflowed || draft.size > MAX_CHARACTERS
      ? failures.tooLong(`${MAX_CHARACTERS / 1e6} million characters`)
      : undefined;
  };

  let failure: Failure | undefined;
  const options = { ...connection, signal, idleMs: target.idleTimeoutMs, isWhole: () => draft.finish !== undefined };
  for await (const event of exchange({ url, body, headers: headersFor(target, connection.key) }, options)) {
    if (event.type === 'retry') {
      yield { type: 'retry', attempt: event.attempt, delayMs: event.delayMs, reason: failures.briefly(event.fault) };
      continue;
    }
    if (event.type === 'text') failure = take(splitter.push(event.text));
    else if (!draft.finish || event.fault.kind === 'stopped')
      failure = failures.ofFault(event.fault, splitter.form !== undefined);
    for (const shown of draft.takeEvents()) yield shown;
    if (failure) return yield { type: 'failure', failure };
  }

  // An event that cannot be read at the very end is one that was cut, which matters only if the reply is not whole.
  failure = take(splitter.end());
  if (splitter.form !== 'whole' && failure?.kind !== 'refused') failure = draft.finish ? undefined : failures.cut();
  yield* draft.takeEvents();
  if (failure) return yield { type: 'failure', failure };
  const reply = draft.toReply(target);
  const leak = request.outgoing?.tools.length && reply.calls.length === 0 && leakedCall(reply.content);
  if (leak) yield { type: 'note', message: leak };
  yield { type: 'reply', reply };
}
