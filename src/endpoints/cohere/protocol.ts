import { routeUrl } from '../../profiles/target';
import { KEY_AND_EVENTS } from '../defaults';
import type { ModelList, Protocol } from '../protocol';
import { listOf } from '../wire';
import { importer } from './importer';
import source from './program.py?raw';
import { buildChat } from './request';

interface Page {
  models?: { name?: unknown }[] | null;
  next_page_token?: unknown;
}

const models: ModelList = {
  url(target) {
    const url = new URL(routeUrl(target, '/models'));
    // Only the first version of its API lists models.
    url.pathname = url.pathname.replace(/\/v2\/models$/, '/v1/models');
    url.searchParams.set('endpoint', 'chat');
    return url.href;
  },
  readPage(page: Page) {
    if (!Array.isArray(page.models)) return undefined;
    const names = listOf(page.models).flatMap(({ name }) => (typeof name === 'string' ? name : []));
    return { names, next: ['page_token', page.next_page_token] };
  },
};

/** Cohere's v2 chat. */
export const cohere: Protocol = {
  ...KEY_AND_EVENTS,
  url: (target) => routeUrl(target, '/chat'),
  sends: 'messages',
  build: buildChat,
  models,
  importer,
  program: { source, labelsResults: true },
  fineTunes: false,
};
