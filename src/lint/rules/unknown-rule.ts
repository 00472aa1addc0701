import { asObject } from '../../json/value';
import { question } from '../examples';
import { remove, renameTo } from '../fixes';
import { allRules } from '../registry';
import { didYouMean } from '../suggest';
import type { FileRule } from '../types';
import { guessOr, quote } from '../wording';

export const unknownRule: FileRule = {
  id: 'unknown-rule',
  severity: 'warning',
  summary: '`rules` names a rule that does not exist.',
  explanation: 'A misspelt id silences nothing. The id of a rule is shown with each of its diagnostics.',
  example: { rules: { 'missing-descripton': 'off' }, messages: [question] },
  readsWholeFile: true,
  async check({ chat }) {
    const written = [...(asObject(chat.root.get('rules'))?.keys() ?? [])];
    const ids = written.length > 0 ? (await allRules()).map(({ id }) => id) : [];
    return written
      .filter((id) => !ids.includes(id))
      .map((id) => {
        const path = ['rules', id];
        const guess = didYouMean(id, ids);
        const message = `There is no rule ${quote(id)}. ${guessOr(guess, 'Remove it.')}`;
        return {
          path,
          at: 'key',
          message,
          fixes: [guess && !written.includes(guess) ? renameTo(path, guess) : remove(path)],
        };
      });
  },
};
