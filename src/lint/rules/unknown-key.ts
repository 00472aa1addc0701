import { question } from '../examples';
import { remove, renameTo } from '../fixes';
import { namesTemplate, structureOf } from '../structure';
import { isInTemplateData } from '../template-data';
import type { Rule } from '../types';
import { guessOr, quote } from '../wording';

const ADVICE = new Map([
  ['system', 'Make it the first message, with the role "system".'],
  ['preamble', 'Make it the first message, with the role "system".'],
  ['base_url', 'Define an endpoint in your settings, and name it under "endpoint".'],
  ['api_key', 'Remove it, and set the key with "Chatfile: Set API Key" or in the environment.'],
  ['function_call', 'Write it in the newer form, "tool_calls".'],
]);

export const unknownKey: Rule = {
  id: 'unknown-key',
  severity: 'warning',
  summary: 'A key that Chatfile does not know.',
  explanation:
    'An unknown key stays in the file and reaches templates, but is not sent to an API. It is usually a ' +
    'misspelling. To send a key that only your server knows, put it under `extra_body`. When the file names a ' +
    'template, a key that it may read is left to [unread-key](unread-key.md). A record of a data set may have any other ' +
    'columns.',
  example: { temprature: 0.2, messages: [question] },
  readsWholeFile: true,
  *check(context) {
    const { chat, isRecord, limits } = context;
    for (const stray of structureOf(context).strayKeys) {
      const { path, key, guess, isNeeded, isForTemplate } = stray;
      if (isInTemplateData(context, stray) && !(isRecord && guess)) continue;
      if (isForTemplate && (isRecord ? guess === undefined : namesTemplate(chat))) continue;
      const refusal = limits?.toolKeys && path[0] === 'tools' ? ` ${limits.vendor} refuses it from your own code.` : '';
      const advice = ADVICE.get(key) ?? (isForTemplate ? 'To send it, move it into "extra_body".' : 'Remove it.');
      yield {
        path,
        at: 'key',
        severity: isNeeded ? 'error' : undefined,
        message: `${quote(key)} is not a known key, so it is not sent.${refusal} ${guessOr(guess, advice)}`,
        fixes: [guess === undefined ? remove(path) : renameTo(path, guess)],
      };
    }
  },
};
