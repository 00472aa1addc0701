import type { Chat } from '../../chat/types';
import { asObject } from '../../json/value';
import { asItIs, rewritten } from './given';
import type { Given, TemplateInput } from './types';

/** Chatfile's own keys, and arguments that `apply_chat_template` keeps to itself. */
const NOT_VARIABLES = new Set(
  `$schema messages conversation tools documents endpoint template tokenizer chat_template chat_template_kwargs
  grounding handlers max_steps rules expect cases variants extra_body stream stream_options tokenize return_tensors
  return_dict`.split(/\s+/),
);

/** Everything that the file gives a template, by name. */
export function variablesOf(chat: Chat, input: TemplateInput): Map<string, Given> {
  const { messages, tools, documents, outgoing } = input;
  const variables = new Map<string, Given>([
    ['tools', tools],
    ['documents', documents],
  ]);
  for (const [key, value] of chat.root) if (!NOT_VARIABLES.has(key)) variables.set(key, asItIs(value, [key]));
  // Cohere's newest templates have a variable of the same name as our key.
  const grounding = chat.root.get('grounding');
  if (grounding === 'enabled' || grounding === 'disabled') variables.set('grounding', asItIs(grounding, ['grounding']));
  // Inline grounding asks for citations itself.
  if (input.grounding === 'inline') variables.delete('enable_citations');
  else if (outgoing?.citations !== undefined)
    variables.set('enable_citations', rewritten(outgoing.citations, undefined));
  for (const [key, value] of asObject(chat.root.get('chat_template_kwargs')) ?? []) {
    variables.set(key, asItIs(value, ['chat_template_kwargs', key]));
  }
  return variables.set('messages', messages);
}
