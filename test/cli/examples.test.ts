import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { chatfile, projectRoot } from '../support/cli';

const cwd = path.join(projectRoot, 'examples');
const examples = readdirSync(cwd).filter((name) => name.endsWith('.chat.json'));

test('the examples have no problems, and pass from their recordings', async () => {
  expect(JSON.parse((await chatfile(['check', '.', '--json'], { cwd })).stdout)).toEqual([]);
  expect(JSON.parse((await chatfile(['test', '.', '--json'], { cwd })).stdout)).toMatchObject({
    passed: examples.length,
    failed: 0,
  });
});

test.each(examples)('a replay of %s says where its replies come from', async (name) => {
  const recording = name.replace('.chat.', '.recording.');
  const { scripted, model } = JSON.parse(readFileSync(path.join(cwd, recording), 'utf8')).tests.default;
  const { exitCode, stdout, stderr } = await chatfile(['run', name, '--replay', '--json'], { cwd });
  expect(JSON.parse(stdout).messages.at(-1).meta.model).toBe(scripted ? 'scripted' : model);
  expect([exitCode, stderr]).toEqual([
    0,
    expect.stringContaining(`${recording} (${scripted ? 'a scripted reply' : model}`),
  ]);
});
