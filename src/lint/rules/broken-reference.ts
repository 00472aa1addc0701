import type { LoadProblem } from '../../chat/loaded';
import { valueAt } from '../../json/path';
import { asString } from '../../json/value';
import { question } from '../examples';
import { changeTo } from '../fixes';
import { pathOfFileUrl } from '../file-url';
import type { Fix, Rule } from '../types';

export const brokenReference: Rule = {
  id: 'broken-reference',
  severity: 'error',
  summary: 'An `extends` or a `$file` cannot be followed.',
  explanation:
    'The file is missing, is not what is wanted there, needs your approval, or leads back to itself. A path is ' +
    'relative to the file that it is written in. Until it can be followed, the chat does not run, and nothing else ' +
    'is checked but pasted keys. See [Files that share](../sharing.md).',
  example: { extends: 'base.chat.json', messages: [question] },
  *check({ loaded }) {
    for (const problem of loaded.problems) {
      yield { path: problem.ownPath, place: problem.place, message: problem.message, fixes: fixesFor(problem) };
    }
  },
};

function fixesFor({ place }: LoadProblem): Fix[] {
  const plain = pathOfFileUrl(asString(valueAt(place.file.json.value, place.path)) ?? '', place.file);
  return plain === undefined ? [] : [changeTo(place.path, plain)];
}
