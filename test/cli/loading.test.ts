import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { chatfile, folderWith, projectRoot } from '../support/cli';
import { paymentChat, paymentModel } from '../support/payment-chat';
import { serving } from '../support/serving';

/** A text that only each large part of the build holds. */
const PARTS = {
  jinja: 'raise_exception',
  ajv: 'strict mode: ',
  rules: 'strict-open-object',
  undici: 'UND_ERR_CONNECT_TIMEOUT',
  mcp: 'notifications/initialized',
  pdf: 'InvalidPDFException',
  tokenizers: 'ByteLevel',
};

const FILES = {
  'a.chat.json': { ...paymentChat, expect: { contains: ['Paid'] } },
  'a.jinja': '{{ messages[0].content }}',
  'watch.cjs': `process.on('exit', () => require('fs').writeFileSync('loaded', Object.keys(require.cache).join('\\n')));`,
};

test.each([
  [['run'], []],
  [['test', '--live'], []],
  [['citations'], []],
  [['render', '--template', 'a.jinja'], ['jinja']],
])('%j loads, of the large parts, only %j', async ([command, ...flags], expected) => {
  const cwd = folderWith(FILES);
  const server = ['run', 'test'].includes(command) ? (await serving(paymentModel)).flags : [];
  const env = { NODE_OPTIONS: '--require ./watch.cjs' };
  expect(await chatfile([command, 'a.chat.json', ...flags, ...server], { cwd, env })).toMatchObject({ exitCode: 0 });
  const loaded = readFileSync(path.join(cwd, 'loaded'), 'utf8').split('\n');
  const code = loaded.map((file) => readFileSync(file, 'utf8')).join();
  expect(Object.keys(PARTS).filter((part) => code.includes(PARTS[part]))).toEqual(expected);
});

test('each text is in the build, so its absence means something', () => {
  const folder = path.join(projectRoot, 'dist/cli');
  const code = readdirSync(folder)
    .map((file) => readFileSync(path.join(folder, file), 'utf8'))
    .join();
  expect(Object.keys(PARTS).filter((part) => !code.includes(PARTS[part]))).toEqual([]);
});
