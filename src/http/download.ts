import { setTimeout as sleep } from 'node:timers/promises';
import { readRetryAfter, retryDelay } from './retry';
import type { Fetch, FetchResponse } from './types';

const MAX_REDIRECTS = 5;

export interface DownloadOptions {
  fetch: Fetch;
  signal: AbortSignal;
  /** The value of the `Authorization` header. Only the first URL's origin is sent it. */
  authorization?: string;
  /** Asks for the file from this byte on. A server that can do so answers 206. */
  from?: number;
}

/** Asks for a file, following redirects. A rate limit or a passing fault of the server's is waited out. */
export async function requestFile(url: string, options: DownloadOptions): Promise<FetchResponse> {
  for (let attempt = 1; ; attempt++) {
    const response = await followRedirects(url, options);
    const { status, headers } = response;
    const retryAfterMs = readRetryAfter(headers, '');
    const delayMs = retryDelay(
      { kind: 'status', status, body: '', location: null, retryAfterMs, mayRetry: true },
      attempt,
    );
    if (delayMs === undefined) return response;
    await discardBody(response);
    await sleep(delayMs, undefined, { signal: options.signal });
  }
}

/** Large files are often redirected to another host, which must not see the token. */
async function followRedirects(
  first: string,
  { fetch, signal, authorization, from }: DownloadOptions,
): Promise<FetchResponse> {
  let url = first;
  for (let hops = 0; ; hops++) {
    const headers: Record<string, string> = from ? { range: `bytes=${from}-` } : {};
    if (authorization && new URL(url).origin === new URL(first).origin) headers.authorization = authorization;
    const response = await fetch(url, { method: 'GET', headers, redirect: 'manual', signal });
    const next = response.status >= 300 && response.status < 400 ? response.headers.get('location') : null;
    if (next === null || hops === MAX_REDIRECTS) return response;
    await discardBody(response);
    url = new URL(next, url).href;
  }
}

/** An unread body keeps its connection, and so the process, alive. A stream can be closed only once it has been begun. */
export async function discardBody({ body }: FetchResponse): Promise<void> {
  const chunks = body?.[Symbol.asyncIterator]();
  await chunks?.next();
  await chunks?.return?.();
}

/** Why a download broke off. Node's `fetch` keeps the real reason in the error's cause. */
export function whyDownloadFailed(error: unknown): string {
  const { message, cause } = error as Error;
  return cause instanceof Error ? cause.message : message;
}
