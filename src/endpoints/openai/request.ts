import type { Chat, ToolChoice } from '../../chat/types';
import { asObject, isObject, type Json, type JsonLike, type JsonObject } from '../../json/value';
import { prefixOf } from '../../outgoing/outgoing';
import type { Outgoing } from '../../outgoing/types';
import type { Profile } from '../../profiles/types';
import type { Body, Protocol } from '../protocol';
import { acceptedSettings, leaveOut } from '../settings';
import { functionTools } from '../tools';
import { chatMessages } from './messages';
import { readCompletion } from './reader';

/** Chat Completions, of which Mistral's API is a dialect. */
export const openai: Protocol = {
  route: '/chat/completions',
  reader: readCompletion,
  build(chat, outgoing, target) {
    const { profile, model } = target;
    const body: Body = new Map(model === undefined ? [] : [['model', model]]);
    body.set('messages', chatMessages(chat, outgoing, target));
    const settings = acceptedSettings(chat, profile, outgoing.notes);
    const tools = functionTools(outgoing, profile);
    if (tools.length === 0) settings.delete('parallel_tool_calls');
    else body.set('tools', tools);
    if (tools.length > 0 && outgoing.toolChoice) body.set('tool_choice', toolChoice(outgoing.toolChoice, profile));
    if (profile.name === 'openai' && settings.get('store') !== true) {
      leaveOut(settings, ['metadata'], 'OpenAI refuses it unless "store" is true', outgoing.notes);
    }
    if (outgoing.grounding === 'native') groundNatively(chat, outgoing, profile, settings);
    if (profile.name === 'vllm' && prefixOf(outgoing.messages)) {
      settings.set('continue_final_message', true).set('add_generation_prompt', false);
    }
    return { body: new Map([...body, ...settings]) };
  },
};

function toolChoice(choice: ToolChoice, { protocol }: Profile): JsonLike {
  if (choice.kind === 'named') return { type: 'function', function: { name: choice.name } };
  // Mistral's "required" lets text come first, which may ramble on until the token limit.
  return choice.kind === 'required' && protocol === 'mistral' ? 'any' : choice.kind;
}

function groundNatively(chat: Chat, outgoing: Outgoing, profile: Profile, settings: JsonObject): void {
  const documents = outgoing.documents.map(({ value }) => value);
  const variables: JsonObject = new Map();
  if (documents.length > 0) variables.set('documents', documents);
  if (chat.enableCitations !== undefined) variables.set('enable_citations', chat.enableCitations);
  if (profile.documents !== 'template') {
    for (const key of variables.keys()) {
      outgoing.notes.push(`"${key}" was left out: ${profile.title} has no field for it. Set "grounding" to "inline".`);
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
