import { headersFor, secretsOf } from '../../endpoints/connection';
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
  const [keyVariable] = target.keyVariables;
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
