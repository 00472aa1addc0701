import { routeUrl } from '../../profiles/target';
import { KEY_AND_EVENTS, MODELS_ROUTE } from '../defaults';
import type { Protocol } from '../protocol';
import { completionImporter, mistralImporter } from './importer';
import source from './program.py?raw';
import { buildCompletion } from './request';

/** Chat Completions, which most servers speak. */
export const openai: Protocol = {
  ...KEY_AND_EVENTS,
  url: (target) => routeUrl(target, '/chat/completions'),
  sends: 'messages',
  build: buildCompletion,
  models: MODELS_ROUTE,
  importer: completionImporter,
  program: { source, labelsResults: false },
  fineTunes: true,
};

/** Mistral's dialect of it, which has chunks for thinking and references. */
export const mistral: Protocol = { ...openai, importer: mistralImporter };
