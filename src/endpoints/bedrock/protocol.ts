import { ok } from '../../common/result';
import { routeUrl } from '../../profiles/target';
import type { Target } from '../../profiles/types';
import { headersFor } from '../connection';
import type { ModelList, Protocol } from '../protocol';
import { listOf } from '../wire';
import { importer } from './importer';
import source from './program.py?raw';
import { buildConverse } from './request';

interface Page {
  inferenceProfileSummaries?: { inferenceProfileId?: unknown }[] | null;
  modelSummaries?: { modelId?: unknown }[] | null;
  nextToken?: unknown;
}

/** The lists are on another host than the models. */
function listUrl(target: Target, route: string): string {
  return routeUrl({ ...target, baseUrl: target.baseUrl.replace('//bedrock-runtime', '//bedrock') }, route);
}

/** Most newer models answer only under the id of an inference profile, and the others only under their own. */
const MODELS: ModelList = {
  url: (target) => listUrl(target, '/inference-profiles'),
  secondUrl(target) {
    const url = new URL(listUrl(target, '/foundation-models'));
    url.searchParams.set('byOutputModality', 'TEXT');
    url.searchParams.set('byInferenceType', 'ON_DEMAND');
    return url.href;
  },
  readPage({ inferenceProfileSummaries: profiles, modelSummaries: models, nextToken }: Page) {
    if (!Array.isArray(profiles ?? models)) return undefined;
    const ids = [...listOf(profiles).map((one) => one.inferenceProfileId), ...listOf(models).map((one) => one.modelId)];
    return { names: ids.filter((id) => typeof id === 'string'), next: ['nextToken', nextToken] };
  },
};

/** Amazon Bedrock's Converse API. */
export const bedrock: Protocol = {
  url: (target, streams) =>
    routeUrl(target, `/model/${encodeURIComponent(target.model ?? '')}/${streams ? 'converse-stream' : 'converse'}`),
  streamKeys: undefined,
  async authenticate(request, target, { key }) {
    const { login } = target;
    if (!login || (key && !login.isRegionGuessed)) return ok({ headers: headersFor(target, key) });
    return (await import('./login')).logInToAws(request, target, login, key);
  },
  framing: async () => new (await import('./event-stream')).EventStream(),
  sends: 'messages',
  build: buildConverse,
  models: MODELS,
  importer,
  program: { source, labelsResults: false, conversationKey: 'messages' },
  fineTunes: false,
};
