// What most protocols have in common. Each one picks what fits it.
import { ok } from '../common/result';
import { ServerSentEvents } from '../http/framing';
import { routeUrl } from '../profiles/target';
import { headersFor } from './connection';
import type { ModelList, Protocol } from './protocol';
import { listOf } from './wire';

/** A key in a header, `"stream": true` in the body, and server-sent events back. */
export const KEY_AND_EVENTS: Pick<Protocol, 'authenticate' | 'streamKeys' | 'framing'> = {
  authenticate: (_request, target, { key }) => ok({ headers: headersFor(target, key) }),
  streamKeys: ({ profile, extraBody }) => {
    const asksForUsage = profile.asksForUsage && extraBody?.get('stream') !== false;
    return { stream: true, ...(asksForUsage && { stream_options: { include_usage: true } }) };
  },
  framing: () => new ServerSentEvents(),
};

interface Page {
  object?: unknown;
  data?: Model[] | null;
  models?: Model[] | null;
  has_more?: unknown;
  last_id?: unknown;
}

interface Model {
  id?: unknown;
  name?: unknown;
  /** Mistral's. */
  capabilities?: { completion_chat?: unknown } | null;
}

/** `GET /models`, as OpenAI defined it and others copied it. */
export const MODELS_ROUTE: ModelList = {
  url: (target) => routeUrl(target, '/models'),
  readPage({ object, data, models, has_more: hasMore, last_id: lastId }: Page, { profile }) {
    // For no models, Ollama gives a `data` of null, and Mistral may give none.
    if (!Array.isArray(data ?? models) && object !== 'list') return undefined;
    const names = listOf(data ?? models)
      .filter(({ capabilities }) => capabilities?.completion_chat !== false)
      .map(({ id, name }) => id ?? name)
      .filter((name) => typeof name === 'string')
      .map((name) => name.replace(profile.listedPrefix ?? '', ''));
    return { names, next: ['after_id', hasMore && lastId] };
  },
};
