import path from 'node:path';
import { chatfile, folderWith } from '../support/cli';

/** What `chatfile render` gives for each chat, from its JSON text. Grounding is native, so that nothing is added. */
export async function renderRecords(chats, ...flags) {
  const lines = chats.map((text) => text.replace(/\r?\n\s*/g, '').replace('{', '{"grounding": "native", '));
  const file = path.join(folderWith({ 'chats.jsonl': lines.join('\n') }), 'chats.jsonl');
  const { stdout, stderr } = await chatfile(['render', file, ...flags], { maxBuffer: 2 ** 29 - 24 });
  if (stdout === '') throw new Error(stderr);
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}
