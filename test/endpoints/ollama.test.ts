// Ollama's own API, against synthetic replies.
import { describe, expect, test } from 'vitest';
import { importText } from '../../src/convert/import';
import { toPlain } from '../../src/json/value';
import { call, calling, result, tool, user } from '../support/chat';
import { HELLO, replaying, requestFor, send, serve } from './support';

const imported = async (value) =>
  toPlain((await importText(typeof value === 'string' ? value : JSON.stringify(value))).value.root);

test.each(['http://a.test', 'http://a.test/v1', 'http://a.test/api/'])('%s is asked at /api/chat', (baseUrl) => {
  expect(requestFor('ollama', HELLO, { baseUrl }).url).toBe('http://a.test/api/chat');
});

test('Ollama is told to drop nothing, and gets its options beside those of extra_body', () => {
  const keys = { temperature: 0, max_tokens: 5, reasoning_effort: 'none', extra_body: { options: { num_ctx: 9000 } } };
  expect(requestFor('ollama', { ...HELLO, ...keys, response_format: { type: 'json_object' } }).json).toEqual({
    ...HELLO,
    format: 'json',
    think: false,
    options: { temperature: 0, num_predict: 5, num_ctx: 9000 },
    truncate: false,
    shift: false,
    stream: true,
  });
});

test('a chat that does not fit is a failure that says what to do', async () => {
  const { baseUrl } = await serve([{ status: 400, body: { error: 'the input length exceeds the context length' } }]);
  expect((await send('ollama', HELLO, { baseUrl })).failure.message).toContain('OLLAMA_CONTEXT_LENGTH');
});

test('a reply that a gateway laid out on several lines is read', async () => {
  const body = JSON.stringify({ message: { content: 'Hi 😀' }, done: true }, null, 2);
  expect((await send('ollama', HELLO, replaying(body, [1, 2, 30]))).reply.content).toBe('Hi 😀');
});

describe('a 404', () => {
  test('for the route goes on to the OpenAI-style one, and says so', async () => {
    const { baseUrl, requests } = await serve([{ status: 404, body: 'Not found' }, 'Hi']);
    const { reply, events } = await send('ollama', HELLO, { baseUrl });
    expect([reply.content, ...requests.map(({ url }) => url)]).toEqual(['Hi', '/api/chat', '/v1/chat/completions']);
    expect(events).toContainEqual({ type: 'note', message: expect.stringContaining('may drop the start') });
  });

  test('for the model is a failure', async () => {
    const { baseUrl, requests } = await serve([{ status: 404, body: { error: "model 'x' not found" } }]);
    expect((await send('ollama', HELLO, { baseUrl })).failure.message).toContain('Name a model');
    expect(requests).toHaveLength(1);
  });
});

test('an imported request is sent again as it was', async () => {
  const request = {
    model: 'qwen3',
    messages: [
      { role: 'user', content: 'What is this?', images: ['/9j/AAAA'] },
      {
        role: 'assistant',
        content: '',
        thinking: 'Hm.',
        tool_calls: [{ id: 'c', function: { name: 'f', arguments: { a: 1 } } }],
      },
      { role: 'tool', tool_call_id: 'c', tool_name: 'f', content: 'A cat.' },
    ],
    tools: [tool('f')],
    format: { type: 'object', properties: {} },
    think: 'high',
    options: { num_predict: 9, num_ctx: 8192 },
    keep_alive: '1h',
  };
  const { json } = requestFor(undefined, await imported(request));
  expect(json).toEqual({ ...request, truncate: false, shift: false, stream: true });
});

test('a pasted stream is one message', async () => {
  const lines = [
    { message: { content: 'Let me see.' }, done: false },
    { message: { tool_calls: [{ function: { name: 'f', arguments: { a: 1 } } }] }, done: false },
    { message: { content: '' }, done: true },
  ];
  const { messages } = await imported(lines.map((line) => JSON.stringify(line)).join('\n'));
  expect(messages).toMatchObject([{ content: 'Let me see.', ...calling(call('call00000', 'f', { a: 1 })) }]);
});

test('calls without ids keep their results', () => {
  const messages = [user('?'), calling(call(undefined, 'f')), { ...result(undefined, '5'), name: 'f' }];
  const [, asked, answered] = requestFor('ollama', { messages }).json.messages;
  expect(answered).toEqual({ role: 'tool', tool_call_id: asked.tool_calls[0].id, tool_name: 'f', content: '5' });
});
