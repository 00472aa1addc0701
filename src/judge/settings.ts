import { readChat } from '../chat/read';
import type { Chat } from '../chat/types';
import { valueAt } from '../json/path';
import { asString, toJsonObject } from '../json/value';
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
  /** The endpoint and model as they were named. A recorded verdict holds only for the same name. */
  name: string;
}

/** These say which model is meant and how its prompt is made, so they also hold when the same model judges. */
const MODEL_KEYS = ['endpoint', 'model', 'template', 'tokenizer', 'chat_template', 'chat_template_kwargs'];

export function judgeSettings(chat: Chat, choice: TargetChoice, chosen: JudgeChoice = {}): JudgeSettings {
  const written = (key: string): string | undefined => asString(valueAt(chat.root, ['judge', key]));
  const endpoint = chosen.endpoint ?? written('endpoint');
  // The file's model belongs to the file's endpoint.
  const replacesWritten = written('endpoint') !== undefined && endpoint !== written('endpoint');
  const writtenModel = replacesWritten ? undefined : written('model');
  const ownEndpoint = choice.endpoint ?? chat.endpoint ?? choice.defaultEndpoint;
  const isOwnEndpoint = endpoint === undefined || endpoint === ownEndpoint;
  const isNamed = (endpoint ?? chosen.model ?? writtenModel) !== undefined;
  const name = JSON.stringify([endpoint, chosen.model ?? writtenModel]);
  if (isOwnEndpoint && (chosen.model ?? writtenModel) === undefined) {
    return {
      chat: readChat(new Map([...chat.root].filter(([key]) => MODEL_KEYS.includes(key)))),
      choice,
      isNamed,
      name,
    };
  }
  return {
    // The file's model stays a key of a chat, so that a path in it needs approval as any path in a file does.
    chat: readChat(toJsonObject({ model: writtenModel })),
    choice: {
      ...choice,
      endpoint: endpoint ?? ownEndpoint,
      model: chosen.model,
      // A base URL that was given for the chat's endpoint says nothing about another.
      baseUrl: isOwnEndpoint ? choice.baseUrl : undefined,
    },
    isNamed,
    name,
  };
}
