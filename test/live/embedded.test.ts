// The main job, live: the installed command line, the engine from a registry, and the real model.
import { cpSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { citationsOf } from '../../src/citations/resolve';
import { chatOf } from '../support/chat';
import { folderWith, projectRoot } from '../support/cli';
import { startEngineRegistry } from '../support/embedded-engine';
import { embeddedModel } from '../support/live-model';

test('a call, its result, and an answer whose citation leads to it', async () => {
  const cwd = folderWith({ 'package.json': {} });
  const pack = ['pack', '--silent', '--ignore-scripts', '--pack-destination', cwd];
  const { stdout: archive } = await execa('npm', pack, { cwd: projectRoot });
  await execa('npm', ['install', `./${archive.split('\n').at(-1)}`], { cwd });
  cpSync(path.join(cwd, 'node_modules/chatfile/examples'), path.join(cwd, 'chats'), { recursive: true });
  const [model, registry] = await Promise.all([embeddedModel(), startEngineRegistry()]);
  onTestFinished(registry.close);

  const env = {
    XDG_CACHE_HOME: path.join(cwd, 'cache'),
    npm_config_registry: registry.origin,
    CHATFILE_THREADS: process.env.CHATFILE_LIVE_THREADS ?? '1',
  };
  const args = ['run', 'chats/payments.chat.json', '--endpoint', 'embedded', '--model', model, '--trust', '--json'];
  const { stdout } = await execa(path.join(cwd, 'node_modules/.bin/chatfile'), args, { cwd, env });
  const chat = chatOf(stdout);
  console.log(chat.messages.at(-1).content);
  const [made] = chat.calls;
  expect([made.name, made.arguments.get('transaction_id')]).toEqual(['payment_status', 'T1001']);
  expect(chat.messages.at(-1).content).toMatch(/paid/i);
  expect(citationsOf(chat).flatMap(({ targets }) => targets.map(({ source }) => source.call))).toEqual([made]);
});
