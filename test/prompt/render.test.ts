import { describe, expect, test } from 'vitest';
import { parseValue } from '../../src/json/parse';
import { valueAt } from '../../src/json/path';
import { BUILT_IN_NAMES } from '../../src/prompt/built-in/names';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { rendered, tracedTo } from './check';

const DUMP = '{{ messages | tojson }}';
const exchange = (content = { ok: 1 }) => [
  user('Q'),
  { ...calling(call('c1', 'f', '{"n": 1.0}')), meta: { model: 'm' } },
  result('c1', content),
];

describe('what a template sees', () => {
  test('as written: no meta, and string arguments parsed', async () => {
    const prompt = await rendered({ chat_template: DUMP, messages: exchange() });
    expect(prompt.text).toContain(
      '"arguments": {"n": 1.0}}}]}, {"role": "tool", "tool_call_id": "c1", "content": {"ok": 1}}',
    );
    expect(tracedTo(prompt, '/messages/1/tool_calls/0/function/arguments')).toBe('n1.0');
    expect(tracedTo(prompt, '/messages/2/content/ok')).toBe('1');
  });

  test("as sent: results as text, and ids that the template's family accepts", async () => {
    const prompt = await rendered({ endpoint: 'vllm', chat_template: `${DUMP}[TOOL_CALLS]`, messages: exchange() });
    expect(JSON.parse(prompt.text.replace('[TOOL_CALLS]', ''))[2]).toMatchObject({
      tool_call_id: 'call00000',
      content: '{"ok": 1}',
    });
    expect(tracedTo(prompt, '/messages/1/tool_calls/0/id')).toBe('call00000');
  });

  test("as sent to a Cohere template: results as values, and the answer's tags kept", async () => {
    const messages = [...exchange('{"ok": 1}'), assistant('<co>1</co: 0:[0]>')];
    const { text } = await rendered({
      endpoint: 'vllm-raw',
      chat_template: `${DUMP}{{ documents }}<|START_ACTION|>`,
      messages,
    });
    expect(text).toContain('"content": {"ok": 1}');
    expect(text).toContain('<co>1</co: 0:[0]>');
  });

  test.each([
    ['{{ add_generation_prompt }}', { messages: [user('Q')] }, 'True'],
    ['{{ add_generation_prompt }}', { messages: [user('Q'), assistant('A')] }, 'False'],
    ['{{ tools }} {{ documents }}', { conversation: [user('Q')] }, 'None None'],
    [
      '{{ a }} {{ b }} {{ handlers }}',
      { a: 1, b: 1, handlers: {}, chat_template_kwargs: { b: 2 }, messages: [user('Q')] },
      '1 2 ',
    ],
    ['{{ documents[0].text }}', { documents: ['D'], messages: [user('Q')] }, 'D'],
    ['{{ messages[-1].content }}.', { continue_final_message: true, messages: [assistant('It is ')] }, 'It is '],
    ['{{ messages[-1].content | trim }}.', { continue_final_message: true, messages: [assistant('It is ')] }, 'It is'],
    [
      '{{ messages[-1].content }}.',
      { endpoint: 'vllm-raw', messages: [user('Q'), assistant('It', { prefix: true })] },
      'It',
    ],
  ])('%s on %j', async (chat_template, keys, text) => {
    expect(await rendered({ chat_template, ...keys })).toMatchObject({ text });
  });

  test.each([
    [{ chat_template: "{{ raise_exception('No system.') }}" }, 'refuses this chat: No system.'],
    [{ chat_template: '\n{% if %}' }, 'line 2) is not valid Jinja'],
    [{ chat_template: DUMP, messages: [] }, 'empty conversation'],
    [{ chat_template: DUMP, grounding: 'native', documents: ['D'] }, 'Documents should be a list of dicts'],
    [{ chat_template: DUMP, continue_final_message: true, add_generation_prompt: true }, 'not compatible'],
    [{ template: 'mistral-v3', messages: [{ ...calling(call('1', 'f')), content: 'Text' }] }, 'but not both'],
    [{ template: 'mistral-v13', messages: [user([{ type: 'image_url', image_url: 'x' }])] }, 'write text only'],
    [{ template: 'command-a', messages: [result('1', 'R')] }, 'answers no call'],
  ])('%j fails with %j', async (keys, words) => {
    expect((await rendered({ messages: [user('Q')], ...keys })).error).toContain(words);
  });
});

test.each([['{{ messages[0].content | trim }}'], [DUMP]])(
  'inline documents are traced through %s, apart from what was added',
  async (chat_template) => {
    const prompt = await rendered({ chat_template, documents: ['Open at 9.'], messages: [user('When?')] });
    expect(tracedTo(prompt, '/documents/0')).toBe('Open at 9.');
    expect(tracedTo(prompt, '/messages/0/content')).toBe('When?');
    expect(prompt.added.map(({ start, end }) => prompt.text.slice(start, end)).join('')).toContain('<co>');
  },
);

test.each([
  [
    'mistral-v3',
    '<s>[INST] S\n\nQ[/INST][TOOL_CALLS] [{"name": "f", "arguments": {"n": 1.0}, "id": "c1"}]</s>[TOOL_RESULTS] {"content": {"ok": 1}, "call_id": "c1"}[/TOOL_RESULTS]',
  ],
  [
    'mistral-v11',
    '<s>[SYSTEM_PROMPT]S[/SYSTEM_PROMPT][INST]Q[/INST][TOOL_CALLS]f[CALL_ID]c1[ARGS]{"n": 1.0}</s>[TOOL_RESULTS]c1[TOOL_CONTENT]{"ok": 1}[/TOOL_RESULTS]',
  ],
  [
    'mistral-v13',
    '<s>[SYSTEM_PROMPT]S[/SYSTEM_PROMPT][INST]Q[/INST][TOOL_CALLS]f[ARGS]{"n": 1.0}</s>[TOOL_RESULTS]{"ok": 1}[/TOOL_RESULTS]',
  ],
])('%s writes a call and its result', async (template, text) => {
  expect(await rendered({ template, messages: [{ role: 'system', content: 'S' }, ...exchange()] })).toMatchObject({
    text,
  });
});

test('command-a numbers the documents 0, and each item of a list', async () => {
  const { text } = await rendered({ template: 'command-a', documents: ['D'], messages: exchange([{ a: 1 }, 'b']) });
  expect(text.replace(/\s+/g, ' ')).toContain(
    '"tool_call_id": "1", "results": { "0": {"a": 1}, "1": {"content": "b"} }',
  );
});

describe.each([undefined, 'vllm-raw', 'mistral', 'cohere'])('with the endpoint %s', (endpoint) => {
  const messages = [
    { role: 'developer', content: 'Be "brief".' },
    user([
      { type: 'text', text: '你好 😀' },
      { type: 'text', text: 'two\nlines' },
    ]),
    {
      role: 'assistant',
      tool_plan: 'Plan',
      tool_calls: [{ id: 1, name: 'f', arguments: { a: ['x'] } }, call('b', 'f', '{"broken')],
    },
    result(1, [
      { type: 'document', document: { data: { v: 1 } } },
      { type: 'text', text: 'T' },
    ]),
    result('b', '[1, 2]'),
    assistant('<co>One</co: 1:[0]>  ', { reasoning_content: 'Hm' }),
  ];
  const whole = {
    endpoint,
    conversation: messages,
    tools: [tool('f'), { name: 'flat' }],
    documents: ['D', { id: 'k', data: { t: 'E' } }],
  };

  test.each([
    ...BUILT_IN_NAMES.map((template) => ({ template })),
    { chat_template: `${DUMP}{{ tools }}{{ documents }}` },
  ])('every span of %j leads to a value, in order, and a verbatim one to its very text', async (keys) => {
    const root = parseValue(JSON.stringify({ ...whole, ...keys }));
    const { text, spans, error } = await rendered({ ...whole, ...keys });
    expect(error).toBeUndefined();
    spans.forEach(({ start, end, path, key, offset }, i) => {
      expect(valueAt(root, path), path.join('/')).toBeDefined();
      expect(start).toBeGreaterThanOrEqual(spans[i - 1]?.end ?? 0);
      const source = key ? path.at(-1) : valueAt(root, path);
      if (offset !== undefined) expect(String(source).slice(offset, offset + end - start)).toBe(text.slice(start, end));
    });
    expect(tracedTo({ text, spans }, '/conversation/1/content/0/text')).toBe('你好 😀');
  });
});
