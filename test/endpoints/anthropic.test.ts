// The replies here are synthetic, after the types of @anthropic-ai/sdk. Recorded ones are in the conformance suite.
import { describe, expect, test } from 'vitest';
import { call, calling, tool, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { HELLO, requestFor, serve, settingsFor } from './support';

const text = (words, more) => ({ type: 'text', text: words, ...more });
const system = (content) => ({ role: 'system', content });
const MARK = { cache_control: { type: 'ephemeral' } };
const SEARCH = { type: 'web_search_20250305', name: 'web_search', max_uses: 2 };
const SEARCHING = { type: 'server_tool_use', id: 'srv_1', name: 'web_search', input: { query: 'Oslo rain' } };
const FOUND = {
  type: 'web_search_tool_result',
  tool_use_id: 'srv_1',
  content: [{ type: 'web_search_result', url: 'https://met.example/oslo', title: 'Oslo', encrypted_content: 'xyz' }],
};
const PNG = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } };
const PDF = { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data: 'AAAA' } };

/** Runs a chat against a server that gives these messages in turn. */
async function run(file, ...replies) {
  const server = await serve(replies.map((reply) => ({ status: 200, body: { type: 'message', ...reply } })));
  const cwd = folderWith({ 'a.chat.json': { endpoint: 'anthropic', ...file } });
  const command = (...words) => chatfile([words[0], 'a.chat.json', ...words.slice(1)], { cwd });
  const ran = await command('run', '--base-url', server.baseUrl, '--write', '--json');
  return { ...ran, command, requests: server.requests };
}

test('a paused search goes on, and its citation is a source that can be checked', async () => {
  const page = { url: 'https://met.example/oslo', title: 'Oslo' };
  const citations = [{ type: 'web_search_result_location', ...page, cited_text: 'Oslo gets 763 mm of rain.' }];
  const { stdout, exitCode, requests, command } = await run(
    { ...HELLO, tools: [SEARCH] },
    { content: [text('Looking. '), SEARCHING], stop_reason: 'pause_turn' },
    { content: [FOUND, text('So: '), text('Oslo gets 763 mm of rain.', { citations })], stop_reason: 'end_turn' },
  );
  expect(exitCode).toBe(0);
  expect(requests[0].body.tools).toEqual([SEARCH]);
  expect(requests[1].body.messages.at(-1)).toEqual({ role: 'assistant', content: [text('Looking. '), SEARCHING] });
  const [, paused, answer] = JSON.parse(stdout).messages;
  expect(paused.meta.hosted_calls).toEqual([{ name: 'web_search', arguments: SEARCHING.input }]);
  expect(answer.citations).toEqual([
    {
      start: 4,
      end: 29,
      text: 'Oslo gets 763 mm of rain.',
      sources: [{ type: 'web', ...page, text: citations[0].cited_text }],
    },
  ]);
  expect(await command('check')).toMatchObject({ exitCode: 0 });
  expect((await command('citations', '--json')).stdout).toContain('"supported"');
});

test("a citation of an attached PDF does not land on the chat's own document", async () => {
  const cite = (index, more) => ({ citations: [{ document_index: index, cited_text: 'x', ...more }] });
  const { stdout } = await run(
    { documents: ['Snow.'], enable_citations: true, messages: [user([PDF, text('?')])] },
    {
      content: [text('Snow.', cite(0)), text(' Rain.', cite(1, { document_title: 'a.pdf', start_page_number: 3 }))],
      stop_reason: 'end_turn',
    },
  );
  expect(JSON.parse(stdout).messages[1]).toMatchObject({
    content: '<co>Snow.</co: 0:[0]> Rain.',
    citations: [{ text: ' Rain.', sources: [{ type: 'file', title: 'a.pdf', page: 3 }] }],
  });
});

test("a refusal shows Anthropic's reason", async () => {
  const refusal = { content: [], stop_reason: 'refusal', stop_details: { explanation: 'It asks for malware.' } };
  const { exitCode, stderr, stdout } = await run(HELLO, refusal);
  expect([exitCode, stdout + stderr]).toEqual([1, expect.stringContaining('It asks for malware.')]);
});

test('a pasted request is sent again as it was', async () => {
  const use = (id) => ({ type: 'tool_use', id, name: 'a', input: {} });
  const request = {
    model: 'claude-opus-4-8',
    max_tokens: 100,
    ...MARK,
    metadata: { user_id: 'u' },
    system: [text('One.'), text('Two.', MARK)],
    tools: [
      SEARCH,
      { name: 'a', input_schema: { type: 'object' }, defer_loading: true, ...MARK },
      { type: 'bash_20250124', name: 'bash' },
    ],
    messages: [
      { role: 'user', content: [PDF, text('Go.', MARK)] },
      {
        role: 'assistant',
        content: [text('First.'), SEARCHING, FOUND, text('Then.'), use('1'), { ...use('2'), ...MARK }],
      },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: '1', content: [PNG, text('A map.'), PDF] },
          { type: 'tool_result', tool_use_id: '2', content: [{ type: 'tool_reference', tool_name: 'a' }], ...MARK },
        ],
      },
      { role: 'system', content: [text('Be brief.')] },
    ],
  };
  const { stdout, stderr } = await chatfile(['convert', 'a.json'], { cwd: folderWith({ 'a.json': request }) });
  const { json, notes } = requestFor('anthropic', JSON.parse(stdout));
  expect([json, notes, stderr]).toEqual([{ ...request, stream: true }, [], '']);
});

test('an older model gets every system message first', () => {
  const { json } = requestFor('anthropic', { messages: [system('A'), user('Q'), system('B')] });
  expect([json.system, json.messages.length]).toEqual(['A\n\nB', 1]);
});

test('an image beside citable items is sent as an image', () => {
  const result = { role: 'tool', tool_call_id: '1', content: [{ city: 'Oslo' }, PNG] };
  const { json } = requestFor('anthropic', {
    enable_citations: true,
    messages: [user('Q'), calling(call('1', 'a')), result],
  });
  expect(json.messages[2].content[0].content).toEqual([text('{"city": "Oslo"}\n(image attached)'), PNG]);
});

describe('thinking', () => {
  const ADAPTIVE = { type: 'adaptive', display: 'summarized' };
  const forced = { tools: [tool('a')], tool_choice: 'any' };
  test.each([
    [
      'opus-4-6',
      { reasoning_effort: 'low', ...forced },
      { thinking: { type: 'adaptive' }, tool_choice: { type: 'any' } },
    ],
    ['opus-4-7', { reasoning_effort: 'xhigh' }, { output_config: { effort: 'xhigh' }, max_tokens: 65536 }],
    ['opus-4-7', { thinking: { type: 'adaptive', display: 'omitted' } }, { thinking: { display: 'omitted' } }],
    ['opus-4-7', { thinking: { type: 'adaptive' }, reasoning_effort: 'low' }, { output_config: { effort: 'low' } }],
    ['sonnet-5', { reasoning_effort: 'none' }, { thinking: { type: 'disabled' }, max_tokens: 8192 }],
    ['haiku-4-5', { reasoning_effort: 'low', temperature: 1 }, { temperature: 1 }],
    ['opus-4-6', { reasoning_effort: 'xhigh' }, { output_config: { effort: 'high' } }, 'reasoning_effort'],
    ['opus-4-6', { reasoning_effort: 'minimal' }, { output_config: { effort: 'low' } }, 'reasoning_effort'],
    [
      'opus-5-5',
      { reasoning_effort: 'none' },
      { thinking: ADAPTIVE, output_config: { effort: 'low' } },
      'reasoning_effort',
    ],
    [
      'fable-5',
      { thinking: { type: 'disabled' } },
      { thinking: ADAPTIVE, output_config: { effort: 'low' } },
      'thinking',
    ],
    [
      'opus-5',
      { thinking: false, output_config: { effort: 'max' } },
      { output_config: { effort: 'high' } },
      'output_config',
    ],
    [
      'haiku-4-5',
      { thinking: { type: 'enabled', budget_tokens: 9 } },
      { thinking: { budget_tokens: 1024 } },
      'thinking',
    ],
    ['haiku-4-5', { thinking: true, reasoning_effort: 'low' }, { thinking: { type: 'enabled' } }, 'reasoning_effort'],
  ])('%s with %j', (model, keys, sent, changed = undefined) => {
    const file = { ...HELLO, model: `claude-${model}`, ...keys };
    expect(settingsFor('anthropic', file).settings).toMatchObject(sent);
    const reported = requestFor('anthropic', file).outgoing.adjustments.all.map(({ path }) => path[0]);
    expect(reported).toEqual(changed ? [changed] : []);
  });
});
