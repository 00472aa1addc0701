import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { chatfile, projectRoot } from '../support/cli';
import { serving } from '../support/serving';

const cwd = path.join(projectRoot, 'examples');
const examples = readdirSync(cwd).filter((name) => name.endsWith('.chat.json'));

test('the examples have no problems, and pass from their recordings', async () => {
  expect(JSON.parse((await chatfile(['check', '.', '--json'], { cwd })).stdout)).toEqual([]);
  expect(JSON.parse((await chatfile(['test', '.', '--json'], { cwd })).stdout)).toMatchObject({
    passed: examples.length,
    failed: 0,
  });
});

test.each(examples)('a replay of %s says which model wrote its replies', async (name) => {
  const recording = name.replace('.chat.', '.recording.');
  const { model } = JSON.parse(readFileSync(path.join(cwd, recording), 'utf8')).tests.default;
  const { exitCode, stdout, stderr } = await chatfile(['run', name, '--replay', '--json'], { cwd });
  expect(JSON.parse(stdout).messages.at(-1).meta.model).toBe(model);
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining(`${recording} (SmolLM3-3B`)]);
});

test('the example app sends the prompt and tools that its chat tests', async () => {
  const server = await serving([{ calls: [{ name: 'find_order', arguments: { order_id: 'A17' } }] }, 'Shipped.']);
  const env = { PATH: process.env.PATH, OPENAI_BASE_URL: server.baseUrl, MODEL: 'm' };
  const app = await execa('python3', ['-B', 'order-app/app.py', 'Where is my order A17?'], {
    cwd,
    env,
    extendEnv: false,
  });
  const rendered = await chatfile(['render', 'shared-prompt.chat.json', '--request', ...server.flags], { cwd });
  const { messages, tools } = JSON.parse(rendered.stdout);
  expect([app.stdout, server.requests[0].body]).toEqual(['Shipped.', { model: 'm', messages, tools }]);
  expect((await chatfile(['tools', 'order-app/base.chat.json', '--trust', '--check'], { cwd })).exitCode).toBe(0);
});
