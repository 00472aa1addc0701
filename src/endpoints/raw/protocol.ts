import { routeUrl } from '../../profiles/target';
import { KEY_AND_EVENTS, MODELS_ROUTE } from '../defaults';
import type { Protocol } from '../protocol';

/** The completions route, with a prompt that we render. */
export const raw: Protocol = {
  ...KEY_AND_EVENTS,
  url: (target) => routeUrl(target, '/completions'),
  sends: 'prompt',
  // The template engine is large, and no other protocol needs it.
  build: async (...args) => (await import('./request')).buildPrompt(...args),
  models: MODELS_ROUTE,
  importer: undefined,
  program: undefined,
  fineTunes: false,
};
