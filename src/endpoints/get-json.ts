import { exchange } from '../http/exchange';
import type { Target } from '../profiles/types';
import { headersFor, type Connection } from './connection';
import { FailureWriter } from './failures';
import type { Failure } from './types';

const IDLE_MS = 15_000;

/** A short question to a server: a GET, or with a `body` a POST. */
export async function getJson(
  url: string,
  target: Target,
  connection: Connection,
  signal: AbortSignal,
  body?: string,
): Promise<{ value: object } | Failure> {
  const failures = new FailureWriter(target, connection.key);
  const request = { url, body, headers: headersFor(target, connection.key) };
  let text = '';
  for await (const event of exchange(request, { ...connection, signal, idleMs: IDLE_MS })) {
    if (event.type === 'fault') return failures.ofFault(event.fault, text !== '');
    if (event.type === 'text') text += event.text;
  }
  try {
    return { value: Object(JSON.parse(text)) as object };
  } catch {
    return failures.unreadable(text, true);
  }
}
