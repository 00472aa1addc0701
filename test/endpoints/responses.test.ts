// OpenAI's Responses API, against synthetic replies.
import { describe, expect, test } from 'vitest';
import { applyChange } from '../../src/chat/change';
import { importText } from '../../src/convert/import';
import { changesForReply } from '../../src/endpoints/reply-changes';
import { toPlain } from '../../src/json/value';
import { chatOf, result, tool, user } from '../support/chat';
import { HELLO, replaying, requestFor, send, stream } from './support';

const tools = [tool('find')];
const thought = (n) => ({
  type: 'reasoning',
  summary: [{ type: 'summary_text', text: `Hm ${n}.` }],
  encrypted_content: `E${n}`,
});
const said = (text, keys, annotations) => ({
  type: 'message',
  role: 'assistant',
  content: [{ type: 'output_text', text, annotations }],
  ...keys,
});
const called = (id) => ({ type: 'function_call', call_id: id, name: 'find', arguments: '{"n":12345678901234567890}' });
const response = (output, keys) => ({ object: 'response', status: 'completed', output, ...keys });
const read = (body, file = HELLO) =>
  send('openai-responses', file, replaying(typeof body === 'string' ? body : JSON.stringify(body)));

describe('"openai" goes to', () => {
  const routeOf = (keys) => new URL(requestFor('openai', { ...HELLO, ...keys }).url).pathname;

  test.each([
    { model: 'gpt-6-astra', tools },
    { model: 'gpt-6.1-sol', tools, reasoning_effort: 'none' },
    { model: 'gpt-5.5', tools },
    { model: 'gpt-5.4', tools, reasoning_effort: 'high' },
    { model: 'gpt-5-pro' },
    { model: 'gpt-5.1-codex-max' },
    { model: 'o3-deep-research' },
    { model: 'gpt-6-sol', reasoning_effort: 'max' },
    { model: 'gpt-5', reasoning: { summary: 'detailed' } },
    { model: 'gpt-4.1', tools: [{ type: 'web_search' }] },
  ])('Responses for %j', (keys) => expect(routeOf(keys)).toBe('/v1/responses'));

  test.each([
    { tools },
    { model: 'gpt-6-astra' },
    { model: 'gpt-5.4', tools },
    { model: 'gpt-5.5', tools, reasoning_effort: 'none' },
    { model: 'gpt-5.2', tools, reasoning_effort: 'high' },
  ])('Chat Completions for %j', (keys) => expect(routeOf(keys)).toBe('/v1/chat/completions'));
});

test('a request stores nothing, and keeps the meaning of each setting', () => {
  const schema = { type: 'object' };
  const { json, notes } = requestFor('openai', {
    ...HELLO,
    model: 'gpt-5.5',
    tools,
    tool_choice: { type: 'function', function: { name: 'find' } },
    reasoning_effort: 'high',
    max_tokens: 99,
    seed: 1,
    response_format: { type: 'json_schema', json_schema: { name: 'a', schema, strict: true } },
  });
  expect(json).toEqual({
    model: 'gpt-5.5',
    input: HELLO.messages,
    tools: [{ type: 'function', ...tools[0].function, strict: false }],
    tool_choice: { type: 'function', name: 'find' },
    reasoning: { effort: 'high', summary: 'auto' },
    max_output_tokens: 99,
    text: { format: { type: 'json_schema', name: 'a', schema, strict: true } },
    include: ['reasoning.encrypted_content'],
    store: false,
    stream: true,
  });
  expect(notes).toEqual([`"seed" was left out: OpenAI's Responses API does not take it.`]);
});

describe("on an Azure deployment's address", () => {
  const baseUrl = 'https://a.openai.azure.com/openai/deployments/chat?api-version=2024-10-21';
  const definitions = new Map([['azure', { type: 'openai', baseUrl }]]);
  const request = (keys) => requestFor('azure', { ...HELLO, reasoning_effort: 'high', ...keys }, { definitions });

  test('no model is assumed', () => {
    expect(request().json).toMatchObject({ model: 'chat', reasoning_effort: 'high' });
  });

  test('Responses is asked at its own route, for the deployment', () => {
    const { url, json } = request({ model: 'gpt-5.5', tools });
    expect([url, json.model]).toEqual(['https://a.openai.azure.com/openai/v1/responses', 'chat']);
  });
});

describe('a turn', () => {
  const file = { ...HELLO, model: 'gpt-6-astra', tools };
  const output = [
    thought(1),
    said('Looking.', { phase: 'commentary' }),
    called('a'),
    thought(2),
    said('More.', { phase: 'final_answer' }),
    called('b'),
  ];
  const sent = output.map((item) =>
    item.role ? { role: item.role, content: item.content[0].text, phase: item.phase } : item,
  );
  const withIds = output.map((item, i) => ({ id: `item_${i}`, ...item }));
  const events = withIds.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item }));

  async function after(body) {
    const chat = chatOf(file);
    const { root } = changesForReply(chat, (await read(body, file)).reply).reduce(applyChange, chat);
    const [asked, turn] = toPlain(root).messages;
    // `toPlain` rounds numbers.
    for (const call of turn.tool_calls) call.function.arguments = called().arguments;
    return { ...file, messages: [asked, turn, result('a', '1'), result('b', '2')] };
  }

  test.each([
    ['whole', response(withIds)],
    ['streamed', stream(...events, { type: 'response.completed', response: response(withIds) })],
    ['streamed, with no items at the end', stream(...events, { type: 'response.completed', response: response([]) })],
  ])('goes back in its order, without ids, when it came %s', async (_, body) => {
    const next = await after(body);
    expect(next.messages[1]).toMatchObject({ content: 'Looking.\n\nMore.', reasoning_content: 'Hm 1.\n\nHm 2.' });
    expect(requestFor('openai', next).json.input.slice(1, -2)).toEqual(sent);
  });

  test('goes to another model without its reasoning', async () => {
    const { body } = requestFor('openai', { ...(await after(response(withIds))), model: 'gpt-6-sol' });
    expect(body).not.toMatch(/E1|Hm/);
  });

  test('of an imported request goes back as it was', async () => {
    const input = [
      user('Hello'),
      ...sent,
      ...['a', 'b'].map((call_id) => ({ type: 'function_call_output', call_id, output: '1' })),
    ];
    const { root } = (await importText(JSON.stringify({ model: file.model, input }))).value;
    expect(requestFor(undefined, toPlain(root)).json.input).toEqual(input);
  });
});

test.each([
  ['length', response([said('Hal')], { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } })],
  ['content_filter', response([], { status: 'incomplete', incomplete_details: { reason: 'content_filter' } })],
  ['content_filter', response([{ type: 'message', content: [{ type: 'refusal', refusal: 'No.' }] }])],
])('a reply ends as %s', async (finish, body) => expect((await read(body)).reply.finish).toBe(finish));

test.each([
  [/Broken/, stream({ type: 'error', message: 'Broken' })],
  [/Broken/, stream({ type: 'response.failed', response: { error: { message: 'Broken' } } })],
  [/broke off/, `${stream({ type: 'response.output_text.delta', delta: 'Hal' })}data: [DONE]\n\n`],
  [/"local_shell_call", which Chatfile cannot answer/, response([{ type: 'local_shell_call', call_id: 'c' }])],
])('a reply fails with %s', async (message, body) => expect((await read(body)).failure.message).toMatch(message));

test('a cited link or file becomes the source of the claim before it', async () => {
  const [claim, link] = ['😀 It is high.', '([a.test](https://a.test))'];
  const start = [...claim].length + 1;
  const annotations = [
    { type: 'url_citation', url: 'https://a.test', title: 'A', start_index: start, end_index: start + link.length },
    { type: 'file_citation', filename: 'b.txt', index: start + link.length + 12 },
  ];
  const search = { type: 'web_search_call', id: 'ws', action: { query: 'height' } };
  const { reply } = await read(response([search, said(`${claim} ${link} It is cold.`, {}, annotations)]));
  const [{ message }] = changesForReply(chatOf(HELLO), reply);
  expect(toPlain(message)).toMatchObject({
    citations: [
      { text: claim, sources: [{ type: 'web', url: 'https://a.test', title: 'A' }] },
      { text: 'It is cold.', sources: [{ type: 'file', title: 'b.txt' }] },
    ],
    meta: { hosted_calls: [{ name: 'web_search', arguments: { query: 'height' } }] },
  });
});
