import type { Chat } from '../chat/types';
import { ok, problem, type Result } from '../common/result';
import type { Fetch } from '../http/types';
import type { Target } from '../profiles/types';
import type { LoadProblem, Model, TemplateAccess } from '../prompt/source/types';
import { howToSetKey, secretsInReplies, type Connection } from './connection';
import type { ModelRequest } from './protocol';
import { protocolOf } from './registry';
import { buildRequest, finishRequest } from './request';
import { sendRequest } from './send';
import type { Endpoint, Failure, ReplyEvent } from './types';

interface RequestOptions {
  /** How to reach the chat's template. Without it, a raw endpoint has only the built-in ones. */
  templates?: TemplateAccess;
  /** The time that a template is told, so that a recorded prompt stays the same. */
  now?: Date;
}

export interface EndpointOptions extends Connection, RequestOptions {
  /** Stands between the endpoint and `fetch`, as a recorder does. It is told what it must not keep, and a login adds to that. */
  tap?: (fetch: Fetch, secrets: ReadonlySet<string>) => Fetch;
}

const TEMPLATE_KEYS = ['template', 'tokenizer', 'chat_template'];
export const NO_FILES: TemplateAccess = { scope: { folder: '/', roots: [] }, approve: () => Promise.resolve(false) };

/** Runs may share it. */
export function createEndpoint(target: Target, options: EndpointOptions): Endpoint {
  const own = endpointOfProtocol(target, options);
  if (!target.profile.fallback) return own;
  return { name: target.name, send: (chat, signal) => sendOrFallBack(own, chat, target, options, signal) };
}

async function* sendOrFallBack(
  own: Endpoint,
  chat: Chat,
  target: Target,
  options: EndpointOptions,
  signal: AbortSignal,
): AsyncGenerator<ReplyEvent, void, void> {
  const { fallback, title } = target.profile;
  const message = `The server lacks ${title}'s own route, so its OpenAI-style one is used. That may drop the start of a long chat.`;
  for await (const event of own.send(chat, signal)) {
    if (event.type === 'failure' && event.failure.lacksRoute) {
      yield { type: 'note', message };
      yield* endpointOfProtocol({ ...target, profile: fallback! }, options).send(chat, signal);
    } else {
      yield event;
    }
  }
}

function endpointOfProtocol(target: Target, options: EndpointOptions): Endpoint {
  const { templates: given = NO_FILES, now } = options;
  const secrets = new Set(secretsInReplies(target, options.key));
  const fetch = options.tap?.(options.fetch, secrets) ?? options.fetch;
  const connection = { ...options, fetch, secrets };
  let served: Model | LoadProblem | undefined;

  const templatesUntil = (signal: AbortSignal): TemplateAccess => {
    const server = async (): Promise<Model | LoadProblem> =>
      served?.ok ? served : (served = await (await import('./raw/server')).serverModel({ target, connection, signal }));
    return {
      ...given,
      hub: given.hub && { ...given.hub, signal },
      server: target.profile.llamaRoutes ? server : undefined,
      // The template is fetched from the engine, and not read from the model's file, so that a recording holds it and
      // replays without the model.
      weights: target.profile.runsIn === 'child-process' ? server : undefined,
    };
  };
  return {
    name: target.name,
    send: (chat, signal) =>
      prepareAndSend(chat, target, { templates: templatesUntil(signal), now }, connection, signal),
  };
}

async function* prepareAndSend(
  chat: Chat,
  target: Target,
  options: RequestOptions,
  connection: Connection,
  signal: AbortSignal,
): AsyncGenerator<ReplyEvent, void, void> {
  const request = await prepareRequest(chat, target, options);
  if (!request.ok) yield { type: 'failure', failure: request };
  else yield* sendRequest(request.value, target, connection, signal);
}

/** The request that `send` would make or, with `streams: false`, one that asks for the whole reply at once. */
export async function prepareRequest(
  chat: Chat,
  target: Target,
  { templates = NO_FILES, now, streams = true }: RequestOptions & { streams?: boolean } = {},
): Promise<Result<ModelRequest, Failure>> {
  const protocol = protocolOf(target.profile);
  if (protocol.sends === 'prompt') {
    const built = await protocol.build(chat, target, templates, now);
    return built.ok ? ok(finishRequest(built.value, built.value.outgoing, target, streams)) : built;
  }
  const needsTemplate = target.profile.documents === 'template' && TEMPLATE_KEYS.some((key) => chat.root.has(key));
  const facts = needsTemplate ? await (await import('../prompt/source/in-hand')).templateFacts(chat, templates) : {};
  return buildRequest(chat, target, facts, streams);
}

/** Why a request with this key is not worth making, if it is not. */
export function missingKey(target: Target, key: string | undefined): Failure | undefined {
  if (key && /[^ -~]/.test(key)) {
    return problem(
      'key',
      `The key for "${target.name}" holds a line break or another character that no key has. Set it again.`,
    );
  }
  if (key || !target.needsKey) return undefined;
  return problem('key', `The endpoint "${target.name}" needs an API key. ${howToSetKey(target)}`);
}
