import { readFileSync } from 'node:fs';
import path from 'node:path';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { assistant, chatOf, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';

const fixture = (name) => readFileSync(path.join(import.meta.dirname, 'fixtures/traces', name), 'utf8');
const lines = (...values) => values.map((value) => JSON.stringify(value)).join('\n');
const linesOf = ({ messages }) => messages.map((one) => one.tool_calls?.[0].function.name ?? one.content);

async function converted(text) {
  const { exitCode, stdout, stderr } = await chatfile(['convert', 'trace'], { cwd: folderWith({ trace: text }) });
  return {
    exitCode,
    stderr,
    chats: stdout
      .split(/\n(?=\{)/)
      .filter(Boolean)
      .map((chat) => JSON.parse(chat)),
  };
}

const FAQ = [{ id: 'faq-1', title: 'faq.md', text: 'Payments clear in a day.' }];
const asJavaScriptPrints = fixture('openinference.console.txt')
  .split(/\n(?=\{)/)
  .map((span) => JSON.parse(span))
  .map(({ context, start_time, attributes }) => ({
    traceId: context.trace_id,
    parentSpanContext: undefined,
    timestamp: Date.parse(start_time) * 1000,
    attributes,
  }))
  .map((span) => inspect(span, { depth: 3 }))
  .join('\n');

test.each([
  ['GenAI spans', fixture('genai.otlp.json'), undefined, undefined],
  ['OpenInference spans', fixture('openinference.console.txt'), 'lookup', FAQ],
  ['the same, as JavaScript prints them', asJavaScriptPrints, 'lookup', FAQ],
  ['LangSmith runs', fixture('langsmith.jsonl'), 'lookup', FAQ],
  ['Langfuse observations of OpenAI', fixture('langfuse-openai.json'), 'lookup', undefined],
  ['Langfuse observations of LangChain', fixture('langfuse-langchain.json'), 'lookup', FAQ],
])('%s become one conversation', async (_, text, tool, documents) => {
  const { exitCode, chats } = await converted(text);
  expect([exitCode, ...chats.map(linesOf)]).toEqual([
    0,
    ['Be brief.', 'Has T1 been paid?', 'lookup', 'Paid', 'T1 is paid.'],
  ]);
  const [chat] = chats;
  expect(chat).toMatchObject({ model: 'small', temperature: 0.5 });
  expect([chat.tools?.[0].function.name, chat.documents]).toEqual([tool, documents]);
  const [made] = chatOf(chat).calls;
  expect([made.id, made.arguments.get('id'), made.result.content]).toEqual(['call_1', 'T1', 'Paid']);
  expect((await chatfile(['check', '.'], { cwd: folderWith({ 'a.chat.json': chat }) })).exitCode).toBe(0);
});

// The rest are synthetic.
const logged = (reply, ...messages) => ({
  request: { model: 'm', messages },
  response: { choices: [{ message: assistant(reply), finish_reason: 'stop' }] },
});

test('a log’s requests are joined, and a broken line is named', async () => {
  const log = lines(logged('A', user('a')), logged('X', user('x')), logged('B', user('a'), assistant('A'), user('b')));
  const { exitCode, chats, stderr } = await converted(`${log}\n{"request": {"mod`);
  expect(chats.map(linesOf)).toEqual([
    ['a', 'A', 'b', 'B'],
    ['x', 'X'],
  ]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('trace:4:')]);
});

test('a HAR file gives its streamed and refused requests, and no header', async () => {
  const entry = (url, messages, status, text) => ({
    startedDateTime: '2027-01-02T10:00:00Z',
    request: {
      method: 'POST',
      url,
      headers: [{ name: 'x-key', value: 'hidden' }],
      postData: { text: JSON.stringify({ messages }) },
    },
    response: { status, content: { text: btoa(text), encoding: 'base64' } },
  });
  const url = 'https://shop.example/v1/chat/completions';
  const entries = [
    entry('https://shop.example/login', [], 200, '{}'),
    entry(
      url,
      [user('a')],
      200,
      'data: {"choices":[{"delta":{"content":"A"},"finish_reason":"stop"}]}\n\ndata: [DONE]\n\n',
    ),
    entry(url, [user('a'), assistant('A'), user('b')], 400, '{"error":{"message":"Too long."}}'),
  ];
  const { chats } = await converted(JSON.stringify({ log: { entries } }, null, 2));
  expect(chats.map(linesOf)).toEqual([['a', 'A', 'b']]);
  expect(chats[0].messages[2].meta.failure).toEqual({ status: 400, message: 'Too long.' });
  expect(JSON.stringify(chats)).not.toContain('hidden');
});

test('what a span holds is carried over, named or refused', async () => {
  const span = (attributes) => lines({ traceId: 't', attributes: { 'gen_ai.operation.name': 'chat', ...attributes } });
  expect(await converted(span({}))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('capture of content'),
  });
  const parts = [
    { type: 'text', content: 'Listen.' },
    { type: 'blob', modality: 'audio', content: 'AA==' },
  ];
  expect((await converted(span({ 'gen_ai.input.messages': [{ role: 'user', parts }] }))).stderr).toContain(
    '"blob" was left out',
  );
  const { chats } = await converted(span({ 'gen_ai.input.messages': [{ role: 'user', content: { $file: '.env' } }] }));
  expect(chats[0].messages[0].content).not.toEqual({ $file: '.env' });
});
