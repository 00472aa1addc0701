import path from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { parseValue } from '../../src/json/parse';
import { printJson } from '../../src/json/print';
import { chatfile, folderWith } from '../support/cli';
import { transformersPython } from './transformers';

it("describes Python functions as transformers' get_json_schema does, down to the order of keys", async () => {
  const source = path.join(import.meta.dirname, 'tool_definitions.py');
  const oracle = await execa(await transformersPython(), ['-X', 'utf8', source]);
  const cwd = folderWith({ 'a.chat.json': { messages: [], handlers: { '*': { function: source } } } });
  // Our side runs on the system's Python, which needs no transformers.
  const ours = await chatfile(['tools', 'a.chat.json', '--trust'], { cwd });
  expect(JSON.parse(ours.stdout)).toEqual(JSON.parse(oracle.stdout));
  expect(printJson(parseValue(ours.stdout))).toBe(oracle.stdout);
  expect(ours.stderr.match(/takes "\w" as an object/g)).toEqual(
    ['f', 'a', 'f'].map((one) => `takes "${one}" as an object`),
  );
});
