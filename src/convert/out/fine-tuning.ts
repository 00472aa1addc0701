import { withKeys } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { protocolOf } from '../../endpoints/registry';
import { printJson } from '../../json/print';
import { asArray, type JsonObject } from '../../json/value';
import { profileOf } from '../../profiles/target';
import type { ExportOptions } from '../export';
import { noteOtherKeys } from '../notes';
import type { Notes } from '../types';
import { requestOf } from './request';

const RECORD_KEYS = ['messages', 'tools', 'parallel_tool_calls'];

/** OpenAI's or Mistral's training record: the messages as the tuned model will later be sent them. */
export async function writeFineTuningLine(chat: Chat, options: ExportOptions, notes: Notes): Promise<string> {
  const { endpoint = chat.endpoint ?? '', definitions } = options.choice;
  const profile = profileOf(endpoint, definitions);
  const isSpoken = profile && protocolOf(profile).fineTunes;
  const choice = { definitions, endpoint: isSpoken ? endpoint : 'openai' };
  if (chat.root.has('tool_choice')) notes.add('"tool_choice" was left out.');
  const unforced = chat.toolChoice ? withKeys(chat, [['tool_choice', undefined]]) : chat;
  const { body, outgoing } = await requestOf(unforced, { ...options, choice }, notes, ['model', 'weight']);
  if (!chat.model) body.delete('model');
  noteOtherKeys(body, RECORD_KEYS, "The file's", notes);
  if (!chat.messages.some(({ role }) => role === 'assistant')) notes.add('There is no answer here to learn from.');

  (asArray(body.get('messages')) as JsonObject[]).forEach((message, i) => {
    const weight = outgoing!.messages[i]?.source?.raw.get('weight');
    if (weight !== undefined) message.set('weight', weight);
    // Both vendors write a turn of calls with no content at all.
    if (message.has('tool_calls') && !message.get('content')) message.delete('content');
  });
  return printJson(new Map([...body].filter(([key]) => RECORD_KEYS.includes(key))));
}
