import { withKeys } from '../chat/read';
import type { Chat } from '../chat/types';
import { ok, problem, type Problem, type Result } from '../common/result';
import { asObject, type JsonObject } from '../json/value';
import { BASE_URL_KEY_VARIABLE } from '../trust/environment';
import { forCloudModel } from './clouds';
import { isBaseUrl, withoutRoute } from './definitions';
import { narrowedToClaude } from './models';
import { azureDeployment, isSameService, openaiProfileFor } from './openai-family';
import { BUILT_IN, profileNamed, PROFILES } from './profiles';
import type { Definitions, EndpointDefinition, Environment, Profile, Target } from './types';

/** What the user chose outside the file. The first three beat the file; the default yields to it. */
export interface TargetChoice {
  endpoint?: string;
  model?: string;
  baseUrl?: string;
  definitions?: Definitions;
  defaultEndpoint?: string;
  /** Where a cloud's region and project are looked for, if not in the process's own environment. */
  env?: Environment;
}

/** The base URL of a replay. It is never contacted. */
export const NOWHERE = 'http://replay.invalid';

/** `about` is what has to be mended. */
type NoTarget = Problem<'setup'> & { about: 'name' | 'address' };

export function resolveTarget(chat: Chat, choice: TargetChoice = {}): Result<Target, NoTarget> {
  const { baseUrl: flagUrl, definitions } = choice;
  const fallback = flagUrl === undefined ? undefined : 'openai-compatible';
  const name = choice.endpoint || chat.endpoint || choice.defaultEndpoint || fallback;
  if (name === undefined)
    return { ...problem('setup', `No endpoint is named. ${choices(definitions)}`), about: 'name' };
  const profile = profileOf(name, definitions);
  if (!profile) return { ...problem('setup', unknownEndpoint(name, definitions)), about: 'name' };

  const definition: Partial<EndpointDefinition> = definitions?.get(name) ?? {};
  const keepsFile = !replacesEndpoint(chat, name);
  const namedModel = choice.model || (keepsFile && chat.model) || definition.model;
  const cloud = profile.cloud?.address(definition, choice.env ?? process.env, namedModel);
  const homeUrl = cloud?.baseUrl ?? definition.baseUrl ?? profile.baseUrl ?? '';
  const baseUrl = profile.runsIn ? '' : withoutRoute(flagUrl ?? homeUrl);
  if (!profile.runsIn && !isBaseUrl(baseUrl)) {
    const message = `The endpoint "${name}" needs a base URL that starts with http:// or https://, with no password in it.`;
    return { ...problem('setup', message), about: 'address' };
  }
  // A vendor's key belongs to the vendor's origin, and a definition's headers to the definition's.
  const isVendor = sameOrigin(baseUrl, profile.baseUrl) || isCloudHost(baseUrl, profile);
  const ownVariables = definition.apiKeyEnv ? [definition.apiKeyEnv] : isVendor ? profile.keyVariables : [];
  const logsIn = flagUrl === undefined && !definition.apiKeyEnv && (definition.login ?? isVendor);
  const login = logsIn ? cloud?.login : undefined;
  const wantsKey =
    (isVendor && profile.place === 'hosted') || (flagUrl === undefined && definition.apiKeyEnv !== undefined);
  const model = namedModel || azureDeployment(baseUrl) || profile.defaultModel;
  const extraBody = keepsFile ? asObject(chat.root.get('extra_body')) : undefined;
  return ok({
    name,
    profile:
      openaiProfileFor(profile, model ?? '', chat, extraBody) ??
      narrowedToClaude(forCloudModel(profile, model), model ?? ''),
    baseUrl,
    model,
    extraBody,
    keyVariables: flagUrl === undefined ? ownVariables : [BASE_URL_KEY_VARIABLE],
    needsKey: wantsKey && !login,
    login,
    keyHeader: definition.apiKeyHeader ?? profile.keyHeader,
    headers: { ...profile.headers, ...(sameOrigin(baseUrl, homeUrl) && definition.headers) },
    idleTimeoutMs: definition.idleTimeoutMs,
  });
}

/** The chat with a variant's keys. Replacing the endpoint that the file names drops its `model` and `extra_body`. */
export function withOverrides(chat: Chat, keys: JsonObject): Chat {
  const dropped = replacesEndpoint(chat, keys.get('endpoint')) ? ['model', 'extra_body'] : [];
  return withKeys(chat, [...dropped.map((key) => [key, undefined] as const), ...keys]);
}

export function profileOf(name: string, definitions?: Definitions): Profile | undefined {
  return profileNamed(definitions?.get(name)?.type ?? name);
}

export function endpointNames(definitions?: Definitions): string[] {
  return [...new Set([...(definitions?.keys() ?? []), ...BUILT_IN.map(({ name }) => name)])];
}

export function unknownEndpoint(name: string, definitions?: Definitions): string {
  // Anything but a plain name may be a pasted API key, so the message does not quote it.
  const isPlain = /^[\p{L}\p{N}_ .-]{1,24}$/u.test(name);
  const fault = isPlain
    ? `There is no endpoint named "${name}".`
    : 'An endpoint is given by its name, never by a URL or a key.';
  return `${fault} ${choices(definitions)}`;
}

/** Every variable that may hold some endpoint's key. No handler may read these. */
export function keyVariables(definitions?: Definitions): string[] {
  const own = [...(definitions?.values() ?? [])].flatMap(({ apiKeyEnv }) => apiKeyEnv ?? []);
  const builtIn = Object.values(PROFILES).flatMap((profile) => profile.keyVariables);
  return [...new Set([BASE_URL_KEY_VARIABLE, ...builtIn, ...own])];
}

export function keyFromEnvironment(target: Target, env: Record<string, string | undefined>): string | undefined {
  return target.keyVariables.map((name) => env[name]?.trim()).find(Boolean);
}

/** A route under the base URL. A query, such as Azure's `api-version`, stays at the end. */
export function routeUrl({ baseUrl, profile }: Target, route: string): string {
  if (profile.runsIn) return `${profile.name}:${route}`;
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/+$/, '') + route;
  return url.href;
}

function replacesEndpoint(chat: Chat, endpoint: unknown): boolean {
  return endpoint !== undefined && chat.endpoint !== undefined && !isSameService(endpoint, chat.endpoint);
}

function isCloudHost(url: string, { cloud }: Profile): boolean {
  return url.startsWith('https:') && (cloud?.hosts.test(new URL(url).hostname) ?? false);
}

function sameOrigin(url: string, other: string | undefined): boolean {
  return Boolean(other) && URL.parse(url)?.origin === URL.parse(other!)?.origin;
}

function choices(definitions: Definitions | undefined): string {
  return `Choose one of: ${endpointNames(definitions).join(', ')}.`;
}
