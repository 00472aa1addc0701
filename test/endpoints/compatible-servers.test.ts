// Where servers depart from OpenAI's Chat Completions. The replies are synthetic, after reported or recorded ones.
import { describe, expect, test } from 'vitest';
import { importText } from '../../src/convert/import';
import { changesForReply } from '../../src/endpoints/reply-changes';
import { serverModel, serverTokens } from '../../src/endpoints/raw/server';
import { cliFetch } from '../../src/cli/fetch';
import { retryDelay } from '../../src/http/retry';
import { toPlain } from '../../src/json/value';
import { resolveTarget } from '../../src/profiles/target';
import { assistant, call, calling, chatOf, result, tool, user } from '../support/chat';
import { HELLO, replaying, requestFor, send, serve, stream } from './support';

const DONE = 'data: [DONE]\n\n';
const tools = [tool('a'), tool('b')];
const delta = (delta, keys) => ({ choices: [{ delta, ...keys }] });
const args = (text, name) => delta({ tool_calls: [{ index: 0, function: { name, arguments: text } }] });
const read = (body) => send('openrouter', HELLO, replaying(body));
const messageOf = async (body) => toPlain(changesForReply(chatOf(HELLO), (await read(body)).reply)[0].message);

describe('DeepSeek', () => {
  const messages = [
    user('?'),
    assistant('Hi.'),
    user('?'),
    { ...calling(call('c', 'a')), reasoning_content: 'Hm.' },
    result('c', 1),
  ];

  test.each(['deepseek', 'openai-compatible'])('gets reasoning_content on every turn, as %s', (endpoint) => {
    const { json } = requestFor(endpoint, { model: 'deepseek-v4-pro', messages }, { baseUrl: 'http://a.test' });
    expect([json.messages[1].reasoning_content, json.messages[3].reasoning_content]).toEqual(['', 'Hm.']);
  });

  test.each([
    [{ reasoning_effort: 'none' }, 0],
    [{ tool_choice: 'required', reasoning_effort: 'high' }, 1],
  ])('does not think for %j', (keys, noteCount) => {
    const { json, notes } = requestFor('deepseek', { ...HELLO, tools, ...keys });
    expect([json.thinking, json.reasoning_effort, notes.length]).toEqual([{ type: 'disabled' }, undefined, noteCount]);
  });
});

test("OpenRouter's signature follows a call whose id is replaced", () => {
  const id = 'x'.repeat(50);
  const turn = { ...calling(call(id, 'a')), reasoning_details: [{ type: 'reasoning.encrypted', id, data: 'S' }] };
  const [, sent] = requestFor('openrouter', { messages: [user('?'), turn, result(id, 1)] }).json.messages;
  expect(sent.reasoning_details).toEqual([{ type: 'reasoning.encrypted', id: sent.tool_calls[0].id, data: 'S' }]);
});

test("a pasted call's signature goes to Gemini, and to no one else", () => {
  const extra_content = { google: { thought_signature: 'S' } };
  const messages = [user('?'), calling({ ...call('c', 'a'), extra_content }), result('c', 1)];
  const sentTo = (endpoint) => requestFor(endpoint, { messages }).json.messages[1].tool_calls[0].extra_content;
  expect([sentTo('gemini'), sentTo('openai')]).toEqual([extra_content, undefined]);
});

test("a call that the token limit cut shows in OpenRouter's native reason", async () => {
  const end = delta({}, { finish_reason: 'tool_calls', native_finish_reason: 'length' });
  expect((await read(stream(args('{"q":', 'a'), end))).reply.finish).toBe('length');
});

describe('a stream with no finish reason', () => {
  test('is whole if it ends in [DONE]', async () => {
    const body = stream(delta({ content: 'Hi' })) + DONE;
    expect((await read(body)).reply).toMatchObject({ content: 'Hi', finish: 'stop' });
    expect(toPlain((await importText(body)).value.root).messages[0].content).toBe('Hi');
  });

  test.each([stream(delta({ content: 'Hi' })), stream(args('{"q":', 'a')) + DONE, stream(delta({})) + DONE])(
    'is cut otherwise: %j',
    async (body) => expect((await read(body)).failure.kind).toBe('interrupted'),
  );
});

test('two whole objects under one index are two calls', async () => {
  const { reply } = await read(stream(args('', 'a'), args('{"q":1}'), args('{'), args('"q":2}')) + DONE);
  expect(reply.calls.map((one) => one.name + one.arguments)).toEqual(['a{"q":1}', 'a{"q":2}']);
});

test("Perplexity's markers cite its search results", async () => {
  const message = { content: 'It has rings[1][2]. It is far[3].' };
  const found = {
    citations: ['https://a.test', 'https://b.test'],
    search_results: [{ url: 'https://b.test', title: 'B' }],
  };
  const body = JSON.stringify({ ...found, choices: [{ message, delta: { content: '' }, finish_reason: 'stop' }] });
  expect((await messageOf(body)).citations).toMatchObject([
    { text: 'It has rings', sources: [{ url: 'https://a.test' }, { url: 'https://b.test', title: 'B' }] },
  ]);
});

test('an annotation with no place stands behind the whole answer', async () => {
  const url_citation = { url: 'https://a.test', start_index: 0, end_index: 0, content: 'A page.' };
  const body = stream(
    delta({ annotations: [{ type: 'url_citation', url_citation }] }),
    delta({ content: 'Yes.' }, { finish_reason: 'stop' }),
  );
  expect((await messageOf(body)).citations).toMatchObject([{ text: 'Yes.', sources: [{ text: 'A page.' }] }]);
});

describe('retries', () => {
  const overloaded = stream({ type: 'error', error: { type: 'overloaded_error', message: 'Later' } });

  test('after a 429 that names no time go on for more than a minute', () => {
    const fault = { kind: 'status', status: 429, body: '', mayRetry: true };
    const delays = Array.from({ length: 20 }, (_, i) => retryDelay(fault, i + 1) ?? 0);
    expect(delays.reduce((sum, delay) => sum + delay)).toBeGreaterThan(60_000);
    expect(delays.at(-1)).toBe(0);
  });

  test('follow an "overloaded" that comes before any content', async () => {
    const { baseUrl } = await serve([{ body: stream({ type: 'message_start', message: {} }) + overloaded }, 'Hi']);
    expect((await send('anthropic', HELLO, { baseUrl })).reply.content).toBe('Hi');
  });

  test('do not follow one that comes after some', async () => {
    const { baseUrl, requests } = await serve([{ body: stream(delta({ content: 'H' })) + overloaded }, 'Hi']);
    expect((await send('openai', HELLO, { baseUrl })).failure.message).toContain('Later');
    expect(requests).toHaveLength(1);
  });
});

test('llama.cpp in router mode is told the model of each question', async () => {
  const { baseUrl, requests } = await serve([{ body: {} }, { body: { tokens: [] } }]);
  const target = resolveTarget(chatOf(HELLO), { endpoint: 'llamacpp', model: 'org/m:Q4', baseUrl }).value;
  const link = { target, connection: { fetch: cliFetch }, signal: new AbortController().signal };
  await serverModel(link);
  await serverTokens(link, '');
  expect([requests[0].url, requests[1].body.model]).toEqual(['/props?model=org%2Fm%3AQ4', 'org/m:Q4']);
});

test.each([
  ['copilot/gpt-5', tools, undefined],
  ['copilot/gpt-5', [tool('a')], 'required'],
  ['other/m', tools, 'required'],
])("the editor's model %s is made to call only where it can be", (model, offered, choice) => {
  const { json } = requestFor('vscode', { ...HELLO, model, tools: offered, tool_choice: 'required' });
  expect(json.tool_choice).toBe(choice);
});
