// Where one vendor or model departs from its protocol. docs/endpoints.md names the sources. Every reply is synthetic.
import { describe, expect, test } from 'vitest';
import { toPlain } from '../../src/json/value';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { HELLO, replaying, requestFor, send, settingsFor, stream } from './support';

const tools = [tool('a')];
const system = (content) => ({ role: 'system', content });
const delta = (delta, finish_reason) => ({ choices: [{ delta, finish_reason }] });
const read = (endpoint, body, file = HELLO, status = 200) => send(endpoint, file, replaying(body, [], status));
const loop = (keys) => [user('Q'), { ...calling(call('c', 'a')), ...keys }, result('c', 'ok')];

const JSON_MODE = { type: 'json_object' };
const BUDGET = { type: 'enabled', budget_tokens: 8192 };

// prettier-ignore
const SETTINGS = [
  ['openai', 'o3', { temperature: 0, top_p: 1, stop: 'x', seed: 1 }, { seed: 1 }, ['temperature', 'top_p', 'stop']],
  ['openai', 'o3-mini', { stop: 'x', presence_penalty: 1 }, { stop: ['x'] }, ['presence_penalty']],
  ['openai', 'ft:o4-mini-2025-04-16:a::b', { temperature: 0 }, {}, ['temperature']],
  ['openai', 'gpt-5-mini', { temperature: 0, tools }, {}, ['temperature']],
  ['openai', 'gpt-5-chat-latest', { temperature: 0 }, { temperature: 0 }, []],
  ['openai', 'gpt-5.2', { temperature: 0 }, { temperature: 0 }, []],
  ['openai', 'gpt-5.2', { temperature: 0, reasoning_effort: 'low', tools }, { reasoning_effort: 'low' }, ['temperature']],
  ['openai', 'gpt-5.2', { temperature: 0, extra_body: { reasoning_effort: 'low' } }, { reasoning_effort: 'low' }, ['temperature']],
  ['openai', 'gpt-5.4', { tools }, {}, []],
  ['openai', 'gpt-5.6-sol', { temperature: 0 }, {}, ['temperature']],
  ['openai', 'gpt-5.6-sol', { temperature: 0, reasoning_effort: 'none' }, { temperature: 0, reasoning_effort: 'none' }, []],
  ['openai', 'gpt-4o', { temperature: 0, reasoning_effort: 'low' }, { temperature: 0 }, ['reasoning_effort']],
  ['openai', 'my-deployment', { temperature: 0, reasoning_effort: 'low' }, { temperature: 0, reasoning_effort: 'low' }, []],
  ['gemini', 'gemini-2.5-flash', { reasoning_effort: 'none' }, { reasoning_effort: 'none' }, []],
  ['gemini', 'gemini-3.1-pro-preview', { reasoning_effort: 'none', service_tier: 'flex' }, { reasoning_effort: 'low', service_tier: 'flex' }, []],
  ['gemini', 'gemini-2.5-pro', { response_format: JSON_MODE, tools }, {}, ['response_format']],
  ['gemini', 'gemini-3-flash-preview', { response_format: JSON_MODE, tools }, { response_format: JSON_MODE }, []],
  ['lmstudio', 'm', { response_format: JSON_MODE }, { response_format: { type: 'json_schema', json_schema: { name: 'response', schema: { type: 'object' } } } }, []],
  ['lmstudio', 'm', { reasoning_effort: 'low' }, { reasoning_effort: 'low' }, []],
  ['anthropic', 'claude-haiku-5-5', { tools, tool_choice: 'any' }, { tool_choice: { type: 'any' }, max_tokens: 32768 }, []],
  ['anthropic', 'claude-opus-4-7', { thinking: BUDGET }, { thinking: { type: 'adaptive', display: 'summarized' }, max_tokens: 32768 }, []],
  ['anthropic', 'claude-opus-4-6', { thinking: BUDGET }, { thinking: BUDGET, max_tokens: 16384 }, []],
  ['anthropic', 'claude-haiku-4-5', { thinking: { type: 'adaptive' } }, { thinking: BUDGET, max_tokens: 16384 }, []],
  ['anthropic', 'claude-haiku-5-5', { thinking: { type: 'disabled' } }, { thinking: { type: 'disabled' }, max_tokens: 8192 }, []],
  ['anthropic', 'claude-haiku-4-5', { service_tier: 'auto' }, { service_tier: 'auto', max_tokens: 8192 }, []],
  ['anthropic', 'claude-haiku-4-5', { service_tier: 'flex' }, { max_tokens: 8192 }, ['service_tier']],
];

test.each(SETTINGS)('%s, %s: %j', (endpoint, model, keys, settings, leftOut) => {
  expect(settingsFor(endpoint, { model, ...keys })).toEqual({ settings, leftOut });
});

test.each([
  ['openai', { model: 'o3', temperature: 0 }, 'OpenAI does not take it with this model.'],
  ['openai', { model: 'o3', top_k: 1 }, 'OpenAI does not take it.'],
  ['gemini', { reasoning_effort: 'none' }, '"reasoning_effort" was sent as "low"'],
  ['anthropic', { model: 'claude-opus-5', thinking: BUDGET }, '"thinking" was sent as "adaptive"'],
])('%s says what it changed in %j', (endpoint, keys, note) => {
  expect(requestFor(endpoint, { ...HELLO, ...keys }).notes).toEqual([expect.stringContaining(note)]);
});

describe('Gemini', () => {
  const google = (google) => ({ extra_content: { google } });
  const thought = (content) => delta({ content, ...google({ thought: true }) });

  test('gets one system message, and the name of each result', () => {
    const { messages } = requestFor('gemini', [
      system('A'),
      { role: 'developer', content: 'B' },
      ...loop(),
      system('C'),
    ]).json;
    expect(messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool']);
    expect([messages[0].content, messages[3].name]).toEqual(['A\n\nB\n\nC', 'a']);
  });

  test.each([
    [stream(thought('<thought>H'), thought('m.'), delta({ content: '</thought>Yes' }, 'stop')), 'Hm.', 'Yes'],
    [stream(thought('<thought>Hm.'), delta({ content: 'Yes' }, 'stop')), 'Hm.', 'Yes'],
    [JSON.stringify({ choices: [{ message: thought('<thought>Hm.</thought>Yes').choices[0].delta }] }), 'Hm.', 'Yes'],
    [stream(delta({ content: '<thought>Hm.</thought>Yes' }, 'stop')), '', '<thought>Hm.</thought>Yes'],
  ])('has its flagged thoughts kept out of the answer (%#)', async (body, reasoning, content) => {
    expect((await read('gemini', body)).reply).toMatchObject({ reasoning, content, signatures: undefined });
  });

  test('gets its signature back without the flag that would make a thought of the answer', async () => {
    const body = stream(delta({ content: 'Yes', ...google({ thought: true, thought_signature: 'S' }) }, 'stop'));
    const meta = { signatures: toPlain((await read('gemini', body)).reply.signatures) };
    const { messages } = requestFor('gemini', [user('Q'), assistant('Yes', { meta }), user('More')]).json;
    expect(messages[1].extra_content).toEqual({ google: { thought_signature: 'S' } });
  });
});

describe('OpenRouter', () => {
  const model = 'google/gemini-3-flash-preview';
  const detailsFor = (file) => requestFor('openrouter', file).json.messages[1].reasoning_details;

  test("gives Gemini a stand-in signature for another model's call in this turn", () => {
    expect(detailsFor({ model, messages: loop() })).toMatchObject([
      { id: 'c', data: 'skip_thought_signature_validator' },
    ]);
    expect(detailsFor({ model, messages: [...loop(), assistant('A'), user('More')] })).toBeUndefined();
    expect(detailsFor({ model: 'openai/gpt-5', messages: loop() })).toBeUndefined();
  });

  test('gives Gemini no thought without a signature', () => {
    const signed = { type: 'reasoning.encrypted', data: 'S', format: 'google-gemini-v1' };
    const reasoning_details = [{ type: 'reasoning.text', text: 'Hm.', format: 'google-gemini-v1' }, signed];
    const messages = loop({ meta: { signatures: { for: `openai:${model}`, reasoning_details } } });
    expect(detailsFor({ model, messages })).toEqual([signed]);
  });

  test("has the vendor's own reason for a failure reported", async () => {
    const body = stream({ choices: [{ finish_reason: 'error', native_finish_reason: 'MALFORMED_FUNCTION_CALL' }] });
    expect((await read('openrouter', body)).failure.message).toMatch(/MALFORMED_FUNCTION_CALL.*file is not at fault/);
  });
});

describe('Ollama', () => {
  test('gets text parts as one text, no part that it refuses, and a schema for every tool', () => {
    const text = (text) => ({ type: 'text', text });
    const messages = [user([text('A'), text('B')]), user([text('C'), { type: 'file', file: {} }])];
    const { json, notes } = requestFor('ollama', { messages, tools: [{ name: 'now' }] });
    expect(json.messages.map(({ content }) => content)).toEqual(['A\nB', 'C']);
    expect(notes).toEqual([expect.stringContaining('"file" part was left out')]);
    expect(json.tools[0].function.parameters).toEqual({ type: 'object', properties: {} });
  });

  test.each([
    ['word ', 2000, 30, 'fp_ollama', 'limit'],
    ['企鹅最高。', 2000, 30, 'fp_ollama', 'limit'],
    ['word ', 2000, 2200, 'fp_ollama', undefined],
    ['word ', 2000, 0, 'fp_ollama', undefined],
    ['word ', 2000, 30, 'another server', undefined],
    ['--------    ', 2000, 300, 'fp_ollama', undefined],
  ])(
    'on its OpenAI-style route, that is sent %j %i times and reads %i tokens, as %s, fails as: %s',
    async (word, count, prompt_tokens, system_fingerprint, kind) => {
      const body = stream(delta({ content: 'Yes' }, 'stop'), { system_fingerprint, usage: { prompt_tokens } });
      expect((await read('llamacpp', body, { ...HELLO, documents: [word.repeat(count)] })).failure?.kind).toBe(kind);
    },
  );
});

describe("Claude's thinking", () => {
  const content = [{ type: 'thinking', thinking: 'Hm.', signature: 'SIGNED' }];

  test.each([
    ['claude-opus-5-5', 'nothing', {}, true],
    ['claude-opus-5-5', 'a setting', { max_tokens: 100 }, true],
    ['claude-opus-5-5', 'the tools', { tools: [tool('b')] }, false],
    ['claude-opus-5-5', 'the documents', { documents: ['D'] }, false],
    ['claude-opus-5-5', 'the system text', { first: [system('S'), user('Q')] }, false],
    ['claude-opus-5-5', 'the question', { first: [user('Q?')] }, false],
    ['claude-opus-4-6', 'the question', { first: [user('Q?')] }, true],
  ])(
    'on %s, after a change to %s (%j), goes back: %s',
    async (model, _, { first = [user('Q')], ...keys }, goesBack) => {
      const file = { model, tools, messages: [user('Q')] };
      const { reply } = await read('anthropic', JSON.stringify({ content, stop_reason: 'tool_use' }), file);
      const messages = [...first, ...loop({ meta: { signatures: toPlain(reply.signatures) } }).slice(1)];
      const { body, notes } = requestFor('anthropic', { ...file, ...keys, messages });
      expect([body.includes('SIGNED'), notes.join().includes('thinking was left out')]).toEqual([goesBack, !goesBack]);
    },
  );
});

test.each([
  ['anthropic', 404, { type: 'not_found_error', message: 'model: claude-x' }, /Name a model/],
  ['anthropic', 413, { type: 'request_too_large', message: 'Too big' }, /Shorten the chat/],
  ['anthropic', 429, { message: 'No.', details: { error_code: 'enforced_spend_limit_reached' } }, /plan and balance/],
  ['gemini', 404, { message: 'models/gemini-x is not found for API version v1main' }, /Name a model/],
  ['openai', 400, { message: 'To use function tools, use /v1/responses' }, /"openai-responses"/],
  ['openrouter', 400, { message: 'a/b is not a valid model ID' }, /Name a model/],
  ['openrouter', 404, { message: 'No endpoints found that support tool use.' }, /can call tools/],
  ['ollama', 400, { message: 'm does not support tools' }, /can call tools/],
  ['ollama', 400, { message: '"m" does not support thinking' }, /Remove "reasoning_effort"/],
])("%s's %i for %j gets fitting advice", async (endpoint, status, error, advice) => {
  expect((await read(endpoint, JSON.stringify({ error }), HELLO, status)).failure.message).toMatch(advice);
});
