import { routeUrl } from '../../profiles/target';
import { KEY_AND_EVENTS, MODELS_ROUTE } from '../defaults';
import type { Protocol } from '../protocol';
import { importer } from './importer';
import source from './program.py?raw';
import { buildMessages } from './request';

/** Anthropic's Messages API. */
export const anthropic: Protocol = {
  ...KEY_AND_EVENTS,
  url: (target) => routeUrl(target, '/messages'),
  sends: 'messages',
  build: buildMessages,
  models: MODELS_ROUTE,
  importer,
  program: { source, labelsResults: false },
  fineTunes: false,
};
