import { StringDecoder } from 'node:string_decoder';
import { Backoff } from './backoff';
import { readRetryAfter, retryDelay } from './retry';
import type { Fault, Fetch, FetchResponse, HttpEvent, HttpRequest } from './types';
import { Watchdog } from './watchdog';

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
  /** A fault that the reader found in the reply before any of its content, so that the request may be made again. */
  earlyFault?: () => Fault | undefined;
}

/** One request, retried until the first byte of a good reply. Gives the body as it arrives, and never throws. */
export async function* exchange(request: HttpRequest, options: ExchangeOptions): AsyncGenerator<HttpEvent, void, void> {
  const { url, headers, body } = request;
  const { fetch, signal, backoff = new Backoff(), idleMs = IDLE_MS, retries = true, isWhole, earlyFault } = options;
  const method = body === undefined ? 'GET' : 'POST';
  for (let attempt = 1; ; attempt++) {
    const watchdog = new Watchdog(signal);
    let fault: Fault | undefined;
    let bytes = 0;
    try {
      if (backoff.isHeld) await backoff.wait(signal);
      signal.throwIfAborted();
      watchdog.hangUpAfter(idleMs);
      const response = await fetch(url, { method, headers, body, redirect: 'manual', signal: watchdog.signal });
      if (response.status < 200 || response.status > 299) {
        fault = await refusal(response);
      } else {
        const began = performance.now();
        let lingers = false;
        for await (const chunk of response.body ?? []) {
          signal.throwIfAborted();
          bytes += chunk.length;
          fault = excess(bytes, began);
          if (fault) break;
          yield { type: 'bytes', bytes: chunk };
          fault = earlyFault?.();
          if (fault) break;
          if (lingers) continue;
          lingers = isWhole?.() ?? false;
          watchdog.hangUpAfter(lingers ? LINGER_MS : idleMs);
        }
      }
    } catch (error) {
      if (signal.aborted) fault = { kind: 'stopped' };
      else fault = watchdog.signal.aborted ? { kind: 'silent', ms: idleMs } : networkFault(error);
    } finally {
      watchdog.dispose();
    }
    if (!fault) return;
    const delayMs = retries && (bytes === 0 || fault.kind === 'busy') ? retryDelay(fault, attempt) : undefined;
    if (delayMs === undefined) return yield { type: 'fault', fault };
    backoff.hold(delayMs);
    yield { type: 'retry', attempt, delayMs, fault };
  }
}

function excess(bytes: number, began: number): Fault | undefined {
  if (bytes > MAX_MEGABYTES * 1e6) return { kind: 'too-long', limit: `${MAX_MEGABYTES} MB` };
  const isLate = performance.now() - began > MAX_MINUTES * 60_000;
  return isLate ? { kind: 'too-long', limit: `${MAX_MINUTES} minutes` } : undefined;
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
    // If the error's body breaks off, its status is still reported.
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
