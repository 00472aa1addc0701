import { expect, onTestFinished, test } from 'vitest';
import { createEndpoint } from '../../src/endpoints/endpoint';
import { resolveTarget } from '../../src/profiles/target';
import { accessTo } from '../prompt/check';
import { call, calling, chatOf, result, tool, user } from '../support/chat';
import { folderWith } from '../support/cli';
import { accepts } from '../support/gbnf';
import { startModelServer } from '../support/model-server';
import { CHATML, modelFiles } from '../support/models';

async function send(value, script, files = {}) {
  const server = await startModelServer(script);
  onTestFinished(server.close);
  const chat = chatOf({ endpoint: 'llamacpp-raw', messages: [user('Q')], ...value });
  const endpoint = createEndpoint(resolveTarget(chat, { baseUrl: server.baseUrl }).value, {
    fetch,
    templates: accessTo(folderWith(files)),
  });
  const events = [];
  for await (const event of endpoint.send(chat, new AbortController().signal)) events.push(event);
  return { ...events.at(-1), ...server.requests.at(-1), urls: server.requests.map(({ url }) => url) };
}

test('llama.cpp is told to keep the markers, and is not sent the BOS that it adds', async () => {
  const { url, body, reply } = await send({ template: 'mistral-v13', seed: 1 }, [
    { text: ['[TOOL_', 'CALLS]f[ARGS]{"a"', ': 1}'] },
  ]);
  expect(url).toBe('/v1/completions');
  expect(body).toMatchObject({
    prompt: '[INST]Q[/INST]',
    seed: 1,
    preserved_tokens: expect.arrayContaining(['[TOOL_CALLS]', '[ARGS]']),
  });
  expect(reply).toMatchObject({ content: '', finish: 'tool_calls', calls: [{ name: 'f', arguments: '{"a": 1}' }] });
});

test('vLLM is sent the whole prompt, and told to add and strip nothing', async () => {
  const { body } = await send({ endpoint: 'vllm-raw', template: 'mistral-v13' }, ['A']);
  expect(body).toMatchObject({
    prompt: '<s>[INST]Q[/INST]',
    add_special_tokens: false,
    skip_special_tokens: false,
    spaces_between_special_tokens: false,
    max_tokens: 2048,
  });
});

test.each([
  [{}, '<|im_start|>user'],
  [{ add_bos_token: false }, '<s><|im_start|>user'],
  [{ bos_token: '<|im_start|>', chat_template: CHATML.replace('{{ bos_token }}', '') }, '<|im_start|>user'],
])('with the config %j the prompt starts %j', async (config, start) => {
  const { body } = await send({ template: 'm' }, ['A'], modelFiles('m/', config));
  expect(body.prompt.slice(0, start.length)).toBe(start);
});

test("with no template, the server's own is used", async () => {
  const { urls, body } = await send({}, [{ body: { chat_template: 'S: {{ messages[0].content }}' } }, 'A']);
  expect([urls, body.prompt]).toEqual([['/props', '/v1/completions'], 'S: Q']);
});

test.each([
  ['any', [user('Q')], /"g".*\[TOOL_CALLS\]$/],
  [{ type: 'function', function: { name: 'f' } }, [user('Q')], /^(?!.*"g").*\[TOOL_CALLS\]$/],
  ['any', [user('Q'), calling(call('1', 'f')), result('1', 'R')], /\[\/TOOL_RESULTS\]$/],
  ['none', [user('Q')], /^\[INST\]Q\[\/INST\]$/],
])('tool_choice %j shapes the prompt', async (tool_choice, messages, pattern) => {
  const { body } = await send({ template: 'mistral-v13', tools: [tool('f'), tool('g')], tool_choice, messages }, ['A']);
  expect(body.prompt).toMatch(pattern);
});

test("Command A's plan, calls and citations come back, less its call for the documents", async () => {
  const action =
    '[{"tool_call_id": "1", "tool_name": "direct-injected-document", "parameters": {}}, {"tool_call_id": "2", "tool_name": "f", "parameters": {}}]';
  const text = `<|START_THINKING|>See <co>9</co: 0:[0]>.<|END_THINKING|><|START_ACTION|>${action}<|END_ACTION|>`;
  const { reply } = await send({ template: 'command-a', documents: ['Open at 9.'] }, [text]);
  expect(reply).toMatchObject({ plan: 'See <co>9</co: 0:[0]>.', calls: [{ id: '2', name: 'f' }] });
});

test.each([
  [
    '<function=f>\n<parameter=id>\n5" 12\n</parameter>\n<parameter=code>\n7\n</parameter>\n<parameter=n>\n1.0\n</parameter>\n</function>',
  ],
  [
    'f\n<arg_key>id</arg_key>\n<arg_value>5" 12</arg_value><arg_key>code</arg_key><arg_value>7</arg_value><arg_key>n</arg_key><arg_value>1.0</arg_value>',
  ],
])("XML arguments get their schema's types: %j", async (xml) => {
  const tools = [tool('f', { id: { type: 'string' }, code: { type: 'string' }, n: { type: 'number' } })];
  const { reply } = await send({ chat_template: '<tool_call>?', tools }, [`<tool_call>\n${xml}\n</tool_call>`]);
  expect(reply.calls).toMatchObject([{ name: 'f', arguments: '{"id":"5\\" 12","code":"7","n":1.0}' }]);
});

/** Synthetic: like Cohere's own, it prints a list as one result, and numbers it one too low beside documents. */
const VENDOR = `<|START_ACTION|>{% macro block(label, values) %}"tool_call_id": "{{ label }}",
 "results": {
{% for value in values %}{{ ' ' * 12 }}"{{ loop.index0 }}": {{ value | tojson }}
{% endfor %} },
 "is_error"{% endmacro %}{{ block(0, documents) if documents }}
{"tool_call_id": "{{ 1 if documents else 0 }}", "tool_name": "{{ messages[1].tool_calls[0].function.name }}"}
{{ block(0, [messages[2].content]) }}`;

test.each([
  [undefined, '0:[0]', '0:[0,1]'],
  [undefined, '0:[1]', '0:[9999]'],
  [['A', 'B'], '0:[1]', '0:[1]'],
  [['A', 'B'], '0:[0]', '0:[0],1:[0,1]'],
  [['A', 'B'], '1:[0]', '1:[0,1]'],
])("with the documents %j, a vendor template's label %s is our %s", async (documents, theirs, ours) => {
  const messages = [user('Q'), calling(call('1', 'f')), result('1', [{ a: 1 }, { a: 2 }])];
  const { reply } = await send({ chat_template: VENDOR, documents, messages }, [`<co>x</co: ${theirs}>`]);
  expect(reply.content).toBe(`<co>x</co: ${ours}>`);
});

test.each([
  [
    { template: 'mistral-v13' },
    [{ text: '[TOOL_CALLS]f[ARGS]{"a"', finish: 'length' }],
    { reply: { finish: 'length' } },
  ],
  [
    { template: 'mistral-v13' },
    [{ body: 'data: {"content": "A", "stop": false}\n\ndata: {"content": "", "stop": true, "stop_type": "eos"}\n\n' }],
    { reply: { content: 'A', finish: 'stop' } },
  ],
  [
    { template: 'gone.jinja' },
    [],
    { failure: { kind: 'setup', message: expect.stringContaining('gone.jinja') }, urls: [] },
  ],
])('%j with %j ends as it should', async (chat, script, end) => {
  expect(await send(chat, script)).toMatchObject(end);
});

const LOOKED_UP = {
  messages: [user('Q'), calling(call('c1', 'f', { a: 1 })), result('c1', [{ b: 2 }, { b: 3 }])],
  tools: [tool('f', { a: { type: 'integer' } })],
};

test.each([
  [CHATML, 'assistant\n<tool_call>\n{"name": "f", "arguments": {"a": 1}}\n</tool_call><|im_end|>'],
  [`{# [TOOL_CALLS] #}${CHATML}`, 'assistant\n[TOOL_CALLS][{"name": "f", "arguments": {"a": 1}}]<|im_end|>'],
  [`{# It prints tool_calls itself. #}${CHATML}`, 'assistant\n<|im_end|>'],
])('a call is written back only where the template would drop it (%#)', async (template, turn) => {
  expect((await send({ ...LOOKED_UP, chat_template: template }, ['A'])).body.prompt).toContain(turn);
});

test('the request for citations follows the result, once, and the grammar knows which sources exist', async () => {
  const { prompt, grammar } = (await send({ ...LOOKED_UP, chat_template: CHATML, enable_citations: true }, ['A'])).body;
  expect(prompt).toMatch(
    /^<\|im_start\|>user\nQ<\|im_end\|>[^]*<\/source>\n\nThe sources above[^]*without tags\.<\|im_end/,
  );
  const replies = ['<co>3</co: 0:[1]>', '<think>Write <co></think>No.', '<tool_call>{"a": "<co"}', '<co>3</co: 0:[2]>'];
  expect(replies.map((reply) => accepts(grammar, reply))).toEqual([true, true, true, false]);
});

test('a forced call is held to the named tool and its schema', async () => {
  const choice = { tool_choice: { type: 'function', function: { name: 'f' } }, parallel_tool_calls: false };
  const { body } = await send({ template: 'mistral-v13', tools: [...LOOKED_UP.tools, tool('g')], ...choice }, ['A']);
  const replies = ['f[ARGS]{"a": 1}', 'f[ARGS]{"a": "1"}', 'g[ARGS]{}', 'f[ARGS]{"a": 1}[TOOL_CALLS]f[ARGS]{"a": 2}'];
  expect(replies.map((reply) => accepts(body.grammar, reply))).toEqual([true, false, false, false]);
  expect(body).not.toHaveProperty('parallel_tool_calls');
});

test.each([
  ['a plain question', {}],
  ['a call that is not forced', { tools: LOOKED_UP.tools }],
  [
    'an answer that is continued',
    { documents: ['D'], messages: [user('Q'), { role: 'assistant', content: 'A', prefix: true }] },
  ],
  ['vLLM', { endpoint: 'vllm-raw', documents: ['D'] }],
])('%s has no grammar', async (_, chat) => {
  expect((await send({ template: 'mistral-v13', ...chat }, ['A'])).body).not.toHaveProperty('grammar');
});
