// The recorded exchanges, and ways to compare them that share no code with the product.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { sharedData } from '../../support/cli';
import type { Saying } from './said';

export const ROWS = gunzipSync(readFileSync(path.join(sharedData, 'traffic/dev.jsonl.gz')))
  .toString()
  .split('\n')
  .filter(Boolean)
  .map((line) => JSON.parse(line));

export const bytesOf = (row) =>
  row.response_base64 ? Buffer.from(row.response_base64, 'base64') : Buffer.from(row.response);
export const squeezed = (text) => text.replace(/<\/?co(:[^>]*)?>|\s+/g, '');

/** Neighbouring texts of one role count as one, whatever space is between them. */
export function normalised(sayings: Saying[]) {
  const joined = [];
  for (const [kind, ...rest] of sayings) {
    if (!/^(?:system|user|assistant)$/.test(kind)) joined.push([kind, ...rest]);
    else if (joined.at(-1)?.[0] === kind) joined.at(-1)[1] += squeezed(rest[0]);
    else if (squeezed(rest[0])) joined.push([kind, squeezed(rest[0])]);
  }
  return joined;
}

export const unsigned = (sayings) => normalised(sayings.filter(([kind]) => kind !== 'signature'));

/** Whether `next` repeats the request of `row` and its reply. Recorded clients also start afresh, or edit what the model said. */
export function continues({ said }, row, next) {
  if (!row.expected) return false;
  const { text, calls } = row.expected;
  const reply = [['assistant', text], ...calls.map((call) => ['call', call.name, call.arguments])];
  const start = unsigned([...said(row.request), ...reply]);
  return isDeepStrictEqual(unsigned(said(next.request)).slice(0, start.length), start);
}
