import { describe, expect, test } from 'vitest';
import { tool, user } from '../support/chat';
import { HELLO, send, serve } from './support';

const USAGE = { inputTokens: 20, outputTokens: 10 };

describe.each([false, true])('synthetic replies, whole: %s', (whole) => {
  test.each(['openai', 'openai-responses', 'deepseek', 'ollama', 'mistral', 'cohere', 'anthropic'])(
    '%s gives text, reasoning and calls',
    async (endpoint) => {
      const calls = [
        { id: 'a', name: 'find', arguments: '{"q":"北京 😀"}' },
        { id: 'b', name: 'now', arguments: '{}' },
      ];
      const { baseUrl } = await serve([{ whole, text: 'Let me look 😀.', reasoning: '想一想', calls }]);
      const { reply, shown } = await send(endpoint, { ...HELLO, model: 'm', tools: [tool('find')] }, { baseUrl });
      expect(reply).toMatchObject({
        content: 'Let me look 😀.',
        reasoning: '想一想',
        calls,
        finish: 'tool_calls',
        model: 'm',
        usage: USAGE,
      });
      expect(shown('content')).toBe(reply.content);
    },
  );

  test.each([
    ['mistral', 1],
    ['cohere', 'doc:1'],
    ['anthropic', 1],
  ])("%s's own citations become tags", async (endpoint, id) => {
    const text = 'Hi 😀! Penguins live in Antarctica. Bye.';
    const { baseUrl } = await serve([
      { whole, text, reasoning: 'Hm.', citations: [{ text: 'Penguins live in Antarctica', id }] },
    ]);
    const file = { messages: [user('Where?')], documents: ['Tall.', 'Antarctica.'], enable_citations: true };
    const { reply } = await send(endpoint, file, { baseUrl });
    expect(reply.content).toBe('Hi 😀! <co>Penguins live in Antarctica</co: 0:[1]>. Bye.');
  });
});
