import { routeUrl } from '../profiles/target';
import type { Target } from '../profiles/types';
import type { Connection } from './connection';
import { FailureWriter } from './failures';
import { getJson } from './get-json';
import type { Failure } from './types';
import { listOf } from './wire';

const MAX_PAGES = 20;

interface Page {
  object?: unknown;
  data?: Model[] | null;
  has_more?: unknown;
  last_id?: unknown;
  /** Cohere's. */
  models?: Model[] | null;
  next_page_token?: unknown;
}

interface Model {
  id?: unknown;
  name?: unknown;
  /** Mistral's. */
  capabilities?: { completion_chat?: unknown } | null;
}

/** The names of the endpoint's models, in its own order. */
export async function listModels(
  target: Target,
  connection: Connection,
  signal: AbortSignal,
): Promise<string[] | Failure> {
  const url = new URL(routeUrl(target, '/models'));
  if (target.profile.protocol === 'cohere') {
    // Only the first version of its API lists models.
    url.pathname = url.pathname.replace(/\/v2\/models$/, '/v1/models');
    url.searchParams.set('endpoint', 'chat');
  }
  const names = new Set<string>();
  for (let count = 0; count < MAX_PAGES; count++) {
    const result = await getJson(url.href, target, connection, signal);
    if ('kind' in result) return result;
    const page: Page = result.value;
    // For no models, Ollama gives a `data` of null, and Mistral may give none.
    if (!Array.isArray(page.data ?? page.models) && page.object !== 'list') {
      return new FailureWriter(target, connection.key).unreadable(JSON.stringify(page), true);
    }
    for (const { id, name, capabilities } of listOf(page.data ?? page.models)) {
      const model = id ?? name;
      // Gemini lists "models/NAME", and is asked for "NAME".
      const prefix = target.profile.name === 'gemini' ? /^models\// : '';
      if (typeof model === 'string' && capabilities?.completion_chat !== false) names.add(model.replace(prefix, ''));
    }
    const [parameter, next] = page.has_more ? ['after_id', page.last_id] : ['page_token', page.next_page_token];
    if (typeof next !== 'string' || next === '') break;
    url.searchParams.set(parameter, next);
  }
  return [...names];
}
