import { ok, type Result } from '../common/result';
import { exchange } from '../http/exchange';
import type { Target } from '../profiles/types';
import type { Connection } from './connection';
import { FailureWriter } from './failures';
import { authenticate } from './send';
import type { Failure } from './types';

const IDLE_MS = 15_000;

/** A short question to a server: a GET, or with a `body` a POST. */
export async function getJson(
  url: string,
  target: Target,
  connection: Connection,
  signal: AbortSignal,
  body?: string,
): Promise<Result<object, Failure>> {
  const login = await authenticate(url, body, target, connection);
  if (!login.ok) return login;
  const { headers, secrets } = login.value;
  const failures = new FailureWriter(target, connection.key, secrets);
  const chunks: Uint8Array[] = [];
  for await (const event of exchange(
    { url: login.value.url ?? url, body, headers },
    { ...connection, signal, idleMs: IDLE_MS },
  )) {
    if (event.type === 'fault') return failures.ofFault(event.fault, chunks.length > 0);
    if (event.type === 'bytes') chunks.push(event.bytes);
  }
  const text = Buffer.concat(chunks).toString();
  try {
    const value = Object(JSON.parse(text)) as object;
    return failures.inPayload(value) ?? ok(value);
  } catch {
    return failures.unreadable(text, true);
  }
}
