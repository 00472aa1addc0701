import { StringDecoder } from 'node:string_decoder';
import { Backoff } from './backoff';
import { readRetryAfter, retryDelay } from './retry';
import type { Fault, Fetch, FetchResponse, HttpEvent, HttpRequest } from './types';

/** A reasoning model, or a long prompt on a CPU, can be silent for minutes. */
const IDLE_MS = 300_000;
/** Once the reply is whole, the rest is read only for its usage and to keep the connection. */
const LINGER_MS = 2000;
const MAX_MEGABYTES = 256;
const MAX_MINUTES = 60;
const MAX_ERROR_CHARACTERS = 64_000;

interface ExchangeOptions {
  fetch: Fetch;
  signal: AbortSignal;
  backoff?: Backoff;
  idleMs?: number;
  /** `false` gives the first fault at once. */
  retries?: boolean;
  /** Whether the reader has all that it needs. */
  isWhole?: () => boolean;
}

/** One request, retried until the first byte of a good reply. Gives the body as text, and never throws. */
export async function* exchange(request: HttpRequest, options: ExchangeOptions): AsyncGenerator<HttpEvent, void, void> {
  const { backoff = new Backoff(), retries = true } = options;
  for (let attempt = 1; ; attempt++) {
    const { fault, began } = yield* attemptOnce(request, options, backoff);
    if (!fault) return;
    const delayMs = retries && !began ? retryDelay(fault, attempt) : undefined;
    if (delayMs === undefined) return yield { type: 'fault', fault };
    backoff.hold(delayMs);
    yield { type: 'retry', attempt, delayMs, fault };
  }
}

async function* attemptOnce(
  { url, headers, body }: HttpRequest,
  { fetch, signal, idleMs = IDLE_MS, isWhole }: ExchangeOptions,
  backoff: Backoff,
): AsyncGenerator<HttpEvent, { fault?: Fault; began: boolean }, void> {
  const connection = new AbortController();
  const hangUp = (): void => connection.abort();
  let timer: NodeJS.Timeout | undefined;
  let bytes = 0;
  signal.addEventListener('abort', hangUp);
  try {
    await backoff.wait(signal);
    signal.throwIfAborted();
    timer = setTimeout(hangUp, idleMs);
    const method = body === undefined ? 'GET' : 'POST';
    const response = await fetch(url, { method, headers, body, redirect: 'manual', signal: connection.signal });
    if (response.status < 200 || response.status > 299) return { fault: await refusal(response), began: false };

    const decoder = new StringDecoder();
    const deadline = performance.now() + MAX_MINUTES * 60_000;
    let lingers = false;
    for await (const chunk of response.body ?? []) {
      signal.throwIfAborted();
      bytes += chunk.length;
      const limit =
        bytes > MAX_MEGABYTES * 1e6 ? `${MAX_MEGABYTES} MB` : performance.now() > deadline && `${MAX_MINUTES} minutes`;
      if (limit) return { fault: { kind: 'too-long', limit }, began: true };
      yield { type: 'text', text: decoder.write(chunk) };
      if (lingers) continue;
      lingers = isWhole?.() ?? false;
      if (lingers) clearTimeout(timer);
      timer = lingers ? setTimeout(hangUp, LINGER_MS) : timer.refresh();
    }
    return { began: true };
  } catch (error) {
    const cut: Fault | false = signal.aborted
      ? { kind: 'stopped' }
      : connection.signal.aborted && { kind: 'silent', ms: idleMs };
    return { fault: cut || networkFault(error), began: bytes > 0 };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', hangUp);
  }
}

async function refusal({ status, headers, body }: FetchResponse): Promise<Fault> {
  const decoder = new StringDecoder();
  let text = '';
  try {
    for await (const chunk of body ?? []) {
      text += decoder.write(chunk);
      if (text.length > MAX_ERROR_CHARACTERS) break;
    }
  } catch {
    // The status says more than a body that broke off.
  }
  return {
    kind: 'status',
    status,
    body: text,
    location: headers.get('location'),
    retryAfterMs: readRetryAfter(headers, text),
    mayRetry: headers.get('x-should-retry') !== 'false',
  };
}

/** `fetch` says only "fetch failed", and keeps the reason in a chain of causes. */
function networkFault(error: unknown): Fault {
  const { code, message, cause } = error as NodeJS.ErrnoException;
  if (typeof code !== 'string' && cause instanceof Error) return networkFault(cause);
  return { kind: 'network', code: typeof code === 'string' ? code : '', reason: message || String(code) };
}
