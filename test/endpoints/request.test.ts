import { describe, expect, test } from 'vitest';
import { buildRequest } from '../../src/endpoints/request';
import { resolveTarget } from '../../src/profiles/target';
import { assistant, call, calling, chatOf, result, tool, user } from '../support/chat';
import { REFUSALS } from './refusals';
import { HELLO, requestFor, settingsFor } from './support';

const TOOLS = [tool('a'), tool('b')];
const NAMED = { type: 'function', function: { name: 'b' } };
const SCHEMA = { type: 'object' };
const FORMAT = { type: 'json_schema', json_schema: { name: 'response', schema: SCHEMA } };

describe('settings', () => {
  const common = { top_p: 0.5, max_tokens: 9, seed: 1, stop: 'x' };
  test.each([
    ['openai', common, { top_p: 0.5, max_completion_tokens: 9, seed: 1, stop: ['x'] }, []],
    ['mistral', common, { top_p: 0.5, max_tokens: 9, random_seed: 1, stop: ['x'] }, []],
    ['cohere', common, { p: 0.5, max_tokens: 9, seed: 1, stop_sequences: ['x'] }, []],
    ['anthropic', common, { top_p: 0.5, max_tokens: 9, stop_sequences: ['x'] }, ['seed']],
    ['gemini', common, { top_p: 0.5, max_tokens: 9, stop: ['x'] }, ['seed']],
    [
      'ollama',
      { p: 0.5, max_completion_tokens: 9, random_seed: 1, stop_sequences: ['x'] },
      { options: { top_p: 0.5, num_predict: 9, seed: 1, stop: ['x'] }, truncate: false, shift: false },
      [],
    ],
    [
      'mistral',
      { store: true, safe_prompt: true, mine: 1, tokenize: true, seed: null },
      { safe_prompt: true },
      ['store'],
    ],
    ['openai', { metadata: { a: 'b' } }, {}, ['metadata']],
    ['openai', { metadata: { a: 'b' }, store: true }, { metadata: { a: 'b' }, store: true }, []],
    ['openrouter', { service_tier: 'flex' }, { service_tier: 'flex' }, []],
    ['openai', { tools: TOOLS, tool_choice: 'requried' }, {}, ['tool_choice']],
    ['openai', { parallel_tool_calls: false }, {}, []],
    ['openai', { seed: 1, extra_body: { seed: 2, mine: [] } }, { seed: 2, mine: [] }, []],
    ['openai', { response_format: { type: 'json_object', json_schema: SCHEMA } }, { response_format: FORMAT }, []],
    ['cohere', { response_format: FORMAT }, { response_format: { type: 'json_object', json_schema: SCHEMA } }, []],
    ['cohere', { tools: TOOLS, safety_mode: 'STRICT', top_p: 1 }, { p: 0.99 }, ['safety_mode']],
    [
      'cohere',
      { reasoning_effort: 'none', enable_citations: false },
      { thinking: { type: 'disabled' }, citation_options: { mode: 'OFF' } },
      [],
    ],
    [
      'anthropic',
      { response_format: FORMAT },
      { output_config: { format: { type: 'json_schema', schema: SCHEMA } }, max_tokens: 8192 },
      [],
    ],
    [
      'anthropic',
      { reasoning_effort: 'low', temperature: 0 },
      { thinking: { type: 'enabled', budget_tokens: 2048 }, max_tokens: 10240 },
      ['temperature'],
    ],
    ['anthropic', { reasoning_effort: 'low', max_tokens: 100 }, { max_tokens: 100 }, ['reasoning_effort']],
    [
      'anthropic',
      { reasoning_effort: 'low', tools: TOOLS, tool_choice: 'any' },
      { tool_choice: { type: 'any' }, max_tokens: 8192 },
      ['reasoning_effort'],
    ],
    [
      'anthropic',
      { model: 'claude-opus-4-7', reasoning_effort: 'low' },
      { thinking: { type: 'adaptive', display: 'summarized' }, output_config: { effort: 'low' }, max_tokens: 32768 },
      [],
    ],
    [
      'anthropic',
      { model: 'claude-opus-5', tools: TOOLS, tool_choice: 'any' },
      { tool_choice: { type: 'any' }, max_tokens: 32768 },
      [],
    ],
    [
      'anthropic',
      { model: 'claude-opus-5-5', tools: TOOLS, tool_choice: 'any' },
      { thinking: { type: 'adaptive', display: 'summarized' }, max_tokens: 32768 },
      [],
    ],
    ['anthropic', { model: 'claude-sonnet-5', temperature: 0 }, { max_tokens: 32768 }, ['temperature']],
    [
      'anthropic',
      { tools: TOOLS, parallel_tool_calls: false },
      { tool_choice: { type: 'auto', disable_parallel_tool_use: true }, max_tokens: 8192 },
      [],
    ],
  ])('%s: %j', (endpoint, keys, settings, leftOut) =>
    expect(settingsFor(endpoint, keys)).toEqual({ settings, leftOut }),
  );

  test('extra_body can turn streaming off', () => {
    const { json } = requestFor('openai', { ...HELLO, extra_body: { stream: false } });
    expect([json.stream, json.stream_options]).toEqual([false, undefined]);
  });
});

describe('tool_choice', () => {
  const offer = (endpoint, tool_choice, messages = HELLO.messages) => {
    const { json } = requestFor(endpoint, { messages, tools: TOOLS, tool_choice });
    return [json.tool_choice, (json.tools ?? []).map((one) => (one.function ?? one).name).join('')];
  };
  test.each([
    ['openai', 'any', 'required', 'ab'],
    ['openai', NAMED, NAMED, 'ab'],
    ['openai', { type: 'none' }, 'none', 'ab'],
    ['mistral', 'required', 'any', 'ab'],
    ['cohere', 'auto', undefined, 'ab'],
    ['cohere', 'none', 'NONE', 'ab'],
    ['cohere', NAMED, 'REQUIRED', 'b'],
    ['anthropic', NAMED, { type: 'tool', name: 'b' }, 'ab'],
    ['llamacpp', NAMED, 'required', 'b'],
    ['lmstudio', NAMED, 'required', 'b'],
    ['ollama', 'none', undefined, ''],
    ['ollama', NAMED, undefined, 'b'],
  ])('%s: %j', (endpoint, choice, ...expected) => expect(offer(endpoint, choice)).toEqual(expected));

  test('a forced choice binds only after a user message, and none always', () => {
    const loop = [user('Q'), calling(call('c', 'b')), result('c', 'ok')];
    expect(offer('cohere', NAMED, loop)).toEqual([undefined, 'ab']);
    expect(offer('openai', 'any', [...loop, assistant('A'), user('More')])).toEqual(['required', 'ab']);
    expect(offer('openai', 'none', loop)).toEqual(['none', 'ab']);
  });
});

describe('call ids', () => {
  const LONG = 'call_PTLP8xhu3uwZk4l3nlnrrJha';
  const idsFor = (endpoint, ids, keys = {}) => {
    const messages = [user('Q'), ...ids.flatMap((id) => [calling(call(id, 'a')), result(id, 'ok')])];
    const sent = requestFor(endpoint, { messages, ...keys }).json.messages;
    const ofCalls = sent.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
    expect(sent.flatMap(({ tool_call_id }) => tool_call_id ?? [])).toEqual(ofCalls);
    return ofCalls;
  };
  test.each([
    ['openai', [LONG, LONG, undefined, 'x'.repeat(41)], {}, [LONG, 'call00001', 'call00002', 'call00003']],
    ['mistral', [LONG, 'call00000', '0'], {}, ['call00001', 'call00000', 'call00002']],
    ['vllm', [LONG], { model: 'mistralai/Mistral-Nemo-Instruct-2407' }, ['call00000']],
    ['vllm', [LONG], { model: 'Qwen/Qwen3-8B' }, [LONG]],
  ])('%s: %j %j', (endpoint, ids, keys, expected) => expect(idsFor(endpoint, ids, keys)).toEqual(expected));
});

test.each(['openai', 'mistral', 'cohere', 'anthropic'])("users' numbers and key order reach %s", (endpoint) => {
  const exact = '{"2":12345678901234567890,"1":1.0,"__proto__":1e3}';
  const file = `{"temperature": 1.0, "tools": [{"name": "a", "parameters": ${exact}}], "messages": [{"role": "user", "content": "Q"},
    {"role": "assistant", "tool_calls": [{"name": "a", "arguments": ${exact}}]}, {"role": "tool", "content": ${exact}}]}`;
  const body = requestFor(endpoint, file).body.replace(/[\\ ]/g, '');
  expect(body.split(exact)).toHaveLength(4);
  expect(body).toContain('"temperature":1.0');
});

test("a request in Anthropic's own form is not sent without its calls", () => {
  const chat = chatOf([user('Q'), assistant([{ type: 'tool_use', id: 'c', name: 'a', input: {} }])]);
  expect(buildRequest(chat, resolveTarget(chat, { endpoint: 'anthropic' }).value).message).toContain(
    'chatfile convert',
  );
  expect(settingsFor('openai', { system: 'S', functions: [] }).leftOut).toEqual(['system', 'functions']);
});

test.each([
  ['multi_tool_use.parallel', [], 'multi_tool_use_parallel'],
  ['', [], 'unnamed'],
  ['my.own', [tool('my.own')], 'my.own'],
])('a call to %j goes back under a name that is accepted, unless it is declared', (name, tools, expected) => {
  const { json } = requestFor('mistral', {
    tools,
    messages: [user('Q'), calling(call('c', name)), result('c', 'No.')],
  });
  expect([json.messages[1].tool_calls[0].function.name, json.messages[2].name]).toEqual([expected, expected]);
});

describe('a call that the chat went on without', () => {
  const asked = calling(call('x', 'a'), call('y', 'a'), call('z', 'a'));
  const sent = (messages) => {
    const { json, notes } = requestFor('openai', messages);
    const results = json.messages.filter(({ role }) => role === 'tool');
    return [
      results.map(({ tool_call_id, content }) => `${tool_call_id} ${/not run|interrupted|ok/.exec(content)}`),
      notes.length,
    ];
  };

  test.each([
    [[asked, user('Stop')], ['x not run', 'y not run', 'z not run'], 1],
    [[asked, result('y', 'ok'), user('Stop')], ['x not run', 'y ok', 'z not run'], 1],
    [
      [{ ...asked, meta: { started: ['y'] } }, result('x', 'ok'), assistant('')],
      ['x ok', 'y interrupted', 'z not run'],
      1,
    ],
    [[asked, result('y', 'ok')], ['y ok'], 0],
    [[calling(call('x', 'a')), result('typo', 'ok'), user('More')], ['typo ok'], 0],
  ])('is answered in its place, unless it is pending or its result has a wrong id (%#)', (messages, results, notes) => {
    expect(sent([user('Q'), ...messages])).toEqual([results, notes]);
  });

  test.each(Object.keys(REFUSALS).filter((name) => name !== 'cohere'))('is accepted by %s', (endpoint) => {
    REFUSALS[endpoint](
      requestFor(endpoint, { tools: TOOLS, messages: [user('Q'), asked, result('y', 'ok'), user('Stop')] }).json,
    );
  });

  test('is no document for Cohere to cite', () => {
    const { json } = requestFor('cohere', [user('Q'), calling(call('c', 'a')), user('Stop')]);
    expect(json.messages[2]).toEqual({
      role: 'tool',
      tool_call_id: 'c',
      content: '{"error": "The call was not run."}',
    });
  });
});

test('Cohere is sent no empty document', () => {
  const { json } = requestFor('cohere', [user('Q'), calling(call('c', 'a')), result('c', {})]);
  expect(json.messages[2].content[0].document.data).toEqual({ content: {} });
  expect(requestFor('cohere', { ...HELLO, documents: ['', 'A'] }).json.documents).toEqual([
    { data: { text: '' } },
    'A',
  ]);
});

test('arguments that do not parse go back as {}', () => {
  const { json } = requestFor('llamacpp', [
    user('Q'),
    calling(call('c', 'a', '{"cut')),
    result('c', { error: 'Not JSON.' }),
  ]);
  expect(json.messages[1].tool_calls[0].function.arguments).toBe('{}');
});

test.each([
  ['openai', { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }],
  ['anthropic', { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }],
])('%s gets an image in any spelling', (endpoint, expected) => {
  const url = 'data:image/png;base64,AAAA';
  const spellings = [
    { type: 'image_url', image_url: url },
    { type: 'image', url },
    { type: 'image', source: { media_type: 'image/png', data: 'AAAA' } },
  ];
  expect(requestFor(endpoint, [user(spellings)]).json.messages[0].content).toEqual([expected, expected, expected]);
});

describe('a message to continue', () => {
  const messages = [user('Q'), assistant('Well, ', { prefix: true })];
  const last = (endpoint, keys) => requestFor(endpoint, { messages, ...keys }).json.messages.at(-1);

  test('takes the form of each API', () => {
    expect(last('mistral')).toEqual({ role: 'assistant', content: 'Well, ', prefix: true });
    expect(last('anthropic').content).toEqual([{ type: 'text', text: 'Well,' }]);
    const { json } = requestFor('vllm', { messages: [user('Q'), assistant('Well')], continue_final_message: true });
    expect(json).toMatchObject({ continue_final_message: true, add_generation_prompt: false });
  });

  test.each([['openai'], ['cohere'], ['anthropic', { model: 'claude-opus-4-6' }]])(
    'is asked for in words on %s',
    (endpoint, keys) => {
      expect(last(endpoint, keys).role).toBe('user');
    },
  );
});

test('Cohere gets text beside calls as a plan, unless its model thinks', () => {
  const messages = [user('Q'), { ...calling(call('c', 'a')), content: 'Looking.' }, result('c', 'ok')];
  const sent = (model) => requestFor('cohere', { messages, model }).json.messages[1];
  expect(sent('command-a-03-2025')).toEqual({
    role: 'assistant',
    tool_plan: 'Looking.',
    tool_calls: expect.anything(),
  });
  expect(sent('command-a-reasoning-08-2025')).not.toHaveProperty('tool_plan');
});
