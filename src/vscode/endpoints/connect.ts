import { createEndpoint, missingKey, type EndpointOptions } from '../../endpoints/endpoint';
import { listModels } from '../../endpoints/models';
import type { Endpoint, Failure } from '../../endpoints/types';
import { Backoff } from '../../http/backoff';
import type { Target } from '../../profiles/types';

const backoffs = new Map<string, Backoff>();

// The global `fetch` is the extension host's, which follows VS Code's proxy and certificate settings.

export function connect(
  target: Target,
  key: string | undefined,
  options?: Partial<EndpointOptions>,
): Endpoint | Failure {
  if (!backoffs.has(target.baseUrl)) backoffs.set(target.baseUrl, new Backoff());
  const backoff = backoffs.get(target.baseUrl);
  return missingKey(target, key) ?? createEndpoint(target, { fetch, key, backoff, ...options });
}

export async function modelsOf(
  target: Target,
  key: string | undefined,
  signal: AbortSignal,
): Promise<string[] | Failure> {
  return missingKey(target, key) ?? listModels(target, { fetch, key, retries: false }, signal);
}
