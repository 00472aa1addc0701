import { cpSync, statSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { folderWith, projectRoot } from '../support/cli';

async function checkInstalled(spec) {
  const cwd = folderWith({ 'package.json': {} });
  await execa('npm', ['install', spec], { cwd });
  cpSync(path.join(cwd, 'node_modules/chatfile/examples'), path.join(cwd, 'chats'), { recursive: true });
  const chatfile = (...args) => execa(path.join(cwd, 'node_modules/.bin/chatfile'), args, { cwd });
  expect((await chatfile('run', 'chats/payments.chat.json', '--replay')).stdout).toContain(
    'payment_status: transaction_id: T1001',
  );
  expect((await chatfile('test', 'chats', '--run-handlers', '--trust')).stdout).toContain('0 failed');
  expect((await chatfile('check', 'chats', '--json')).stdout.trim()).toBe('[]');
}

// Packing builds dist/ anew, which the other tests are using, so both start from a clone of the last commit.
test('the command line works when installed from `npm pack`, and the .vsix is small', async () => {
  const cwd = folderWith();
  await execa('git', ['clone', projectRoot, cwd]);
  await execa('npm', ['ci'], { cwd });
  const { stdout } = await execa('npm', ['pack', '--silent'], { cwd });
  await checkInstalled(path.join(cwd, stdout.split('\n').at(-1)));
  expect((await execa('npm', ['start'], { cwd })).stdout).toContain('code --install-extension chatfile.vsix');
  expect(statSync(path.join(cwd, 'chatfile.vsix')).size).toBeLessThan(3e6);
});

test('the command line works when installed from a git URL', async () => {
  const { stdout: commit } = await execa('git', ['rev-parse', 'HEAD'], { cwd: projectRoot });
  await checkInstalled(`git+${pathToFileURL(projectRoot).href}#${commit}`);
});
