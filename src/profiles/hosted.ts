import { accepts, BASIC, CHAT, compatible, LOCAL_SAMPLING, LOGPROBS, SAMPLING } from './compatible';
import { LIMITS } from './limits';
import { MISTRAL_FAMILY } from './models';
import type { Profile, Shape } from './types';

/** The forms that an API refuses if it takes only the keys and roles of its own spec. */
const CLOSED_API: Shape[] = ['bare-tool', 'result-value', 'developer-role', 'reasoning_content', 'name'];

export const openai: Profile = {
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
  refusedShapes: [
    ...compatible.refusedShapes,
    'untyped-tool',
    'untyped-call',
    'empty-calls',
    'lone-tool-setting',
    'lone-stream-options',
  ],
  callId: /^.{1,40}$/,
  developerRole: true,
};

export const mistral: Profile = {
  ...compatible,
  name: 'mistral',
  limits: LIMITS.mistral,
  title: 'Mistral',
  protocol: 'mistral',
  place: 'hosted',
  baseUrl: 'https://api.mistral.ai/v1',
  keyVariables: ['MISTRAL_API_KEY'],
  defaultModel: 'mistral-small-latest',
  ownModels: new RegExp(`^(?:open-)?${MISTRAL_FAMILY.source}`),
  settings: {
    ...SAMPLING,
    ...CHAT,
    ...accepts('n', 'metadata', 'prediction', 'prompt_mode', 'guardrails', 'prompt_cache_key', 'safe_prompt'),
    ...accepts('service_tier'),
    seed: 'random_seed',
  },
  settingNames: 'own',
  refusedShapes: [...CLOSED_API, 'tool_plan'],
  // Its "required" lets text come first, which may ramble on until the token limit.
  toolChoiceWords: { auto: ['auto'], none: ['none'], required: ['any', 'required'] },
  keyedSources: true,
  carriesThoughts: true,
  needsSchema: true,
  namesResults: true,
  otherParts: ['file', 'input_audio', 'document_url'],
  mediaIn: ['tool'],
  callId: /^[a-zA-Z0-9]{9}$/,
  prefix: 'repeats',
  asksForUsage: false,
};

export const cohere: Profile = {
  ...compatible,
  name: 'cohere',
  limits: LIMITS.cohere,
  title: 'Cohere',
  protocol: 'cohere',
  place: 'hosted',
  baseUrl: 'https://api.cohere.com/v2',
  otherOrigins: ['https://api.cohere.ai'],
  keyVariables: ['CO_API_KEY', 'COHERE_API_KEY'],
  defaultModel: 'command-a-03-2025',
  ownModels: /^(?:command|c4ai)/,
  settings: {
    ...SAMPLING,
    ...accepts('response_format', 'reasoning_effort', 'thinking', 'logprobs', 'priority'),
    ...accepts('strict_tools', 'citation_options', 'safety_mode'),
    top_p: 'p',
    top_k: 'k',
    stop: 'stop_sequences',
  },
  settingNames: 'own',
  refusedShapes: [...CLOSED_API, 'object-arguments', 'call-index'],
  toolChoices: ['none', 'required'],
  toolChoiceWords: { auto: [], none: ['NONE'], required: ['REQUIRED'] },
  carriesThoughts: true,
  strictTools: false,
  needsSchema: true,
  otherParts: [],
  documents: 'api',
  asksForUsage: false,
};

export const anthropic: Profile = {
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
  ownModels: /^claude/,
  settings: {
    ...BASIC,
    ...CHAT,
    ...accepts('top_k', 'thinking', 'output_config', 'user', 'metadata', 'service_tier'),
    ...accepts('cache_control', 'container', 'inference_geo', 'speed', 'mcp_servers', 'context_management'),
    stop: 'stop_sequences',
  },
  // Its requests have another form than a chat file, so `check` need not warn about how the file spells a key.
  settingNames: undefined,
  refusedShapes: [],
  toolChoiceWords: undefined,
  carriesThoughts: true,
  needsSchema: true,
  otherParts: [
    'document',
    'search_result',
    'image',
    'container_upload',
    'tool_reference',
    'browser_state',
    'tool_addition',
    'tool_removal',
  ],
  mediaIn: ['tool'],
  // Its own tools are dated, as in `web_search_20250305`.
  hostedTools: /_20\d{6}$|^(?:mcp_toolset|tool_search_tool_\w+)$/,
  cacheMarks: true,
  callId: /^[\w-]+$/,
  documents: 'api',
  prefix: 'continues',
  asksForUsage: false,
};

export const gemini: Profile = {
  ...compatible,
  name: 'gemini',
  limits: LIMITS.gemini,
  title: 'Gemini',
  place: 'hosted',
  baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
  keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  defaultModel: 'gemini-flash-latest',
  ownModels: /^gemini/,
  listedPrefix: /^models\//,
  settings: { ...BASIC, ...accepts('response_format', 'reasoning_effort', 'n', 'service_tier') },
  namesResults: true,
  oneSystemMessage: true,
};

export const openrouter: Profile = {
  ...compatible,
  name: 'openrouter',
  cacheMarks: true,
  hostedTools: /^openrouter:/,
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
    ...accepts('n', 'reasoning', 'provider', 'user', 'prediction', 'verbosity', 'web_search_options'),
    ...accepts('metadata', 'modalities', 'service_tier', 'prompt_cache_key', 'prompt_cache_options'),
  },
  settingNames: undefined,
  // The strictest of the providers that it passes requests on to.
  callId: /^[\w-]{1,40}$/,
  takesAnyCallId: true,
  reasoningKey: 'reasoning',
  prefix: 'continues',
};
