// The whole loop, through the command line, on real servers with a small real model.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { cliFetch } from '../../src/cli/fetch';
import { listModels } from '../../src/endpoints/models';
import { resolveTarget } from '../../src/profiles/target';
import { assistant, call, calling, chatOf, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { startLiveModel } from '../support/live-model';
import { startLiveOllama } from '../support/live-ollama';

const PAYMENT = {
  messages: [user('What is the payment status of transaction T1001?')],
  tools: [
    {
      type: 'function',
      function: {
        name: 'payment_status',
        description: 'Get the payment status of a transaction.',
        parameters: {
          type: 'object',
          properties: { transaction_id: { type: 'string' } },
          required: ['transaction_id'],
        },
      },
    },
  ],
  tool_choice: { type: 'function', function: { name: 'payment_status' } },
  handlers: { payment_status: { table: 'payments.csv', select: ['status'] } },
};

describe.each([
  ['llamacpp', startLiveModel],
  ['ollama', startLiveOllama],
])('%s', (endpoint, start) => {
  let server;
  beforeAll(async () => void (server = await start()));
  afterAll(() => server?.stop());

  async function run(file) {
    const cwd = folderWith({
      'a.chat.json': { endpoint, model: server.model, temperature: 0, max_tokens: 100, ...file },
      'payments.csv': 'transaction_id,status\nT1001,Paid\nT1002,Unpaid\n',
    });
    const outcome = await chatfile(['run', 'a.chat.json', '--json', '--base-url', server.baseUrl], { cwd });
    const { messages } = JSON.parse(outcome.stdout);
    const lines = messages
      .slice(1)
      .map(
        ({ role, content, tool_calls }) =>
          `  ${role}: ${JSON.stringify(tool_calls?.map((call) => call.function) ?? content)}`,
      );
    console.log([`${server.name} on ${endpoint}, exit ${outcome.exitCode}:`, ...lines].join('\n'));
    return { ...outcome, messages };
  }

  test('calls a tool, reads its result and answers', async () => {
    const { exitCode, stderr, messages } = await run(PAYMENT);
    expect(exitCode, stderr).toBe(0);
    const [, asked, result] = messages;
    expect(asked.tool_calls[0].function).toEqual({ name: 'payment_status', arguments: { transaction_id: 'T1001' } });
    expect(result).toMatchObject({ tool_call_id: asked.tool_calls[0].id, content: [{ status: 'Paid' }] });
    expect(messages.at(-1).content).toMatch(/paid/i);
    expect(messages.at(-1).meta.usage.input_tokens).toBeGreaterThan(asked.meta.usage.input_tokens);
  });

  test('never runs a call that the token limit cut off', async () => {
    const { exitCode, messages } = await run({ ...PAYMENT, max_tokens: 15 });
    expect([exitCode, messages]).toEqual([1, PAYMENT.messages]);
  });

  test('answers from a document that was written into the message', async () => {
    const documents = [{ title: 'Office', text: 'The office cat is named Biscuit.' }];
    const { messages } = await run({
      messages: [user('What is the name of the office cat?')],
      documents,
      enable_citations: false,
    });
    expect(messages[1].content).toContain('Biscuit');
  });

  test('continues a message without repeating it', async () => {
    const { messages } = await run({
      messages: [user('What is the capital of France?'), assistant('The capital of France is', { prefix: true })],
    });
    expect(messages[1].content).toMatch(/^The capital of France is Paris/);
  });

  test('goes on after a call that was never answered', async () => {
    const asked = calling(call('c', 'payment_status', { transaction_id: 'T1001' }));
    const messages = [...PAYMENT.messages, asked, user('Never mind. Say hello.')];
    const { exitCode, stderr } = await run({ ...PAYMENT, tool_choice: 'none', messages, max_tokens: 10 });
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining('An earlier call has no result')]);
  });

  test('refuses a chat that outgrows its context', async () => {
    const messages = [
      user('The office cat is named Biscuit. '.repeat(2000)),
      assistant('Noted.'),
      user('Name the cat.'),
    ];
    const { exitCode, stderr } = await run({ messages, max_tokens: 10 });
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(endpoint === 'ollama' ? /OLLAMA_CONTEXT_LENGTH/ : /Shorten the chat/);
  });

  test('takes a long chat twice, the second time from its cache', async () => {
    const file = { messages: [user(`${'a b c d e '.repeat(310)}Say hello.`)], max_tokens: 2 };
    const [first, second] = [await run(file), await run(file)];
    expect([first.exitCode, second.exitCode], second.stderr).toEqual([0, 0]);
    expect(second.messages[1].meta.usage.input_tokens).toBe(first.messages[1].meta.usage.input_tokens);
  });

  test('lists its model', async () => {
    const target = resolveTarget(chatOf([]), { endpoint, baseUrl: server.baseUrl }).value;
    expect((await listModels(target, { fetch: cliFetch }, new AbortController().signal)).value).toEqual([
      expect.stringContaining(server.model ?? server.name),
    ]);
  });
});
