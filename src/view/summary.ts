import { handlerFor, kindsOf } from '../chat/handler-kinds';
import type { LoadedChat } from '../chat/loaded';
import { finalAnswer, pendingCalls } from '../chat/progress';
import type { Chat } from '../chat/types';
import { toPointer } from '../json/path';
import { asObject } from '../json/value';
import { oneLine } from './clip';
import { turnsOf } from './layout';
import { citationsSettingOf, toolChoiceOf } from './settings';
import { sharedAt } from './shared';
import { costOf } from './turn';
import type { ChatSummary, Cost } from './types';

export function chatSummary(loaded: LoadedChat): ChatSummary {
  const { chat, own } = loaded;
  const hasSystemPrompt = chat.messages.some(({ role }) => role === 'system' || role === 'developer');
  return {
    counts: { documents: chat.documents.length, turns: turnsOf(chat).length },
    messageCount: own.chat.messages.length,
    settings: {
      endpoint: chat.endpoint,
      model: chat.model,
      toolChoice: toolChoiceOf(chat),
      citations: citationsSettingOf(chat),
    },
    tools: chat.tools.map(({ name, description = '', path }) => ({
      pointer: toPointer(path),
      name,
      shared: sharedAt(loaded, path),
      description: oneLine(description, 300),
      handler: kindsOf(asObject(handlerFor(chat, name)?.spec))[0],
    })),
    canAddSystemPrompt: !hasSystemPrompt && chat.messages.length === own.chat.messages.length,
    next: nextStep(chat),
    cost: totalCost(chat),
  };
}

function nextStep(chat: Chat): ChatSummary['next'] {
  if (finalAnswer(chat)) return 'finished';
  if (pendingCalls(chat).length > 0) return 'calls';
  return chat.messages.some(({ role }) => role === 'user') ? 'request' : 'nothing';
}

function totalCost(chat: Chat): Cost {
  const total: Cost = {};
  for (const message of chat.messages) {
    if (!message.meta) continue;
    const cost = costOf(message);
    for (const key of ['inputTokens', 'outputTokens', 'ms'] as const) {
      if (cost[key] !== undefined) total[key] = (total[key] ?? 0) + cost[key];
    }
  }
  return total;
}
