import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pythonApp } from '../capture/apps/sdks';
import { chatfile, folderWith } from '../support/cli';
import { startLiveModel } from '../support/live-model';

test('an app on OpenAI’s SDK is captured from llama.cpp, and served once that is gone', async () => {
  const [app, model] = await Promise.all([pythonApp(), startLiveModel()]);
  onTestFinished(model.stop);
  const cwd = folderWith();
  const run = async (...args) => {
    const { stdout, stderr, exitCode } = await chatfile([...args, '--', ...app, 'openai'], { cwd });
    expect(exitCode, stderr).toBe(0);
    return JSON.parse(stdout.split('\n')[1]);
  };

  const answer = await run('capture', '--endpoint', 'llamacpp', '--base-url', model.baseUrl, '--out', '.');
  console.log(`${model.name} answered: ${answer}`);
  const { messages } = JSON.parse(readFileSync(path.join(cwd, 'is-t1-paid.chat.json'), 'utf8'));
  expect(messages.map(({ role }) => role).filter((role) => role !== 'tool')).toEqual([
    'system',
    'user',
    'assistant',
    'assistant',
  ]);
  expect([messages[2].tool_calls[0].function.name, messages.at(-1).content.trim()]).toEqual(['status', answer.trim()]);

  await model.stop();
  expect(await run('serve', '.')).toBe(answer);
});
