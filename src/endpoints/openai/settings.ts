import type { Chat } from '../../chat/types';
import { valueAt } from '../../json/path';
import { asObject, isObject, toJson, type Json, type JsonObject } from '../../json/value';
import { wantsJson } from '../../outgoing/grounding';
import { prefixOf } from '../../outgoing/outgoing';
import type { Outgoing } from '../../outgoing/types';
import type { Profile, ProfileName, Target } from '../../profiles/types';
import { acceptedSettings, leaveOut, schemaFormat } from '../settings';

type Quirks = (settings: JsonObject, chat: Chat, outgoing: Outgoing, model: string) => void;

const QUIRKS: Partial<Record<ProfileName, Quirks>> = {
  openai(settings, _chat, { adjustments }) {
    if (settings.get('store') !== true)
      leaveOut(settings, ['metadata'], 'OpenAI refuses it unless "store" is true', adjustments);
  },

  deepseek(settings, _chat, { toolChoice, adjustments }, model) {
    const stopThinking = (): void => {
      settings.delete('reasoning_effort');
      settings.set('thinking', toJson({ type: 'disabled' }));
    };
    const thinking = settings.get('thinking');
    if (settings.get('reasoning_effort') === 'none' || thinking === false) return stopThinking();
    if (thinking === true) settings.set('thinking', toJson({ type: 'enabled' }));
    const thinks = thinking === undefined ? model !== 'deepseek-chat' : valueAt(thinking, ['type']) !== 'disabled';
    if (!thinks) return;
    if (toolChoice?.kind !== 'required' && toolChoice?.kind !== 'named') return;
    const key = ['thinking', 'reasoning_effort'].find((one) => settings.has(one)) ?? 'tool_choice';
    adjustments.setting(key, 'Thinking was turned off for this request: DeepSeek cannot force a call while it thinks.');
    stopThinking();
  },

  gemini(settings, chat, { tools, adjustments }, model) {
    if (settings.get('reasoning_effort') === 'none' && !/gemini-2\.\d-flash/.test(model)) {
      settings.set('reasoning_effort', 'low');
      adjustments.setting(
        'reasoning_effort',
        '"reasoning_effort" was sent as "low": this model cannot turn its thinking off.',
      );
    }
    if (tools.length > 0 && wantsJson(chat) && model.includes('gemini-2'))
      leaveOut(settings, ['response_format'], 'this model refuses it beside tools', adjustments);
  },

  lmstudio(settings) {
    // It has no `json_object`, and this schema means the same.
    if (valueAt(settings, ['response_format', 'type']) === 'json_object')
      settings.set('response_format', schemaFormat(toJson({ type: 'object' })));
  },

  vllm(settings, _chat, { messages }) {
    if (prefixOf(messages)) settings.set('continue_final_message', true).set('add_generation_prompt', false);
  },
};

/** The keys of the request that follow its messages and tools. */
export function chatSettings(chat: Chat, outgoing: Outgoing, { profile, model = '' }: Target): JsonObject {
  const settings = acceptedSettings(chat, profile, outgoing.adjustments);
  if (outgoing.grounding === 'native') groundNatively(chat, outgoing, profile, settings);
  QUIRKS[profile.name]?.(settings, chat, outgoing, model);
  return settings;
}

export function groundNatively(chat: Chat, outgoing: Outgoing, profile: Profile, settings: JsonObject): void {
  const documents = outgoing.documents.map(({ value }) => value);
  const variables: JsonObject = new Map();
  if (documents.length > 0) variables.set('documents', documents);
  if (chat.enableCitations !== undefined) variables.set('enable_citations', chat.enableCitations);
  if (profile.documents !== 'template') {
    for (const key of variables.keys()) {
      outgoing.adjustments.setting(
        key,
        `"${key}" was left out: ${profile.title} has no field for it. Set "grounding" to "inline".`,
      );
    }
    return;
  }
  if (profile.name === 'vllm' && documents.every(isFlatText) && variables.delete('documents')) {
    settings.set('documents', documents);
  }
  const own = asObject(settings.get('chat_template_kwargs')) ?? [];
  if (variables.size > 0) settings.set('chat_template_kwargs', new Map([...variables, ...own]));
}

/** All that vLLM's own field takes. */
function isFlatText(value: Json): boolean {
  return isObject(value) && [...value.values()].every((field) => typeof field === 'string');
}
