import type { Chat } from '../chat/types';
import type { Json } from '../json/value';

/** Every request setting that some profile knows, with the other spellings that are read as it. */
const SPELLINGS = {
  temperature: [],
  top_p: ['p'],
  top_k: ['k'],
  min_p: [],
  max_tokens: ['max_completion_tokens', 'max_output_tokens'],
  seed: ['random_seed'],
  stop: ['stop_sequences'],
  frequency_penalty: [],
  presence_penalty: [],
  repetition_penalty: ['repeat_penalty'],
  response_format: [],
  parallel_tool_calls: [],
  reasoning_effort: [],
  thinking: [],
  reasoning: [],
  n: [],
  logprobs: [],
  top_logprobs: [],
  logit_bias: [],
  user: [],
  metadata: [],
  store: [],
  service_tier: [],
  prediction: [],
  prompt_cache_key: [],
  prompt_cache_retention: [],
  prompt_cache_options: [],
  moderation: [],
  safety_identifier: [],
  verbosity: [],
  modalities: [],
  audio: [],
  web_search_options: [],
  include: [],
  truncation: [],
  max_tool_calls: [],
  context_management: [],
  prompt_mode: [],
  guardrails: [],
  safe_prompt: [],
  strict_tools: [],
  citation_options: [],
  safety_mode: [],
  priority: [],
  provider: [],
  output_config: [],
  cache_control: [],
  container: [],
  inference_geo: [],
  speed: [],
  mcp_servers: [],
  chat_template: [],
  chat_template_kwargs: [],
  add_generation_prompt: [],
} as const;

export type Setting = keyof typeof SPELLINGS;

/** The setting that each top-level key stands for. */
const SETTING_KEYS: ReadonlyMap<string, Setting> = new Map(
  Object.entries(SPELLINGS).flatMap(([setting, others]) =>
    [setting, ...others].map((key) => [key, setting as Setting]),
  ),
);

/** A chat's settings in the file's order. Of two spellings the later wins, as a variant's does; `null` is no value. */
export function settingsOf(chat: Chat): Map<Setting, { key: string; value: Json }> {
  const settings = new Map<Setting, { key: string; value: Json }>();
  for (const [key, value] of chat.root) {
    const setting = SETTING_KEYS.get(key);
    if (setting && value !== null) settings.set(setting, { key, value });
  }
  return settings;
}
