import path from 'node:path';
import { expect } from 'vitest';
import { applyEdits } from '../../src/json/edit';
import { printSpaced } from '../../src/json/print';
import { fixAll } from '../../src/lint/fix-all';
import { lint } from '../../src/lint/lint';
import { ChatLoader } from '../../src/load/loader';

const textOf = (chat) => (typeof chat === 'string' ? chat : printSpaced(chat));

/** `«"a"»` cannot be written in a value, so in one `"«a»"` marks the whole string and `"x ‹a› y"` a part of it. */
const withMarks = (chat) =>
  textOf(chat).replaceAll('"«', '«"').replaceAll('»"', '"»').replaceAll('‹', '«').replaceAll('›', '»');

const unmarked = (text) => text.replace(/[«»]/g, '');

const accessTo = (folder) => ({ scope: { folder, roots: [folder] }, approve: async () => false });

const load = (chat, folder) => new ChatLoader().load(path.join(folder, 'a.chat.json'), textOf(chat), accessTo(folder));

/** Every diagnostic of a chat, given as a value or as text. `folder` holds the files that it names. */
export async function diagnosticsOf(chat, { folder = process.cwd(), ...options } = {}) {
  return lint(await load(chat, folder), { ...options, files: accessTo(folder) });
}

/** The chat's text after every safe fix. */
export async function fixedText(chat, options = {}) {
  return (await fixAll(await load(chat, process.cwd()), options)).loaded.own.json.text;
}

/** The rule must underline exactly the «marked» ranges, and with no marks must stay silent. Gives its diagnostics. */
export async function checkRule(id, chat, options) {
  const marked = withMarks(chat);
  const text = unmarked(marked);
  const found = (await diagnosticsOf(text, options)).filter(({ rule }) => rule === id);
  const marks = found.flatMap(({ start, end }) => [
    { start, end: start, text: '«' },
    { start: end, end, text: '»' },
  ]);
  expect(applyEdits(text, marks)).toBe(marked);
  return found;
}

/** As `checkRule`; then the first finding's first fix must give `fixed`, which the rule must accept. */
export async function checkFix(id, chat, fixed, options) {
  const [{ fixes }] = await checkRule(id, chat, options);
  const result = applyEdits(unmarked(withMarks(chat)), fixes[0].edits());
  if (typeof fixed === 'string') expect(result).toBe(fixed);
  else expect(JSON.parse(result)).toEqual(fixed);
  await checkRule(id, result, options);
  return fixes[0];
}
