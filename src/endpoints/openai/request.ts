import type { Chat, ToolChoice } from '../../chat/types';
import type { JsonLike } from '../../json/value';
import type { Outgoing } from '../../outgoing/types';
import type { Profile, Target } from '../../profiles/types';
import type { Body, Translation } from '../protocol';
import { functionTools } from '../tools';
import { chatMessages } from './messages';
import { readCompletion } from './reader';
import { chatSettings } from './settings';

export function buildCompletion(chat: Chat, outgoing: Outgoing, target: Target): Translation {
  const { profile, model } = target;
  const body: Body = new Map();
  if (model !== undefined) body.set('model', model);
  const messages = chatMessages(chat, outgoing, target);
  body.set('messages', messages);
  const settings = chatSettings(chat, outgoing, target);
  const tools = [...functionTools(outgoing, profile), ...outgoing.hostedTools.map(({ raw }) => raw)];
  if (tools.length === 0) settings.delete('parallel_tool_calls');
  else body.set('tools', tools);
  if (tools.length > 0 && outgoing.toolChoice) body.set('tool_choice', toolChoice(outgoing.toolChoice, profile));
  return { body, settings, reader: (draft) => readCompletion(draft, outgoing) };
}

function toolChoice(choice: ToolChoice, { toolChoiceWords }: Profile): JsonLike {
  if (choice.kind === 'named') return { type: 'function', function: { name: choice.name } };
  return toolChoiceWords?.[choice.kind][0] ?? choice.kind;
}
