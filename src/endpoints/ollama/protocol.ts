import { JsonLines } from '../../http/framing';
import { routeUrl } from '../../profiles/target';
import type { Target } from '../../profiles/types';
import { KEY_AND_EVENTS, MODELS_ROUTE } from '../defaults';
import type { Protocol } from '../protocol';
import { importer } from './importer';
import source from './program.py?raw';
import { buildChat } from './request';

/** Ollama's own API. Unlike its OpenAI-style route, it can be told not to drop the start of a long chat. */
export const ollama: Protocol = {
  ...KEY_AND_EVENTS,
  url: (target) => urlOf(target, '/api/chat'),
  framing: () => new JsonLines(),
  sends: 'messages',
  build: buildChat,
  models: { ...MODELS_ROUTE, url: (target) => urlOf(target, '/v1/models') },
  importer,
  program: { source, labelsResults: false },
  fineTunes: false,
};

/** People give Ollama's address with `/v1`, with `/api` or with neither. */
function urlOf(target: Target, route: string): string {
  return routeUrl({ ...target, baseUrl: target.baseUrl.replace(/(?<!\/)\/(?:v1|api)\/*(?=\?|$)/, '') }, route);
}
