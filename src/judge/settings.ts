import { readChat } from '../chat/read';
import type { Chat } from '../chat/types';
import { valueAt } from '../json/path';
import { asString } from '../json/value';
import type { TargetChoice } from '../profiles/target';

/** The judge that flags or settings name. Each part beats the file's `judge`. */
export interface JudgeChoice {
  endpoint?: string;
  model?: string;
}

/** A chat with no messages, and a choice. Give both to `resolveTarget` to get the judge's endpoint. */
export interface JudgeSettings {
  chat: Chat;
  choice: TargetChoice;
  /** False if neither the file nor a flag names a judge, so that the chat's own model is asked. */
  isNamed: boolean;
}

/** These say how a model's prompt is made, so they also hold when the same model judges. */
const MODEL_KEYS = ['model', 'template', 'tokenizer', 'chat_template', 'chat_template_kwargs'];

export function judgeSettings(chat: Chat, choice: TargetChoice, chosen: JudgeChoice = {}): JudgeSettings {
  const written = (key: string): string | undefined => asString(valueAt(chat.root, ['judge', key]));
  const endpoint = chosen.endpoint ?? written('endpoint');
  // The file's model belongs to the file's endpoint.
  const replacesWritten = written('endpoint') !== undefined && endpoint !== written('endpoint');
  const model = chosen.model ?? (replacesWritten ? undefined : written('model'));
  const isNamed = endpoint !== undefined || model !== undefined;

  const ownEndpoint = choice.endpoint ?? chat.endpoint ?? choice.defaultEndpoint;
  if (endpoint !== undefined && endpoint !== ownEndpoint) {
    // A base URL that was given for the chat's endpoint says nothing about another.
    return { chat: readChat(new Map()), choice: { endpoint, model, definitions: choice.definitions }, isNamed };
  }
  const kept = model === undefined ? ['endpoint', ...MODEL_KEYS] : ['endpoint'];
  const root = new Map([...chat.root].filter(([key]) => kept.includes(key)));
  return { chat: readChat(root), choice: { ...choice, model: model ?? choice.model }, isNamed };
}
