import { readChat } from '../../src/chat/read';
import { exporterFor } from '../../src/convert/export';
import { importText } from '../../src/convert/import';
import { printJson } from '../../src/json/print';

const asText = (source) => (typeof source === 'string' ? source : JSON.stringify(source));

/** `json` is the chat's exact text, and `notes` are joined by line breaks. */
export async function imported(source) {
  const { value: result, message } = await importText(asText(source));
  if (result?.kind !== 'chat') throw new Error(`Not one chat: ${message}`);
  const json = printJson(result.root);
  return { ...result, json, value: JSON.parse(json), chat: readChat(result.root), notes: [...result.notes].join('\n') };
}

export async function exported(source, format, { folder = '/', ...choice } = {}) {
  const access = { scope: { folder, roots: [folder] }, approve: async () => false };
  const notes = new Set();
  const exporter = await exporterFor(format, { choice, access });
  const { value: text, message } = await exporter.write((await imported(source)).chat, notes);
  return { text, message, notes: [...notes].join('\n') };
}

/** Text that would do something in a shell, in Python or in Markdown. */
export const AWKWARD =
  'It\'s "$(touch made)" `touch made` ${HOME} \\ \\n !! """ \'\'\' true null 😀 中文\u2028\nJSON\n<img src=x> ![a](http://a.invalid/b) [^1]';
