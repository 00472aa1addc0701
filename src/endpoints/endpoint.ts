import type { Chat } from '../chat/types';
import type { Fetch } from '../http/types';
import type { Target } from '../profiles/types';
import { isLlamaCpp, type LoadProblem, type Model, type TemplateAccess } from '../prompt/source/types';
import { howToSetKey, secretsOf, type Connection } from './connection';
import type { ModelRequest } from './protocol';
import { buildRequest } from './request';
import { sendRequest } from './send';
import type { Endpoint, Failure } from './types';

interface RequestOptions {
  /** How to reach the chat's template. Without it, a raw endpoint has only the built-in ones. */
  templates?: TemplateAccess;
  /** The time that a template is told, so that a recorded prompt stays the same. */
  now?: Date;
}

export interface EndpointOptions extends Connection, RequestOptions {
  /** Stands between the endpoint and `fetch`, as a recorder does. It is told what it must not keep. */
  tap?: (fetch: Fetch, secrets: string[]) => Fetch;
}

const NO_FILES: TemplateAccess = { scope: { folder: '/', roots: [] }, approve: () => Promise.resolve(false) };

export function createEndpoint(target: Target, options: EndpointOptions): Endpoint {
  const fetch = options.tap?.(options.fetch, secretsOf(target, options.key)) ?? options.fetch;
  let served: Model | LoadProblem | undefined;
  return {
    name: target.name,
    async *send(chat, signal) {
      const link = { target, connection: { ...options, fetch }, signal };
      const server = async (): Promise<Model | LoadProblem> =>
        served?.ok ? served : (served = await (await import('./raw/server')).serverModel(link));
      const { templates: given = NO_FILES, now } = options;
      const hub = given.hub && { ...given.hub, signal };
      const templates = { ...given, hub, server: isLlamaCpp(target.profile) ? server : undefined };
      const request = await prepareRequest(chat, target, { templates, now });
      if ('kind' in request) yield { type: 'failure', failure: request };
      else yield* sendRequest(request, target, { ...options, fetch }, signal);
    },
  };
}

/** The request that `send` would make. */
export async function prepareRequest(
  chat: Chat,
  target: Target,
  { templates = NO_FILES, now }: RequestOptions = {},
): Promise<ModelRequest | Failure> {
  const { protocol, documents } = target.profile;
  if (protocol === 'raw') return (await import('./raw/request')).rawRequest(chat, target, templates, now);
  const namesTemplate = ['template', 'tokenizer', 'chat_template'].some((key) => chat.root.has(key));
  if (documents !== 'template' || !namesTemplate) return buildRequest(chat, target);
  return buildRequest(chat, target, await (await import('../prompt/source/in-hand')).templateFacts(chat, templates));
}

/** Why a request with this key is not worth making, if it is not. */
export function missingKey(target: Target, key: string | undefined): Failure | undefined {
  if (key && /[^ -~]/.test(key)) {
    return {
      kind: 'key',
      message: `The key for "${target.name}" holds a line break or another character that no key has. Set it again.`,
    };
  }
  if (key || !target.needsKey) return undefined;
  return { kind: 'key', message: `The endpoint "${target.name}" needs an API key. ${howToSetKey(target)}` };
}
