import { pendingCalls } from '../../chat/progress';
import type { Chat } from '../../chat/types';
import { printPretty } from '../../json/print';
import type { ExportOptions } from '../export';
import type { Notes } from '../types';
import { addressOf } from './address';
import { requestOf } from './request';

/** Linux refuses an argument of 128 KB. */
const MAX_ARGUMENT_BYTES = 100_000;

/** A command for a POSIX shell. */
export async function writeCurl(chat: Chat, options: ExportOptions, notes: Notes): Promise<string> {
  if (pendingCalls(chat).length > 0)
    notes.add('The last calls have no results yet, so a server may refuse this request. A run answers them first.');
  const request = await requestOf(chat, options, notes);
  const { url, headers, key } = addressOf(request, notes);
  const flags = [...headers, ...(key ? [key] : [])]
    .filter(({ name, text }) => !(name === 'user-agent' && text === 'chatfile'))
    .map(({ name, text, variable }) => {
      // With a variable, the text is a header's name and at most a scheme such as "Bearer".
      return `-H ${variable ? `"${name.replace(/[$`]/g, '\\$&')}: ${text}$${variable}"` : quote(`${name}: ${text}`)}`;
    });
  const body = printPretty(request.body);
  // No line of JSON is a bare word, so the body cannot end its here-document.
  const data =
    Buffer.byteLength(body) > MAX_ARGUMENT_BYTES ? `--data-binary @- <<'JSON'\n${body}\nJSON` : `-d ${quote(body)}`;
  return [`curl ${quote(url.href)}`, ...flags, data].join(' \\\n  ');
}

/** Nothing has a meaning inside single quotes, and the JSON stays readable. */
function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
