import type { SourceFile } from '../../chat/loaded';
import { FILE_KEY, isReference, slotsIn, type Slot } from '../../chat/references';
import { asObject, asString, isObject, type Json } from '../../json/value';
import { question } from '../examples';
import { pathOfFileUrl } from '../file-url';
import { changeTo } from '../fixes';
import type { Finding, Rule } from '../types';
import { quote } from '../wording';

export const guessedReference: Rule = {
  id: 'guessed-reference',
  severity: 'warning',
  summary: 'A value looks as if it were meant to bring in a file, and does not.',
  explanation:
    'Only `{"$file": PATH}`, with no other key, brings in a file. A `file://` text or a `$ref` is sent to the model ' +
    'as it stands. In a `.jsonl` data set, `$file` and `extends` are not followed either. See ' +
    '[Files that share](../sharing.md).',
  example: { messages: [{ role: 'system', content: 'file://system.md' }, question] },
  exampleFiles: { 'system.md': 'Be brief.' },
  reads: 'text',
  *check({ json, isRecord, source }) {
    const root = asObject(json.value);
    if (isRecord && root?.has('extends')) yield notFollowed(['extends']);
    const documents = root?.get('documents');
    if (isReference(documents, 'document')) {
      const message = 'A "$file" goes inside the list of documents. A file that holds a list brings them all.';
      yield { path: ['documents'], message, fixes: [changeTo(['documents'], [documents], 'Put it in a list')] };
    }
    for (const { slot, path, value } of slotsIn(json.value)) {
      const meant = isRecord ? undefined : pathMeant(value, slot, source);
      if (meant !== undefined) {
        const message = `This does not read ${quote(meant)}. To do so, write {"$file": ${JSON.stringify(meant)}}.`;
        yield { path, message, fixes: [changeTo(path, { [FILE_KEY]: meant }, 'Read the file with "$file"')] };
      } else if (isRecord && isReference(value, slot)) {
        yield notFollowed(path);
      } else if (isObject(value) && value.has(FILE_KEY) && !isReference(value, slot)) {
        const message = 'Beside other keys, "$file" is data, and no file is read. Remove the other keys.';
        yield { path: [...path, FILE_KEY], at: 'key', message };
      }
    }
  },
};

function pathMeant(value: Json, slot: Slot, writer: SourceFile): string | undefined {
  if (typeof value === 'string') {
    const isBarePath = slot.startsWith('tool') && /\.json(#.*)?$/.test(value);
    return pathOfFileUrl(value, writer) ?? (isBarePath ? value : undefined);
  }
  const ref = isObject(value) && value.size === 1 ? asString(value.get('$ref')) : undefined;
  return ref === undefined || /^https?:/i.test(ref) ? undefined : (pathOfFileUrl(ref, writer) ?? ref);
}

function notFollowed(path: Finding['path']): Finding {
  return { path, severity: 'error', message: 'A record of a data set cannot name a file. Write the value here.' };
}
