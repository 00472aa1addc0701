import { bedrock, geminiNative, vertex } from './clouds';
import { BASIC, compatible } from './compatible';
import { anthropic, cohere, gemini, mistral, openai, openrouter } from './hosted';
import { embedded, llamacpp, llamacppRaw, lmstudio, ollama, raw, vllm } from './local';
import { gptVersion } from './models';
import { deepseek, openaiResponses } from './openai-family';
import type { Setting } from './settings';
import type { Profile, ProfileName } from './types';

/** The templates of Mistral's models take no other id, on any host. */
export const MISTRAL_CALL_ID = mistral.callId!;

const vscode: Profile = {
  ...compatible,
  name: 'vscode',
  title: "VS Code's language models",
  protocol: 'vscode',
  runsIn: 'editor',
  settings: BASIC,
  settingNames: undefined,
  refusedShapes: [],
  toolChoices: ['required'],
  toolChoiceWords: undefined,
  strictTools: false,
  needsSchema: true,
  callId: openrouter.callId,
  asksForUsage: false,
};

export const PROFILES: Readonly<Record<ProfileName, Profile>> = {
  openai,
  'openai-responses': openaiResponses,
  mistral,
  cohere,
  anthropic,
  gemini,
  'gemini-native': geminiNative,
  vertex,
  bedrock,
  deepseek,
  openrouter,
  ollama,
  llamacpp,
  vllm,
  lmstudio,
  'llamacpp-raw': llamacppRaw,
  'vllm-raw': raw(vllm, 'vllm-raw'),
  embedded,
  vscode,
  'openai-compatible': compatible,
};

/** The endpoints that a file can name without a definition. */
export const BUILT_IN: readonly Profile[] = Object.values(PROFILES).filter((profile) => profile !== compatible);

export function profileNamed(name: string): Profile | undefined {
  return Object.hasOwn(PROFILES, name) ? PROFILES[name as ProfileName] : undefined;
}

/** The endpoint for a chat that names none: that of its model's vendor, or else OpenAI's. */
export function profileOfModel(model = ''): Profile {
  return BUILT_IN.find(({ ownModels }) => ownModels?.test(model)) ?? openai;
}

/**
 * The vendor whose own service a model's name implies. Other hosts mark their copies of open models with a size, a tag or
 * a folder, and those names imply nothing.
 */
export function vendorOfModel(model = ''): Profile | undefined {
  const profile = profileOfModel(model);
  if (profile === openai) return gptVersion(model) > 0 ? openai : undefined;
  return profile.cloud || !/[:/]|-instruct|\.gguf$|^\w+$/i.test(model) ? profile : undefined;
}

/** The built-in endpoint at a URL. Where several share an origin, it is the one with the longest matching path. */
export function profileAt(url: URL): Profile | undefined {
  const cloud = BUILT_IN.find((profile) => profile.cloud?.hosts.test(url.hostname));
  // A cloud's host also serves other protocols, under routes that say so.
  if (cloud) return url.pathname.includes('/openai/') || url.pathname.includes('/openapi/') ? undefined : cloud;
  const origin = url.origin.replace('//localhost', '//127.0.0.1');
  const there = BUILT_IN.filter(
    ({ baseUrl, otherOrigins }) => baseUrl && (new URL(baseUrl).origin === origin || otherOrigins?.includes(origin)),
  );
  const matched = ({ baseUrl = '', ownRoute = '' }: Profile): number =>
    (origin + url.pathname).startsWith(baseUrl + ownRoute) ? (baseUrl + ownRoute).length : 0;
  return there.sort((a, b) => matched(b) - matched(a))[0];
}

/** Says that a setting, which the sentence calls `what`, is refused by the API or just by the model. */
export function notTaken({ title }: Profile, setting: Setting, what: string): string {
  const takenByApi = Object.values(PROFILES).some((profile) => profile.title === title && profile.settings[setting]);
  return `${title} does not take ${what}${takenByApi ? ' with this model' : ''}`;
}
