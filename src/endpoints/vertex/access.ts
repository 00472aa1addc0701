// What Gemini and Claude share on Vertex AI: the login, and the list of models.
import { ok, problem } from '../../common/result';
import { headersFor } from '../connection';
import type { ModelList, Protocol } from '../protocol';
import { routeUrl } from '../../profiles/target';
import type { Target } from '../../profiles/types';
import { listOf } from '../wire';

/** An API key, for express mode, is known by how it starts. Any other key is an access token. */
const API_KEY = /^(?:AIza|AQ\.)/;

export const authenticateOnVertex: Protocol['authenticate'] = async ({ url }, target, { key }) => {
  const isApiKey = key !== undefined && API_KEY.test(key);
  const lacksProject = /^\/v\w+\/publishers\/.*:/.test(new URL(url).pathname);
  if (target.login && lacksProject && !isApiKey) {
    const advice = 'Set GOOGLE_CLOUD_PROJECT, or define an endpoint of the type "vertex" with a "project".';
    return problem('setup', `The endpoint "${target.name}" needs a Google Cloud project. ${advice}`);
  }
  if (!key && target.login) return (await import('./login')).logInToGoogle(target);
  const keyHeader = target.keyHeader ?? (isApiKey ? 'x-goog-api-key' : undefined);
  return ok({ headers: headersFor({ ...target, keyHeader }, key) });
};

interface Page {
  publisherModels?: { name?: unknown }[] | null;
  nextPageToken?: unknown;
}

/** A publisher's catalogue belongs to no project, and only the beta API lists it. */
function catalogueUrl(target: Target, publisher: string): string {
  const ownPart = /\/v1(?:beta1)?\/(?:projects\/[^/]+\/locations\/[^/]+\/)?publishers\/\w+/;
  return routeUrl(
    { ...target, baseUrl: target.baseUrl.replace(ownPart, `/v1beta1/publishers/${publisher}`) },
    '/models',
  );
}

export const VERTEX_MODELS: ModelList = {
  url: (target) => catalogueUrl(target, 'google'),
  secondUrl: (target) => catalogueUrl(target, 'anthropic'),
  readPage({ publisherModels, nextPageToken }: Page) {
    if (!Array.isArray(publisherModels)) return undefined;
    const names = listOf(publisherModels)
      .flatMap(({ name }) => (typeof name === 'string' ? name.replace(/^.*\//, '') : []))
      .filter((name) => /^(?:gemini|claude)-/.test(name) && !name.includes('embedding'));
    return { names, next: ['pageToken', nextPageToken] };
  },
};
