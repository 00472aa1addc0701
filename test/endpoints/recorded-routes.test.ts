import { expect, test } from 'vitest';
import { tool } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { HELLO, serve, stream } from './support';

const overloaded = { body: stream({ error: { message: 'Overloaded' } }) };

test.each([
  ['Responses', 'openai', '/v1', []],
  ["Responses on an Azure deployment's address", 'openai', '/openai/deployments/chat?api-version=1', []],
  ['DeepSeek, busy at first', 'deepseek', '', [overloaded]],
  ['Ollama', 'ollama', '/v1', []],
  ["Ollama's OpenAI-style route", 'ollama', '/v1', [{ status: 404, body: 'Not found' }]],
])('a test on %s replays with no endpoint defined', async (_, type, path, refusals) => {
  const calling = { reasoning: 'Hm.', calls: [{ name: 'find' }] };
  const server = await serve([...refusals, calling, ...refusals, 'Found.']);
  const handlers = { find: { mock: [{ result: 1 }] } };
  const cwd = folderWith({
    'a.chat.json': {
      ...HELLO,
      endpoint: 'own',
      model: 'gpt-5.5',
      tools: [tool('find')],
      handlers,
      expect: { contains: ['Found'] },
    },
    'own.json': { own: { type, baseUrl: server.origin + path } },
  });
  const recorded = await chatfile(['test', 'a.chat.json', '--record', '--endpoints', 'own.json'], { cwd });
  expect(recorded.stdout + recorded.stderr).toContain('1 passed');
  await server.close();
  const replayed = await chatfile(['test', 'a.chat.json'], { cwd });
  expect(replayed.stdout + replayed.stderr).toContain('1 passed');
});
