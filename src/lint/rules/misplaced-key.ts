import { asArray } from '../../json/value';
import { answer, question } from '../examples';
import { remove, safely } from '../fixes';
import type { Rule } from '../types';

export const misplacedKey: Rule = {
  id: 'misplaced-key',
  severity: 'warning',
  summary: 'A key has no effect on this message.',
  explanation:
    'Only an assistant makes calls, and only the last message can be a `prefix` for the model to continue. ' +
    'Mistral refuses a `prefix` anywhere else.',
  example: { messages: [question, { ...answer('It is'), prefix: true }, question] },
  *check({ chat, limits }) {
    for (const message of chat.messages) {
      const { role, raw } = message;
      if (role && role !== 'assistant' && asArray(raw.get('tool_calls'))?.length) {
        yield {
          path: [...message.path, 'tool_calls'],
          at: 'key',
          severity: 'error',
          message: `Only an assistant makes calls. Change the role, or remove "tool_calls".`,
        };
      }
      if (role && raw.get('prefix') === true && !(message.prefix && message === chat.messages.at(-1))) {
        const path = [...message.path, 'prefix'];
        const who = limits?.mistralHistory ? 'Mistral refuses "prefix" except' : '"prefix" has an effect only';
        yield {
          path,
          at: 'key',
          message: `${who} on a last message by the assistant. Remove it.`,
          fixes: [safely(remove(path))],
        };
      }
    }
  },
};
