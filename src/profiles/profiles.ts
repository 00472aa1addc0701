import { BASIC, compatible } from './compatible';
import { anthropic, cohere, gemini, mistral, openai, openrouter } from './hosted';
import { llamacpp, lmstudio, ollama, raw, vllm } from './local';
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
  toolChoices: ['required'],
  strictTools: false,
  needsSchema: true,
  callId: openrouter.callId,
  asksForUsage: false,
};

export const PROFILES: Readonly<Record<ProfileName, Profile>> = {
  openai,
  mistral,
  cohere,
  anthropic,
  gemini,
  openrouter,
  ollama,
  llamacpp,
  vllm,
  lmstudio,
  'llamacpp-raw': raw(llamacpp, 'llamacpp-raw'),
  'vllm-raw': raw(vllm, 'vllm-raw'),
  vscode,
  'openai-compatible': compatible,
};

/** The endpoints that a file can name without a definition. */
export const BUILT_IN: readonly Profile[] = Object.values(PROFILES).filter((profile) => profile !== compatible);

export function profileNamed(name: string): Profile | undefined {
  return Object.hasOwn(PROFILES, name) ? PROFILES[name as ProfileName] : undefined;
}

/** Says that a setting, which the sentence calls `what`, is refused by the API or just by the model. */
export function notTaken({ name, title }: Profile, setting: Setting, what: string): string {
  return `${title} does not take ${what}${PROFILES[name].settings[setting] ? ' with this model' : ''}`;
}
