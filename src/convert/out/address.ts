import { headersFor, secretsOf } from '../../endpoints/connection';
import type { Target } from '../../profiles/types';
import type { Notes } from '../types';
import type { PlainRequest } from './request';

/** A header's value is `text`, followed by that of an environment variable if one is named. */
interface Header {
  name: string;
  text: string;
  variable?: string;
}

const KEY_MARK = '\0';

/** Where a request goes, with each secret replaced by a variable's name. `key` is the header of the API key. */
export function addressOf({ target, url }: PlainRequest, notes: Notes): { url: URL; headers: Header[]; key?: Header } {
  const secrets = secretsOf(target, undefined);
  const address = new URL(url);
  for (const [name, value] of [...address.searchParams]) {
    if (!secrets.includes(value)) continue;
    address.searchParams.delete(name);
    notes.add(`"${name}" was left out of the address, since it may be a key.`);
  }
  const keyVariable = target.keyVariables[0] ?? variableOfOwn(target, notes);
  if (target.login)
    notes.add(`An export cannot use your cloud login${keyVariable ? `, so it reads ${keyVariable}` : ''}.`);
  const headers: Header[] = [];
  let key: Header | undefined;
  for (const [name, value] of Object.entries(headersFor(target, keyVariable && KEY_MARK))) {
    const secret = secrets.find((one) => value.endsWith(one));
    if (value.endsWith(KEY_MARK)) {
      key = { name, text: value.slice(0, -1), variable: keyVariable };
    } else if (secret) {
      const variable = `HEADER_${name.toUpperCase().replace(/\W/g, '_')}`;
      headers.push({ name, text: /^(?:Bearer|Basic) /i.exec(value)?.[0] ?? '', variable });
      notes.add(`The header "${name}" may hold a key, so it is read from ${variable}.`);
    } else {
      headers.push({ name, text: value });
    }
  }
  return { url: address, headers, key };
}

/**
 * An endpoint that names no variable may still have a key, in the editor's secret storage, which an export cannot read.
 * Its variable is named after it and after us, so that no other endpoint's key is ever sent to it.
 */
function variableOfOwn(
  { name, baseUrl, profile, headers, keyHeader, login }: Target,
  notes: Notes,
): string | undefined {
  const hasHeader = Object.keys(headers).some(
    (one) => one.toLowerCase() === (keyHeader ?? 'authorization').toLowerCase(),
  );
  if (baseUrl === profile.baseUrl || hasHeader || login) return undefined;
  const spelled = name.replaceAll('-', '_').replace(/\W/gu, (letter) => letter.codePointAt(0)!.toString(16));
  const variable = `CHATFILE_KEY_${spelled.toUpperCase()}`;
  // Without its key the export does not work at all, and the editor shows only the first few notes.
  const others = [...notes];
  notes.clear();
  for (const note of [`If "${name}" needs a key, set ${variable}.`, ...others]) notes.add(note);
  return variable;
}
