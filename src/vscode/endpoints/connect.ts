import { ok, type Result } from '../../common/result';
import { createEndpoint, missingKey, type EndpointOptions } from '../../endpoints/endpoint';
import { listModels } from '../../endpoints/models';
import type { Endpoint, Failure } from '../../endpoints/types';
import { backoffFor } from '../../http/backoff';
import { nodeClientFor } from '../../http/node-client';
import type { Fetch } from '../../http/types';
import type { Target } from '../../profiles/types';

const FETCH_IDLE_MS = 300_000;

// The global `fetch` is the extension host's, which follows VS Code's proxy and certificate settings.

export function connect(
  target: Target,
  key: string | undefined,
  options?: Partial<EndpointOptions>,
): Result<Endpoint, Failure> {
  const backoff = backoffFor(target.baseUrl);
  return missingKey(target, key) ?? ok(createEndpoint(target, { fetch: fetchFor(target), key, backoff, ...options }));
}

export async function modelsOf(
  target: Target,
  key: string | undefined,
  signal: AbortSignal,
): Promise<Result<string[], Failure>> {
  return missingKey(target, key) ?? listModels(target, { fetch, key, retries: false }, signal);
}

/** `fetch` gives up by itself after five minutes of silence, and the editor's copy of it cannot be told to wait longer. */
function fetchFor({ idleTimeoutMs = 0 }: Target): Fetch {
  return idleTimeoutMs > FETCH_IDLE_MS ? async (url, init) => (await nodeClientFor(new URL(url)))(init) : fetch;
}
