import { valueAt } from '../../json/path';
import { asObject, asString } from '../../json/value';
import { question } from '../examples';
import type { Rule } from '../types';
import { quote } from '../wording';

export const invalidDocument: Rule = {
  id: 'invalid-document',
  severity: 'error',
  summary: 'Cohere refuses a document that is empty or repeats an id.',
  explanation:
    'On other endpoints these are a warning: an empty document cannot be cited, and a repeated id leaves in doubt ' +
    'which one is.',
  example: {
    endpoint: 'cohere',
    messages: [question],
    documents: [
      { id: 'a', data: { text: 'Rain.' } },
      { id: 'a', data: { text: 'Sun.' } },
    ],
  },
  *check({ chat, limits }) {
    const isRefused = limits?.cohereRequest;
    const severity = isRefused ? undefined : 'warning';
    const refusal = isRefused ? ', which Cohere refuses' : '';
    const ids = new Set<string>();
    for (const { id, value, path } of chat.documents) {
      if (asString(value)?.trim() === '' || asObject(value)?.size === 0) {
        yield { path, severity, message: `This document is empty${refusal}. Fill it in or remove it.` };
      }
      // Elsewhere `id` may be a column like any other, shared by the chunks of one source.
      if (id === undefined || !(isRefused || valueAt(chat.root, [...path, 'data']) !== undefined)) continue;
      if (ids.has(id))
        yield {
          path: [...path, 'id'],
          severity,
          message: `An earlier document also has the id ${quote(id)}${refusal}. Give each its own.`,
        };
      ids.add(id);
    }
  },
};
