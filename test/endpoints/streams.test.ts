// Every stream here is synthetic. The conformance suite replays recorded ones.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toPlain } from '../../src/json/value';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { writeReply } from '../support/synthetic-replies';
import { HELLO, replaying, requestFor, send, stream } from './support';

const delta = (delta) => ({ choices: [{ delta }] });
const finish = (finish_reason) => ({ choices: [{ delta: {}, finish_reason }] });
const fragment = (index, id, name, args) => delta({ tool_calls: [{ index, id, function: { name, arguments: args } }] });
const read = (body, endpoint = 'openai', file = HELLO) => send(endpoint, file, replaying(body));
const _ = undefined;

// prettier-ignore
const FRAGMENTS = [
  ['no index', [[_, 'a', 'f', '{"x"'], [_, _, _, ':1}'], [_, 'b', 'g', '{}']], 'a f {"x":1}; b g {}'],
  ['no index, interleaved', [[_, 'a', 'f', '{'], [_, 'b', 'g', '{'], [_, 'a', _, '}'], [_, 'b', _, '}']], 'a f {}; b g {}'],
  ['every index 0', [[0, 'a', 'f', '{}'], [0, 'b', 'f', '{}']], 'a f {}; b f {}'],
  ['interleaved', [[1, 'a', 'f', '{'], [2, 'b', 'g', '{'], [1, '', '', '}'], [2, null, null, '}']], 'a f {}; b g {}'],
  ['no index and no id', [[_, '', 'f', '{"x":1}'], [_, '', 'f', '{"x":2}']], '- f {"x":1}; - f {"x":2}'],
  ['one id for two indexes', [[0, 'a', 'f', '{}'], [1, 'a', 'f', '{}']], 'a f {}; a f {}'],
  ['id and name on every fragment', [[0, 'a', 'f', '{"x":{}'], [0, 'a', 'f', '}']], 'a f {"x":{}}'],
  ['a new id on every fragment', [[0, 'a', 'f', '{'], [0, 'b', _, '}']], 'b f {}'],
  ['a name in fragments', [[0, 'a', 'get_', ''], [0, _, 'time', '{}']], 'a get_time {}'],
];

test.each(FRAGMENTS)('calls: %s', async (_name, fragments, expected) => {
  const { reply } = await read(stream(...fragments.map((parts) => fragment(...parts)), finish('stop')));
  expect(reply.calls.map(({ id = '-', name, arguments: args }) => `${id} ${name} ${args}`).join('; ')).toBe(expected);
  expect(reply.finish).toBe('tool_calls');
});

test.each([
  ['openai', '{"choices":[{"message":{"tool_calls":[{"function":{"name":"f","arguments":ARGS}}]}}]}'],
  ['anthropic', '{"content":[{"type":"tool_use","name":"f","input":ARGS}],"stop_reason":"tool_use"}'],
])('arguments that come as an object stay exact on %s', async (endpoint, body) => {
  const exact = '{"2":12345678901234567890,"1":1.0}';
  expect((await read(body.replace('ARGS', exact), endpoint)).reply.calls[0].arguments).toBe(exact);
});

test('a call that leaks as text is reported', async () => {
  const body = stream(delta({ content: '[TOOL_CALLS]write[ARGS]{"path":"a"}' }), finish('stop'));
  const { events } = await read(body, 'vllm', { ...HELLO, tools: [tool('write')] });
  expect(events.at(-2)).toEqual({ type: 'note', message: expect.stringContaining('a call to "write" as text') });
});

test("an answer that Gemini's filter cut is not taken for a whole one", async () => {
  const { reply } = await read(stream(delta({ content: 'Half' }), finish('content_filter: RECITATION')), 'gemini');
  expect(reply.finish).toBe('content_filter');
});

test('only the first of several choices is read', async () => {
  const choice = (index, content) => ({ choices: [{ index, delta: { content }, finish_reason: 'stop' }] });
  expect((await read(stream(choice(1, 'B'), choice(0, 'A')))).reply.content).toBe('A');
});

test.each([
  ['openai', stream(delta({ content: 'Half' })), 'interrupted', /broke off/],
  ['openai', '', 'interrupted', /broke off/],
  [
    'openai',
    `${stream(delta({ content: 'Half' }))}data: {"cho\n\n${stream(finish('stop'))}`,
    'interrupted',
    /not a reply/,
  ],
  ['openai', '<html><title>Sign in</title>', 'interrupted', /not a reply: Sign in\. Check the base URL/],
  ['openai', '{"hello":"world"}', 'interrupted', /not a reply/],
  ['openai', stream({ error: { message: 'Out of memory' } }), 'refused', /error: Out of memory\./],
  ['gemini', stream(finish('function_call_filter: MALFORMED_FUNCTION_CALL')), 'refused', /the file is not at fault/],
  ['mistral', stream(finish('error')), 'refused', /the model failed/],
  [
    'cohere',
    stream({ delta: { finish_reason: 'ERROR', error: 'No valid tool call' } }),
    'refused',
    /the file is not at fault/,
  ],
  ['anthropic', stream({ type: 'error', error: { message: 'Overloaded' } }), 'refused', /Overloaded/],
])('a bad stream is a failure (%s, %#)', async (endpoint, body, kind, message) => {
  expect((await read(body, endpoint)).failure).toMatchObject({
    ok: false,
    kind,
    message: expect.stringMatching(message),
  });
});

test.each([
  ['mistral', ['We', 'll, y', 'es'], 'yes'],
  ['mistral', ['We', ' do'], 'We do'],
  ['mistral', ['We'], 'We'],
  ['vllm', ['Well, ', 'well'], 'Well, well'],
])('a prefix that %s repeats is taken off: %j', async (endpoint, pieces, expected) => {
  const body = stream(...pieces.map((content) => delta({ content })), finish('stop'));
  expect((await read(body, endpoint, [user('Q'), assistant('Well, ', { prefix: true })])).reply.content).toBe(expected);
});

describe('signatures go back only to the model that made them', () => {
  const google = { google: { thought_signature: 'SIGNED' } };
  const detail = (more) =>
    delta({ reasoning: more.text, reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }] });
  const thought = [{ type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }], signature: 'SIGNED' }];
  test.each([
    [
      'gemini',
      stream(delta({ tool_calls: [{ function: { name: 'f' }, extra_content: google }] }), finish('stop')),
      { tool_calls: [{ extra_content: google }] },
    ],
    [
      'openrouter',
      stream(detail({ text: 'H' }), detail({ text: 'm.' }), detail({ signature: 'SIGNED' }), finish('stop')),
      { reasoning_details: [{ text: 'Hm.', signature: 'SIGNED' }] },
    ],
    ['mistral', stream(delta({ content: thought }), finish('stop')), { content: thought }],
    [
      'anthropic',
      JSON.stringify({
        content: [
          { type: 'thinking', thinking: 'Hm.', signature: 'SIGNED' },
          { type: 'redacted_thinking', data: 'x' },
        ],
        stop_reason: 'tool_use',
      }),
      { content: [{ thinking: 'Hm.', signature: 'SIGNED' }, { data: 'x' }, { type: 'tool_use' }] },
    ],
  ])('%s', async (endpoint, body, expected) => {
    const { reply } = await read(body, endpoint, { ...HELLO, model: 'maker' });
    const made = {
      ...calling(call('c', 'f')),
      reasoning_content: reply.reasoning,
      meta: { signatures: toPlain(reply.signatures) },
    };
    const messages = [user('Q'), made, result('c', 'ok')];
    expect(requestFor(endpoint, { messages, model: 'maker' }).json.messages[1]).toMatchObject(expected);
    expect(requestFor(endpoint, { messages, model: 'other' }).body).not.toContain('SIGNED');
  });
});

describe.each([
  ['mistral', '/chat/completions', 0],
  ['cohere', '/chat', 'doc:0'],
  ['anthropic', '/messages', 0],
])('properties of %s', (endpoint, route, id) => {
  const file = { ...HELLO, documents: ['D'] };
  const scripted = {
    text: '你好😀。企鹅最高',
    reasoning: 'é😀',
    citations: [{ text: '企鹅最高', id }],
    calls: [{ name: 'f', arguments: { a: '😀' } }],
  };
  const events = writeReply(route, scripted, { stream: true }, 0);
  const body = events.join('');
  const check = (...property) => fc.assert(fc.asyncProperty(...property), { seed: 1, numRuns: 150 });

  test('the reply is the same wherever the bytes are cut, and with any line ends', async () => {
    const { reply } = await read(body, endpoint, file);
    expect(reply.content).toBe('你好😀。<co>企鹅最高</co: 0:[0]>');
    await check(
      fc.array(fc.nat(), { maxLength: 200, size: 'max' }),
      fc.constantFrom('\n', '\r\n'),
      async (cuts, newline) => {
        expect((await send(endpoint, file, replaying(body.replaceAll('\n', newline), cuts))).reply).toEqual(reply);
      },
    );
  });

  test('a stream that ends early never passes for a shorter reply', async () => {
    const { content, calls } = (await read(body, endpoint, file)).reply;
    await check(fc.nat(Buffer.byteLength(body)), async (length) => {
      const { reply, failure } = await read(Buffer.from(body).subarray(0, length), endpoint, file);
      if (reply) expect(reply).toMatchObject({ content, calls });
      else expect(failure.kind).toBe('interrupted');
    });
  });

  test('a value of any type, anywhere, ends in a well-typed reply or a failure', async () => {
    await check(fc.nat(events.length - 2), fc.nat(12), fc.jsonValue({ maxDepth: 2 }), async (at, place, value) => {
      let count = 0;
      const payload = JSON.parse(events[at].split('data: ')[1], (_key, member) => (count++ === place ? value : member));
      const { reply, failure } = await read(events.with(at, stream(payload)).join(''), endpoint, file);
      const texts = reply
        ? [reply.content, reply.reasoning, ...reply.calls.flatMap(({ name, arguments: args }) => [name, args])]
        : [failure.message];
      expect(texts.every((text) => typeof text === 'string')).toBe(true);
    });
  });
});
