import type { Fault } from './types';

const PASSING_STATUS = new Set([408, 429, 500, 502, 503, 504, 529]);
const PASSING_CODE = /^(?:ECONNRESET|EPIPE|ETIMEDOUT|EAI_AGAIN|UND_ERR_SOCKET)$/;

// llama.cpp answers 500 to a history that it or its template cannot read; OpenAI answers 429 to an empty account.
const LASTING_REASON =
  /Failed to parse (?:messages|tools?|input)|Jinja Exception|--jinja|mmproj|insufficient_quota|calls \/ month/;

const RETRIES = { rateLimit: 6, other: 3 };
const FIRST_DELAY_MS = 400;
const MAX_DELAY_MS = 60_000;

/** How long to wait after this many failed attempts, or `undefined` if another would be of no use. */
export function retryDelay(fault: Fault, attempts: number): number | undefined {
  const status = fault.kind === 'status' ? fault : undefined;
  const passes = status
    ? PASSING_STATUS.has(status.status) && !LASTING_REASON.test(status.body)
    : fault.kind === 'network' && PASSING_CODE.test(fault.code);
  if (!passes || attempts > (status?.status === 429 ? RETRIES.rateLimit : RETRIES.other)) return undefined;
  // The jitter keeps concurrent runs from coming back at the same moment.
  const delay = status?.retryAfterMs ?? FIRST_DELAY_MS * 2 ** (attempts - 1) * (1 + Math.random() / 4);
  return delay <= MAX_DELAY_MS ? Math.ceil(delay) : undefined;
}

/** `Retry-After` is seconds or a date. OpenAI and Azure also give milliseconds. */
export function readRetryAfter(headers: { get(name: string): string | null }): number | undefined {
  const number = (text: string | null): number => (text?.trim() ? Number(text) : NaN);
  const after = headers.get('retry-after');
  const readings = [number(headers.get('retry-after-ms')), number(after) * 1000, Date.parse(after ?? '') - Date.now()];
  const ms = readings.find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}
