import { azureDeployment } from '../../profiles/openai-family';
import { routeUrl } from '../../profiles/target';
import type { Target } from '../../profiles/types';
import { KEY_AND_EVENTS, MODELS_ROUTE } from '../defaults';
import type { Protocol } from '../protocol';
import { importer } from './importer';
import source from './program.py?raw';
import { buildResponse } from './request';

/** OpenAI's Responses API, which Azure, Bedrock, xAI, DeepSeek and others serve too. */
export const responses: Protocol = {
  ...KEY_AND_EVENTS,
  url,
  sends: 'messages',
  build: buildResponse,
  models: MODELS_ROUTE,
  importer,
  program: { source, labelsResults: false, conversationKey: 'input' },
  fineTunes: false,
};

/** Azure has no such route under a deployment's address. It is on the same host, and needs no `api-version`. */
function url(target: Target): string {
  const address = new URL(routeUrl(target, '/responses'));
  if (azureDeployment(target.baseUrl) === undefined) return address.href;
  address.pathname = address.pathname.replace(/deployments\/[^/]+(?=\/responses$)/, 'v1');
  address.searchParams.delete('api-version');
  return address.href;
}
