import { question } from '../examples';
import { remove, renameTo } from '../fixes';
import { promptFacts } from '../prompt-facts';
import { namesTemplate, structureOf } from '../structure';
import { didYouMean } from '../suggest';
import type { FileRule, Finding } from '../types';
import { guessOr, quote } from '../wording';

export const unreadKey: FileRule = {
  id: 'unread-key',
  severity: 'warning',
  summary: 'A top-level key that neither Chatfile nor the template reads.',
  explanation:
    'A key that Chatfile does not know reaches the template as a variable, and is not sent to an API. If the ' +
    'template does not read it either, it has no effect. Until the template can be loaded, only a likely ' +
    'misspelling is reported.',
  example: { template: 'mistral-v7', enable_thinking: false, messages: [question] },
  readsWholeFile: true,
  async check(context) {
    const strays = structureOf(context).strayKeys.filter(({ isForTemplate }) => isForTemplate);
    if (strays.length === 0 || !namesTemplate(context.chat)) return [];
    const template = (await promptFacts(context)).loaded?.template;
    const variables = template?.ok ? template.variables : undefined;
    return strays.flatMap(({ path, key, guess: ownKey }): Finding[] => {
      // A variant may name another template.
      const isSure = variables !== undefined && path.length === 1;
      if (variables?.has(key) || !(isSure || ownKey)) return [];
      const unset = [...(variables ?? [])].filter((variable) => !context.chat.root.has(variable));
      const guess = ownKey ?? didYouMean(key, unset);
      const advice = guessOr(guess, 'Remove it or, to send it, move it into "extra_body".');
      const message = `${quote(key)} is not a known key${isSure ? ', and the template does not read it' : ''}. ${advice}`;
      return [{ path, at: 'key', message, fixes: [guess ? renameTo(path, guess) : remove(path)] }];
    });
  },
};
