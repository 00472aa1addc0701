import { ok, type Result } from '../../common/result';
import { createEndpoint, missingKey, type EndpointOptions } from '../../endpoints/endpoint';
import { listModels } from '../../endpoints/models';
import type { Endpoint, Failure } from '../../endpoints/types';
import { backoffFor } from '../../http/backoff';
import type { Target } from '../../profiles/types';

// The global `fetch` is the extension host's, which follows VS Code's proxy and certificate settings.

export function connect(
  target: Target,
  key: string | undefined,
  options?: Partial<EndpointOptions>,
): Result<Endpoint, Failure> {
  const backoff = backoffFor(target.baseUrl);
  return missingKey(target, key) ?? ok(createEndpoint(target, { fetch, key, backoff, ...options }));
}

export async function modelsOf(
  target: Target,
  key: string | undefined,
  signal: AbortSignal,
): Promise<Result<string[], Failure>> {
  return missingKey(target, key) ?? listModels(target, { fetch, key, retries: false }, signal);
}
