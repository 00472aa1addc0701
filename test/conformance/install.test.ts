import { cpSync, statSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { folderWith, projectRoot } from '../support/cli';
import { followTutorial, INSTALLATION } from '../support/tutorial';

async function checkExamples(cwd) {
  cpSync(path.join(cwd, 'node_modules/chatfile/examples'), path.join(cwd, 'examples'), { recursive: true });
  const chatfile = (...args) => execa(path.join(cwd, 'node_modules/.bin/chatfile'), args, { cwd });
  expect((await chatfile('run', 'examples/payments.chat.json', '--replay')).stdout).toContain(
    'payment_status: transaction_id: T1001',
  );
  expect((await chatfile('test', 'examples', '--run-handlers', '--trust')).stdout).toContain('0 failed');
  expect((await chatfile('check', 'examples', '--json')).stdout.trim()).toBe('[]');
}

// Packing builds dist/ anew, which the other tests are using, so both start from a clone of the last commit.
test('the tutorial and the examples work when installed from `npm pack`, and the .vsix is small', async () => {
  const folder = folderWith();
  const [cwd, shop] = [path.join(folder, 'chatfile'), path.join(folder, 'shop')];
  await execa('git', ['clone', projectRoot, cwd]);
  await execa('bash', ['-ec', INSTALLATION], { cwd: folder });
  // As the tutorial's CI job does, from the lock file.
  await execa('npm', ['ci'], { cwd: shop });
  await followTutorial(shop);
  await checkExamples(shop);
  expect((await execa('npm', ['start'], { cwd })).stdout).toContain('code --install-extension chatfile.vsix');
  expect(statSync(path.join(cwd, 'chatfile.vsix')).size).toBeLessThan(3e6);
});

test('the command line works when installed from a git URL', async () => {
  const { stdout: commit } = await execa('git', ['rev-parse', 'HEAD'], { cwd: projectRoot });
  const cwd = folderWith({ 'package.json': {} });
  await execa('npm', ['install', `git+${pathToFileURL(projectRoot).href}#${commit}`], { cwd });
  await checkExamples(cwd);
});
