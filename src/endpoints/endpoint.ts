import type { Chat } from '../chat/types';
import type { Fetch } from '../http/types';
import type { Target } from '../profiles/types';
import { howToSetKey, secretsOf, type Connection } from './connection';
import type { ModelRequest } from './protocol';
import { buildRequest } from './request';
import { sendRequest } from './send';
import type { Endpoint, Failure } from './types';

export interface EndpointOptions extends Connection {
  /** The time that a template is told, so that a recorded prompt stays the same. */
  now?: Date;
  /** Stands between the endpoint and `fetch`, as a recorder does. It is told what it must not keep. */
  tap?: (fetch: Fetch, secrets: string[]) => Fetch;
  /** The editor's own models, which only the editor can supply. */
  vscode?: (target: Target) => Endpoint;
}

export function createEndpoint(target: Target, options: EndpointOptions): Endpoint {
  if (target.profile.protocol === 'vscode' && options.vscode) return options.vscode(target);
  const fetch = options.tap?.(options.fetch, secretsOf(target, options.key)) ?? options.fetch;
  return {
    name: target.name,
    async *send(chat, signal) {
      const request = await prepareRequest(chat, target);
      if ('kind' in request) yield { type: 'failure', failure: request };
      else yield* sendRequest(request, target, { ...options, fetch }, signal);
    },
  };
}

/** The request that `send` would make. */
export function prepareRequest(chat: Chat, target: Target): Promise<ModelRequest | Failure> {
  return Promise.resolve(buildRequest(chat, target));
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
