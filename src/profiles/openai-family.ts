// The endpoints that speak one of OpenAI's two APIs and need more than data: which API a chat goes to, and which of its
// settings a model refuses.
import type { Chat } from '../chat/types';
import { valueAt } from '../json/path';
import { asObject, asString, type Json, type JsonObject } from '../json/value';
import { accepts, BASIC, CHAT, compatible, LOGPROBS } from './compatible';
import { NO_EFFORT_NONE } from './efforts';
import { openai } from './hosted';
import { LIMITS } from './limits';
import { gptVersion, without } from './models';
import type { Setting } from './settings';
import type { Profile } from './types';

export const openaiResponses: Profile = {
  ...openai,
  name: 'openai-responses',
  title: "OpenAI's Responses API",
  protocol: 'responses',
  limits: { ...LIMITS.openai, ranges: { ...LIMITS.openai.ranges, max_tokens: [16, Infinity] } },
  ownRoute: '/responses',
  settings: {
    ...CHAT,
    ...LOGPROBS,
    ...accepts('temperature', 'top_p', 'reasoning', 'verbosity', 'user', 'metadata', 'store', 'service_tier'),
    ...accepts('prompt_cache_key', 'prompt_cache_retention', 'prompt_cache_options', 'safety_identifier', 'moderation'),
    ...accepts('include', 'truncation', 'max_tool_calls', 'context_management'),
    max_tokens: 'max_output_tokens',
  },
  // Its requests have another form than a chat file, so `check` need not warn about how the file spells a key.
  settingNames: undefined,
  refusedShapes: [],
  toolChoiceWords: undefined,
  otherParts: ['input_file', 'input_image', 'input_audio'],
  mediaIn: ['tool'],
  hostedTools:
    /^(?:web_search(?:_preview)?(?:_\d{4}_\d\d_\d\d)?|(?:file|tool|x)_search|code_interpreter|image_generation|mcp)$/,
  callId: /^.{1,64}$/,
  asksForUsage: false,
};

export const deepseek: Profile = {
  ...compatible,
  name: 'deepseek',
  title: 'DeepSeek',
  limits: LIMITS.deepseek,
  place: 'hosted',
  baseUrl: 'https://api.deepseek.com',
  keyVariables: ['DEEPSEEK_API_KEY'],
  defaultModel: 'deepseek-flash',
  ownModels: /^deepseek-(?:v\d[\d.]*-)?(?:chat|reasoner|flash|pro)/,
  settings: { ...BASIC, ...CHAT, ...LOGPROBS, ...accepts('thinking') },
  refusedShapes: [...compatible.refusedShapes, 'developer-role'],
  otherParts: [],
  reasoningKey: 'reasoning_content',
  needsReasoningKey: true,
};

const RESPONSES_ONLY_MODEL = /^(?:gpt-|o\d).*-(?:pro|codex|deep-research)\b|^(?:codex|computer-use)-/;
const RESPONSES_ONLY_SETTINGS = ['include', 'truncation', 'max_tool_calls', 'context_management'];

/** The profile that this chat and model need in place of the endpoint's own, if it is one of this family. */
export function openaiProfileFor(
  profile: Profile,
  model: string,
  chat: Chat,
  extraBody: JsonObject | undefined,
): Profile | undefined {
  if (profile === compatible) return withOwnReasoning(model);
  if (profile !== openai && profile !== openaiResponses) return undefined;
  const effort = effortIn(extraBody) ?? effortIn(chat.root);
  const refused = refusedByGpt(model, effort);
  if (profile === openaiResponses || needsResponses(model, chat, effort))
    return without({ ...openaiResponses, name: profile.name }, refused);
  if (gptVersion(model) > 0 && !model.includes('search')) refused.push('web_search_options');
  // Reasoning models refuse "max_tokens" under that name.
  return without(gptVersion(model) >= 5 ? { ...profile, settingNames: 'own' } : profile, refused);
}

/** Azure's older addresses name the deployment, which is all that is known of the model there. */
export function azureDeployment(baseUrl: string): string | undefined {
  return /\/openai\/deployments\/([^/]+)\/*$/.exec(URL.parse(baseUrl)?.pathname ?? '')?.[1];
}

function effortIn(keys: JsonObject | undefined): Json | undefined {
  return keys?.get('reasoning_effort') ?? valueAt(keys, ['reasoning', 'effort']) ?? undefined;
}

/** Whether the file asks for something that Chat Completions cannot do. */
function needsResponses(model: string, { root, tools, hostedTools }: Chat, effort: Json | undefined): boolean {
  if (RESPONSES_ONLY_MODEL.test(model) || RESPONSES_ONLY_SETTINGS.some((key) => root.get(key))) return true;
  if (hostedTools.some(({ kind }) => openaiResponses.hostedTools!.test(kind))) return true;
  const version = gptVersion(model);
  const mayReason = version === 0 || version >= 5;
  const reasoning = asObject(root.get('reasoning'));
  if (mayReason && (effort === 'max' || ['effort', 'summary', 'context', 'mode'].some((key) => reasoning?.get(key))))
    return true;
  // From GPT-5.4 on, Chat Completions takes tools only from a model that does not reason.
  return tools.length > 0 && version >= 5.4 && reasons(model, effort);
}

function reasons(model: string, effort: Json | undefined): boolean {
  if (NO_EFFORT_NONE.test(model)) return true;
  if (effort !== undefined) return asString(effort) !== 'none';
  // GPT-5.1 brought the effort "none", and up to 5.4 it is the default.
  const version = gptVersion(model);
  return version <= 5 || version >= 5.5 || /-(?:chat|pro|codex)/.test(model);
}

function refusedByGpt(model: string, effort: Json | undefined): Setting[] {
  const version = gptVersion(model);
  if (version === 0) return [];
  if (version < 5 || model.startsWith('gpt-5-chat')) return ['reasoning_effort', 'reasoning'];
  const refused: Setting[] = ['frequency_penalty', 'presence_penalty', 'logit_bias'];
  if (!/^(?:o1|o3-mini)/.test(model)) refused.push('stop');
  if (reasons(model, effort)) refused.push('temperature', 'top_p', 'logprobs', 'top_logprobs');
  return refused;
}

/** Under these names, a server is the vendor's own or stands in for it, and wants a turn's reasoning back. */
function withOwnReasoning(model: string): Profile | undefined {
  const needsIt = deepseek.ownModels!.test(model);
  if (!needsIt && !/^(?:kimi-k|glm-)\d/.test(model)) return undefined;
  return { ...compatible, reasoningKey: 'reasoning_content', needsReasoningKey: needsIt || undefined };
}

/** Whether two endpoints' names lead to the same models, as those of OpenAI's two APIs do. */
export function isSameService(first: unknown, second: unknown): boolean {
  return first === second || [first, second].every((name) => name === openai.name || name === openaiResponses.name);
}
