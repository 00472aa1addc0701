import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { toolbox } from './support';

test.each([
  ['a.mjs', 'import { readFileSync } from "node:fs"; const n = readFileSync("n.txt"); export const f = () => +n;'],
  [
    'a.mjs',
    'import fs from "node:fs/promises"; const n = await fs.readFile(new URL("n.txt", import.meta.url)); export const f = () => +n;',
  ],
  ['a.cjs', 'const n = require("fs").readFileSync(__dirname + "/n.txt"); exports.f = () => +n;'],
])('%s is loaded again when a file that it read at import changes (%#)', async (file, source) => {
  const { run, folder } = toolbox({ f: { function: file } }, { files: { [file]: source, 'n.txt': '1' } });
  expect(await run('f')).toBe(1);
  writeFileSync(path.join(folder, 'n.txt'), '22');
  expect(await run('f')).toBe(22);
});

test('a function that saves its own data keeps its process', async () => {
  const source = `import fs from 'node:fs'; fs.readFileSync('n.txt'); let calls = 0;
    export function f() { fs.appendFileSync('n.txt', '1'); return ++calls; }`;
  const { run } = toolbox({ f: { function: 'a.mjs' } }, { files: { 'a.mjs': source, 'n.txt': '1' } });
  expect([await run('f'), await run('f')]).toEqual([1, 2]);
});
