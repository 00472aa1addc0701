import { routeUrl } from '../../profiles/target';
import type { Target } from '../../profiles/types';
import { KEY_AND_EVENTS } from '../defaults';
import type { ModelList, Protocol } from '../protocol';
import { authenticateOnVertex, VERTEX_MODELS } from '../vertex/access';
import { listOf } from '../wire';
import { importer } from './importer';
import source from './program.py?raw';
import { buildContents } from './request';

interface Page {
  models?: { name?: unknown; supportedGenerationMethods?: string[] }[] | null;
  nextPageToken?: unknown;
}

const GEMINI_MODELS: ModelList = {
  url: (target) => routeUrl(target, '/models'),
  readPage({ models, nextPageToken }: Page) {
    if (!Array.isArray(models)) return undefined;
    const names = listOf(models)
      .filter(({ supportedGenerationMethods: methods }) => methods?.includes('generateContent') ?? true)
      .flatMap(({ name }) => (typeof name === 'string' ? name.replace(/^models\//, '') : []));
    return { names, next: ['pageToken', nextPageToken] };
  },
};

const isVertex = ({ profile }: Target): boolean => profile.name === 'vertex';
const modelsOf = (target: Target): ModelList => (isVertex(target) ? VERTEX_MODELS : GEMINI_MODELS);

/** Google's `generateContent`, which the Gemini API and Vertex AI share. They differ in login and in their lists. */
export const gemini: Protocol = {
  url(target, streams) {
    const model = encodeURIComponent((target.model ?? '').replace(/^(?:.*\/)?models\/|^google\//, ''));
    const url = new URL(routeUrl(target, `/models/${model}:${streams ? 'streamGenerateContent' : 'generateContent'}`));
    if (streams) url.searchParams.set('alt', 'sse');
    return url.href;
  },
  streamKeys: undefined,
  authenticate: (request, target, connection) =>
    (isVertex(target) ? authenticateOnVertex : KEY_AND_EVENTS.authenticate)(request, target, connection),
  framing: KEY_AND_EVENTS.framing,
  sends: 'messages',
  build: buildContents,
  models: {
    url: (target) => modelsOf(target).url(target),
    secondUrl: (target) => modelsOf(target).secondUrl?.(target),
    readPage: (page, target) => modelsOf(target).readPage(page, target),
  },
  importer,
  program: { source, labelsResults: false, conversationKey: 'contents' },
  fineTunes: false,
};
