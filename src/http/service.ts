import type { Problem } from '../common/result';
import type { Fetch } from './types';
import { untilAborted } from './until-aborted';

export interface ServiceRequest {
  /** What would follow a server's base URL, such as `/completions`. */
  route: string;
  /** JSON text. A question such as `/models` has none. */
  body: string | undefined;
}

/**
 * A model that is reached without a URL, such as the editor's own or one in a child process. It answers as a server
 * would: with one JSON value, or with the events of a stream. A `Problem` in place of either ends the reply, and
 * the user sees its message as it is.
 */
export type Service = (request: ServiceRequest, signal: AbortSignal) => Promise<object> | AsyncIterable<object>;

/** Makes a service look like a server, so that its replies are read, limited, recorded and replayed as any other's. */
export function fetchFrom(service: Service): Fetch {
  return (url, { body, signal }) => {
    const bytes = answerBytes(service, { route: new URL(url).pathname, body }, signal);
    return Promise.resolve({ status: 200, headers: new Headers(), body: bytes });
  };
}

async function* answerBytes(service: Service, request: ServiceRequest, signal: AbortSignal): AsyncGenerator<Buffer> {
  let events: AsyncIterator<object> | undefined;
  try {
    const answer = service(request, signal);
    if (answer instanceof Promise) {
      yield Buffer.from(wireText(await unlessStopped(answer, signal)));
      return;
    }
    events = answer[Symbol.asyncIterator]();
    for (;;) {
      const next = await unlessStopped(events.next(), signal);
      if (next.done) return;
      yield Buffer.from(`data: ${wireText(next.value)}\n\n`);
    }
  } catch (error) {
    signal.throwIfAborted();
    const text = JSON.stringify({ error: { message: error instanceof Error ? error.message : String(error) } });
    yield Buffer.from(events ? `data: ${text}\n\n` : text);
  } finally {
    // Lets the service clean up. It is not awaited, because a stuck service must not hold up Stop.
    events?.return?.().catch(() => undefined);
  }
}

/** A service need not heed the signal, and Stop must not wait for it. */
async function unlessStopped<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  const value = await untilAborted(work, signal);
  signal.throwIfAborted();
  return value as Value;
}

/** A problem goes under `error`, where servers put theirs. */
function wireText(value: object): string {
  return JSON.stringify((value as Partial<Problem>).ok === false ? { error: value } : value);
}
