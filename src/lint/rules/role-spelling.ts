import { ROLES } from '../../chat/types';
import { asString } from '../../json/value';
import { changeTo, safely } from '../fixes';
import { didYouMean } from '../suggest';
import type { Rule } from '../types';
import { guessOr, quote, quoteAll } from '../wording';

export const roleSpelling: Rule = {
  id: 'role-spelling',
  severity: 'error',
  summary: 'A role is unknown, or not in lower case.',
  explanation:
    'The roles are `system`, `developer`, `user`, `assistant` and `tool`. Chatfile reads `"User"` as `user`, so ' +
    'that is only a warning, but providers and templates do not.',
  example: { messages: [{ role: 'User', content: 'Hello' }] },
  *check({ chat }) {
    for (const { raw, role, path: messagePath } of chat.messages) {
      const written = raw.get('role');
      if (written === role || written === undefined) continue;
      const path = [...messagePath, 'role'];
      if (role) {
        const message = `Providers refuse the role ${quote(written)}. Write "${role}".`;
        yield { path, severity: 'warning', message, fixes: [safely(changeTo(path, role))] };
      } else {
        const guess = didYouMean(asString(written) ?? '', ROLES);
        const message = `${quote(written)} is not a role. ${guessOr(guess, `Use one of ${quoteAll(ROLES)}.`)}`;
        yield { path, message, fixes: guess ? [changeTo(path, guess)] : [] };
      }
    }
  },
};
