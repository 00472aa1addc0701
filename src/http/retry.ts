import type { Fault } from './types';

/** As the vendors' own clients have it, less the two 5xx that mean "not supported". */
const PASSING_STATUS = /^(?:40[89]|429|5(?!01|05)\d\d)$/;
const PASSING_CODE = /^(?:ECONNRESET|EPIPE|ETIMEDOUT|EAI_AGAIN|UND_ERR_SOCKET)$/;

// llama.cpp answers 500 to a history that it or its template cannot read; OpenAI answers 429 to an empty account,
// Anthropic to a spend cap, Cohere to a month's quota and Gemini to a day's.
const LASTING_REASON =
  /Failed to parse (?:messages|tools?|input)|Jinja Exception|--jinja|mmproj|insufficient_quota|enforced_spend_limit_reached|calls \/ month|PerDayPerProject/;

/** Most rate limits count by the minute, so the waits after a 429 that names no time add up to more than that. */
const RETRIES = { rateLimit: 6, untimedRateLimit: 8, other: 3 };
const FIRST_DELAY_MS = 400;
const MAX_OWN_DELAY_MS = 20_000;
const MAX_DELAY_MS = 60_000;

/** Whether an error that came after a 200 is temporary, so that a retry may help. */
export function saysBusy(body: string): boolean {
  return (
    /overloaded|throttl|rate.?limit|too.many.requests|service.?unavailable/i.test(body) && !LASTING_REASON.test(body)
  );
}

/** How long to wait after this many failed attempts, or `undefined` if another would be of no use. */
export function retryDelay(fault: Fault, attempts: number): number | undefined {
  const status = fault.kind === 'status' ? fault : undefined;
  const passes = status
    ? status.mayRetry && PASSING_STATUS.test(String(status.status)) && !LASTING_REASON.test(status.body)
    : fault.kind === 'busy' || (fault.kind === 'network' && PASSING_CODE.test(fault.code));
  const afterRateLimit = status?.retryAfterMs === undefined ? RETRIES.untimedRateLimit : RETRIES.rateLimit;
  if (!passes || attempts > (status?.status === 429 ? afterRateLimit : RETRIES.other)) return undefined;
  // The jitter keeps concurrent runs from coming back at the same moment.
  const delay =
    status?.retryAfterMs ?? Math.min(FIRST_DELAY_MS * 2 ** (attempts - 1), MAX_OWN_DELAY_MS) * (1 + Math.random() / 4);
  return delay <= MAX_DELAY_MS ? Math.ceil(delay) : undefined;
}

/** `Retry-After` is seconds or a date. OpenAI and Azure also give milliseconds, and Gemini says it in the body. */
export function readRetryAfter(headers: { get(name: string): string | null }, body: string): number | undefined {
  const number = (text: string | null): number => (text?.trim() ? Number(text) : NaN);
  const after = headers.get('retry-after');
  const readings = [
    number(headers.get('retry-after-ms')),
    number(after) * 1000,
    Date.parse(after ?? '') - Date.now(),
    Number(/"retryDelay": *"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  const ms = readings.find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}
