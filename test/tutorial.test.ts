import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { folderWith, projectRoot } from './support/cli';
import { followTutorial } from './support/tutorial';

/** A stand-in, since these tests install nothing. conformance/install.test.ts follows the page with the real SDK. */
const OPENAI_SDK = `export default class {
  chat = { completions: { async create(request) {
    const options = { method: 'POST', body: JSON.stringify(request) };
    return (await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', options)).json();
  } } };
}`;

test('the tutorial works as it is written', { timeout: 180_000 }, async () => {
  const cwd = folderWith({
    'package.json': {},
    'node_modules/openai/package.json': { type: 'module', main: 'index.js' },
    'node_modules/openai/index.js': OPENAI_SDK,
  });
  mkdirSync(path.join(cwd, 'node_modules/.bin'));
  symlinkSync(path.join(projectRoot, 'dist/cli/main.js'), path.join(cwd, 'node_modules/.bin/chatfile'));
  await followTutorial(cwd);
});
