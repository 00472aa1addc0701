import type { Setting } from './settings';
import type { Profile } from './types';

export function accepts(...settings: Setting[]): Profile['settings'] {
  return Object.fromEntries(settings.map((setting) => [setting, setting]));
}

export const BASIC = accepts('temperature', 'top_p', 'max_tokens', 'stop');
export const SAMPLING = { ...BASIC, ...accepts('seed', 'frequency_penalty', 'presence_penalty') };
export const LOCAL_SAMPLING = { ...SAMPLING, ...accepts('top_k', 'min_p', 'repetition_penalty', 'logit_bias') };
export const CHAT = accepts('response_format', 'parallel_tool_calls', 'reasoning_effort');
export const LOGPROBS = accepts('logprobs', 'top_logprobs');

/** Any server that speaks OpenAI's protocol and is none of the others. */
export const compatible: Profile = {
  name: 'openai-compatible',
  title: 'OpenAI-compatible server',
  protocol: 'openai',
  place: 'other',
  keyVariables: [],
  settings: { ...SAMPLING, ...CHAT, ...LOGPROBS, ...accepts('n', 'logit_bias', 'user') },
  settingNames: 'own-or-usual',
  refusedShapes: ['bare-tool', 'result-value', 'object-arguments'],
  toolChoices: ['none', 'required', 'named'],
  toolChoiceWords: { auto: ['auto'], none: ['none'], required: ['required'] },
  strictTools: true,
  needsSchema: false,
  namesResults: false,
  otherParts: ['file', 'input_audio', 'audio_url', 'video_url'],
  developerRole: false,
  asksForUsage: true,
};
