import { expect, test } from 'vitest';
import { tool, user } from '../support/chat';
import { diagnosticsOf } from './check';

const messages = [user('Hello')];
const tools = [tool('a'), tool('b')];
const found = async (chat) =>
  (await diagnosticsOf({ messages, ...chat })).map(({ rule, path }) => `${rule} ${path.join('/')}`);

test.each([
  [{ endpoint: 'gemini', model: 'gemini-3-pro', reasoning_effort: 'none' }, 'changed-setting reasoning_effort'],
  [{ endpoint: 'openai', metadata: { a: 'b' } }, 'changed-setting metadata'],
  [
    { endpoint: 'deepseek', tools, tool_choice: 'required', reasoning_effort: 'high' },
    'changed-setting reasoning_effort',
  ],
  [{ endpoint: 'vscode', tools, tool_choice: 'required' }, 'changed-setting tool_choice'],
  [{ endpoint: 'openai-responses', model: 'gpt-5.5', tools, seed: 1 }, 'unsupported-setting seed'],
  [{ endpoint: 'ollama', tools, tool_choice: 'required' }, 'unsupported-tool-choice tool_choice'],
])('a setting that is not sent as written has one finding, at its key: %j', async (chat, finding) => {
  expect(await found(chat)).toEqual([finding]);
});

test('tools that need the Responses API are pointed out, until the file names that API', async () => {
  const chat = { model: 'gpt-6-astra', tools, reasoning_effort: 'high' };
  expect(await found({ ...chat, endpoint: 'openai' })).toEqual(['repaired-shape model']);
  expect(await found({ ...chat, endpoint: 'openai-responses' })).toEqual([]);
});

test('Claude on Vertex, which also has another protocol than its endpoint, is not', async () => {
  expect(await found({ endpoint: 'vertex', model: 'claude-haiku-4-5' })).toEqual([]);
});

test('an image on the web is flagged for Ollama', async () => {
  const image = { type: 'image_url', image_url: { url: 'https://a.test/a.png' } };
  expect(await found({ endpoint: 'ollama', messages: [user([image])] })).toEqual([
    'unsupported-content messages/0/content/0',
  ]);
});

test('an image and a format with a schema are flagged for DeepSeek', async () => {
  const image = { type: 'image_url', image_url: { url: 'https://a.test/a.png' } };
  const format = { type: 'json_schema', json_schema: { name: 'a', schema: { type: 'object' } } };
  expect(await found({ endpoint: 'deepseek', messages: [user([image])] })).toEqual([
    'refused-media messages/0/content/0',
  ]);
  expect(await found({ endpoint: 'deepseek', response_format: format })).toEqual([
    'conflicting-settings response_format/type',
  ]);
});
