import type { ToolChoice } from '../../chat/types';
import type { JsonLike } from '../../json/value';
import type { Profile } from '../../profiles/types';
import type { Body, Protocol } from '../protocol';
import { functionTools } from '../tools';
import { chatMessages } from './messages';
import { readCompletion } from './reader';
import { chatSettings } from './settings';

/** Chat Completions, of which Mistral's API is a dialect. */
export const openai: Protocol = {
  route: '/chat/completions',
  build(chat, outgoing, target) {
    const { profile, model } = target;
    const body: Body = new Map();
    if (model !== undefined) body.set('model', model);
    body.set('messages', chatMessages(chat, outgoing, target));
    const settings = chatSettings(chat, outgoing, target);
    const tools = functionTools(outgoing, profile);
    if (tools.length === 0) settings.delete('parallel_tool_calls');
    else body.set('tools', tools);
    if (tools.length > 0 && outgoing.toolChoice) body.set('tool_choice', toolChoice(outgoing.toolChoice, profile));
    return { body, settings, reader: (draft) => readCompletion(draft, outgoing) };
  },
};

function toolChoice(choice: ToolChoice, { protocol }: Profile): JsonLike {
  if (choice.kind === 'named') return { type: 'function', function: { name: choice.name } };
  // Mistral's "required" lets text come first, which may ramble on until the token limit.
  return choice.kind === 'required' && protocol === 'mistral' ? 'any' : choice.kind;
}
