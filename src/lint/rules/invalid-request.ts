import type { Refusal } from '../../endpoints/checking/refusals';
import { applyEdits, removeValue, setValue } from '../../json/edit';
import { parseDocument } from '../../json/parse';
import { valueAt } from '../../json/path';
import { asString, type Json } from '../../json/value';
import { question } from '../examples';
import { remove, renameTo, setKey } from '../fixes';
import { didYouMean } from '../suggest';
import type { Fix, Rule } from '../types';
import { conversions, nearestValue } from '../value-fixes';

export const invalidRequest: Rule = {
  id: 'invalid-request',
  severity: 'error',
  summary: "A provider's own request does not have the form that its API takes.",
  explanation:
    'Each API has its own keys, roles and kinds of block, and most refuse those of another. This rule reads only a ' +
    '[native request](native-request.md): from a chat file, Chatfile builds the right form itself. It is a warning ' +
    'where the request may still be taken, as when a key could be newer than Chatfile, or the answer depends on a ' +
    'model that the request does not name.',
  example: { model: 'gpt-5', input: [question], max_tokens: 100 },
  *check({ native, target, source }) {
    for (const refusal of native?.check.refusals(native.body, target) ?? []) {
      const { path, message, isKey, isDoubtful } = refusal;
      yield {
        path,
        place: { file: source, path },
        at: isKey ? 'key' : undefined,
        severity: isDoubtful ? 'warning' : undefined,
        message,
        fixes: fixesFor(refusal, valueAt(source.json.value, path) ?? null),
      };
    }
  },
};

function fixesFor({ path, mend, allowed = [], types, isKey }: Refusal, value: Json): Fix[] {
  if (types) return conversions(path, value, types);
  if (mend === undefined) return isKey || asString(value) === undefined ? [] : nearestValue(path, value, allowed);
  if (mend === 'remove') {
    const guess = isKey ? didYouMean(String(path.at(-1)), allowed) : undefined;
    const removal = typeof path.at(-1) === 'number' ? remove(path, 'Remove it') : remove(path);
    return guess === undefined ? [removal] : [renameTo(path, guess), removal];
  }
  if ('rename' in mend) return [renameTo(path, mend.rename)];
  if ('set' in mend) return [{ ...setKey(path, mend.set), title: mend.title ?? setKey(path, mend.set).title }];
  return [
    {
      title: `Move it into "${mend.moveTo.at(-2)}"`,
      safe: false,
      edits(json) {
        // The two edits may touch the same comma, so the second is made on the result of the first.
        const without = parseDocument(applyEdits(json.text, removeValue(json, path)));
        return [
          { start: 0, end: json.text.length, text: applyEdits(without.text, setValue(without, mend.moveTo, value)) },
        ];
      },
    },
  ];
}
