import { LIMITS } from './limits';
import type { Setting } from './settings';
import type { Profile, ProfileName } from './types';

function accepts(...settings: Setting[]): Profile['settings'] {
  return Object.fromEntries(settings.map((setting) => [setting, setting]));
}

const BASIC = accepts('temperature', 'top_p', 'max_tokens', 'stop');
const SAMPLING = { ...BASIC, ...accepts('seed', 'frequency_penalty', 'presence_penalty') };
const LOCAL_SAMPLING = { ...SAMPLING, ...accepts('top_k', 'min_p', 'repetition_penalty', 'logit_bias') };
const CHAT = accepts('response_format', 'parallel_tool_calls', 'reasoning_effort');
const LOGPROBS = accepts('logprobs', 'top_logprobs');
const TEMPLATE = accepts('chat_template_kwargs', 'add_generation_prompt');

/** Mistral's API and its models' templates take no other id. */
export const MISTRAL_CALL_ID = /^[a-zA-Z0-9]{9}$/;

/** Any server that speaks OpenAI's protocol and is none of the others. */
const compatible: Profile = {
  name: 'openai-compatible',
  title: 'OpenAI-compatible server',
  protocol: 'openai',
  place: 'other',
  keyVariables: [],
  settings: { ...SAMPLING, ...CHAT, ...LOGPROBS, ...accepts('n', 'logit_bias', 'user') },
  toolChoices: ['none', 'required', 'named'],
  strictTools: true,
  developerRole: false,
  asksForUsage: true,
};

const openai: Profile = {
  ...compatible,
  name: 'openai',
  limits: LIMITS.openai,
  title: 'OpenAI',
  place: 'hosted',
  baseUrl: 'https://api.openai.com/v1',
  keyVariables: ['OPENAI_API_KEY'],
  defaultModel: 'gpt-4.1-mini',
  settings: {
    ...compatible.settings,
    ...accepts('metadata', 'store', 'service_tier', 'prediction', 'prompt_cache_key', 'prompt_cache_retention'),
    ...accepts('safety_identifier', 'verbosity', 'modalities', 'audio', 'web_search_options'),
    ...accepts('prompt_cache_options', 'moderation'),
    // Reasoning models refuse the older name.
    max_tokens: 'max_completion_tokens',
  },
  callId: /^.{1,40}$/,
  developerRole: true,
};

const mistral: Profile = {
  ...compatible,
  name: 'mistral',
  limits: LIMITS.mistral,
  title: 'Mistral',
  protocol: 'mistral',
  place: 'hosted',
  baseUrl: 'https://api.mistral.ai/v1',
  keyVariables: ['MISTRAL_API_KEY'],
  defaultModel: 'mistral-small-latest',
  settings: {
    ...SAMPLING,
    ...CHAT,
    ...accepts('n', 'metadata', 'prediction', 'prompt_mode', 'guardrails', 'prompt_cache_key', 'safe_prompt'),
    ...accepts('service_tier'),
    seed: 'random_seed',
  },
  callId: MISTRAL_CALL_ID,
  prefix: 'repeats',
  asksForUsage: false,
};

const cohere: Profile = {
  ...compatible,
  name: 'cohere',
  limits: LIMITS.cohere,
  title: 'Cohere',
  protocol: 'cohere',
  place: 'hosted',
  baseUrl: 'https://api.cohere.com/v2',
  keyVariables: ['CO_API_KEY', 'COHERE_API_KEY'],
  defaultModel: 'command-a-03-2025',
  settings: {
    ...SAMPLING,
    ...accepts('response_format', 'reasoning_effort', 'thinking', 'logprobs', 'priority'),
    ...accepts('strict_tools', 'citation_options', 'safety_mode'),
    top_p: 'p',
    top_k: 'k',
    stop: 'stop_sequences',
  },
  toolChoices: ['none', 'required'],
  strictTools: false,
  documents: 'api',
  asksForUsage: false,
};

const anthropic: Profile = {
  ...compatible,
  name: 'anthropic',
  limits: LIMITS.anthropic,
  title: 'Anthropic',
  protocol: 'anthropic',
  place: 'hosted',
  baseUrl: 'https://api.anthropic.com/v1',
  keyVariables: ['ANTHROPIC_API_KEY'],
  keyHeader: 'x-api-key',
  headers: { 'anthropic-version': '2023-06-01' },
  defaultModel: 'claude-haiku-4-5',
  settings: { ...BASIC, ...CHAT, ...accepts('top_k', 'thinking', 'output_config', 'user'), stop: 'stop_sequences' },
  callId: /^[\w-]+$/,
  documents: 'api',
  prefix: 'continues',
  asksForUsage: false,
};

const gemini: Profile = {
  ...compatible,
  name: 'gemini',
  limits: LIMITS.gemini,
  title: 'Gemini',
  place: 'hosted',
  baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
  keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  defaultModel: 'gemini-flash-latest',
  settings: { ...BASIC, ...accepts('response_format', 'reasoning_effort', 'n') },
};

const openrouter: Profile = {
  ...compatible,
  name: 'openrouter',
  limits: LIMITS.openrouter,
  title: 'OpenRouter',
  place: 'hosted',
  baseUrl: 'https://openrouter.ai/api/v1',
  keyVariables: ['OPENROUTER_API_KEY'],
  defaultModel: 'openrouter/auto',
  settings: {
    ...LOCAL_SAMPLING,
    ...CHAT,
    ...LOGPROBS,
    ...accepts('reasoning', 'provider', 'user', 'prediction', 'verbosity', 'web_search_options'),
    ...accepts('metadata', 'modalities', 'service_tier', 'prompt_cache_key', 'prompt_cache_options'),
  },
  // The strictest of the providers that it passes requests on to.
  callId: /^[\w-]{1,40}$/,
  reasoningKey: 'reasoning',
  prefix: 'continues',
};

const ollama: Profile = {
  ...compatible,
  name: 'ollama',
  limits: LIMITS.ollama,
  title: 'Ollama',
  place: 'local',
  baseUrl: 'http://127.0.0.1:11434/v1',
  settings: { ...SAMPLING, ...LOGPROBS, ...accepts('response_format', 'reasoning_effort', 'reasoning') },
  toolChoices: [],
  strictTools: false,
  reasoningKey: 'reasoning',
  prefix: 'continues',
};

const llamacpp: Profile = {
  ...compatible,
  name: 'llamacpp',
  limits: LIMITS.llamacpp,
  title: 'llama.cpp',
  place: 'local',
  baseUrl: 'http://127.0.0.1:8080/v1',
  keyVariables: ['LLAMA_API_KEY'],
  settings: { ...LOCAL_SAMPLING, ...CHAT, ...TEMPLATE, repetition_penalty: 'repeat_penalty' },
  toolChoices: ['none', 'required'],
  strictTools: false,
  documents: 'template',
  reasoningKey: 'reasoning_content',
  prefix: 'repeats',
};

const vllm: Profile = {
  ...compatible,
  name: 'vllm',
  limits: LIMITS.vllm,
  title: 'vLLM',
  place: 'local',
  baseUrl: 'http://127.0.0.1:8000/v1',
  keyVariables: ['VLLM_API_KEY'],
  settings: { ...compatible.settings, ...LOCAL_SAMPLING, ...TEMPLATE, ...accepts('chat_template', 'priority') },
  documents: 'template',
  reasoningKey: 'reasoning',
  prefix: 'continues',
};

const lmstudio: Profile = {
  ...compatible,
  name: 'lmstudio',
  limits: LIMITS.lmstudio,
  title: 'LM Studio',
  place: 'local',
  baseUrl: 'http://127.0.0.1:1234/v1',
  keyVariables: ['LM_API_TOKEN'],
  settings: { ...SAMPLING, ...accepts('top_k', 'logit_bias', 'response_format'), repetition_penalty: 'repeat_penalty' },
  toolChoices: ['none', 'required'],
  reasoningKey: 'reasoning_content',
};

const vscode: Profile = {
  ...compatible,
  name: 'vscode',
  title: "VS Code's language models",
  protocol: 'vscode',
  settings: BASIC,
  toolChoices: ['required'],
  strictTools: false,
  callId: openrouter.callId,
  asksForUsage: false,
};

/** The same server's completions route, for a prompt that we render. */
function raw(server: Profile, name: ProfileName): Profile {
  const settings = { ...LOCAL_SAMPLING, repetition_penalty: server.settings.repetition_penalty };
  const title = `${server.title}, raw prompt`;
  return {
    ...server,
    name,
    title,
    protocol: 'raw',
    settings,
    limits: undefined,
    toolChoices: ['required'],
    prefix: 'continues',
  };
}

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
