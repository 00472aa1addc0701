import { describe, expect, it } from 'vitest';
import { importText } from '../../src/convert/import';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { imported } from './support';

// Every input here is synthetic.
const text = (words) => ({ type: 'text', text: words });
const named = (id, content) => ({ ...result(id, content), name: 'weather' });
const OSLO = { city: 'Oslo' };
const asked = (id) => call(id, 'weather', OSLO);
const pretty = (value) => JSON.stringify(value, null, 2);

describe('members copied out of an object', () => {
  const tools = [tool('weather'), tool('clock')];
  it.each([
    `"tools": ${pretty(tools)}\n`,
    `  "tools": ${pretty(tools)},\n`,
    `"tools": ${pretty(tools)}\n}`,
    `// From the app.\n'tools': ${pretty(tools).replaceAll('"', "'")}`,
  ])('keep every tool, case %#', async (fragment) => {
    expect((await imported(fragment)).value).toEqual({ messages: [], tools });
  });

  it('are refused at their own line and column', async () => {
    expect(await importText('"messages": [1 2]')).toMatchObject({ kind: 'refusal', line: 1, column: 16 });
  });
});

describe('an import is refused', () => {
  it.each([
    [{ messages: [user('?'), assistant('', { toolCalls: [{ name: 'f' }] })] }, /"toolCalls".*calls/, 10],
    [[user('?'), { role: 'model', parts: [{ functionCall: { name: 'f' } }] }], /"parts".*calls/, 8],
    [[{ role: 'user', parts: [{ text: 'Hi' }] }], /"parts".*no conversation/, 4],
    [{ message: 'Hi', documents: [] }, /"message".*no conversation/, 2],
    [{ model: 'm', input: [{ type: 'item_reference', id: 'x' }] }, /would be empty.*"item_reference"/, 1],
  ])('if it would lose its calls or be empty: %j', async (source, message, line) => {
    expect(await importText(pretty(source))).toMatchObject({ message: expect.stringMatching(message), line });
  });
});

describe('content that is not understood', () => {
  it.each([
    [{ messages: [user([text('?'), { guardContent: { text: 'x' } }])] }, 'A message\'s "guardContent" part'],
    [{ messages: [user([text('?'), { type: 'snippet', code: 'x' }])] }, 'A message\'s "snippet" part'],
    [{ messages: [{ ...user('?'), images: ['AAAA'] }] }, 'A message\'s "images"'],
    [{ messages: [user('?')], retrieved: ['Refunds take five days.'] }, 'The key "retrieved"'],
    [{ messages: [user('?')], tools: [{ functionDeclarations: [{ name: 'f' }] }] }, 'A tool\'s "functionDeclarations"'],
  ])('is kept, and named first: %j', async (source, subject) => {
    const { value, notes } = await imported({ api_key: 'x', ...source });
    expect(value).toEqual(source);
    expect(notes.split('\n')).toEqual([
      expect.stringContaining(`${subject} was not`),
      expect.stringMatching(/api_key/),
    ]);
  });

  it('does not include ids, settings, media or the rows of a result', async () => {
    const audio = { type: 'input_audio', input_audio: { data: 'AAAA' } };
    const messages = [{ ...user([audio]), id: 'm-1' }, calling(asked('c')), result('c', [{ type: 'tool_call' }])];
    expect((await imported({ messages, id: 'row-7', options: { num_ctx: 9 } })).notes).toBe('');
  });
});

describe('the AI SDK', () => {
  const sdkCall = (id) => ({ type: 'tool-call', toolCallId: id, toolName: 'weather', input: OSLO });
  const sdkResult = (id, rest) => ({ type: 'tool-result', toolCallId: id, toolName: 'weather', ...rest });

  it.each([
    [{ output: { type: 'text', value: 'sunny' } }, 'sunny'],
    [{ output: { type: 'json', value: { type: 'text', value: 1 } } }, { type: 'text', value: 1 }],
    [{ output: { type: 'error-text', value: 'Down.' } }, { error: 'Down.' }],
    [{ output: { type: 'execution-denied', reason: 'No.' } }, { error: 'No.' }],
    [{ output: { type: 'content', value: [text('sunny')] } }, 'sunny'],
    [{ result: { sky: 'clear' } }, { sky: 'clear' }],
    [{ result: 'Down.', isError: true }, { error: 'Down.' }],
  ])('gives the result %j', async (output, content) => {
    const { value, notes } = await imported([
      user('?'),
      assistant([{ type: 'reasoning', text: 'Hm.' }, text('Looking.'), sdkCall('a'), sdkCall('b')]),
      { role: 'tool', content: [sdkResult('a', output), sdkResult('b', output)] },
    ]);
    expect(value.messages).toEqual([
      user('?'),
      assistant('Looking.', { reasoning_content: 'Hm.', tool_calls: [asked('a'), asked('b')] }),
      named('a', content),
      named('b', content),
    ]);
    expect(notes).toBe('');
  });

  it('splits a UI message into its steps', async () => {
    const used = (id, rest) => ({ type: 'tool-weather', toolCallId: id, input: OSLO, ...rest });
    const parts = [
      { type: 'step-start' },
      used('a', { state: 'output-available', output: { type: 'text', value: 9 } }),
      { type: 'step-start' },
      used('b', { state: 'output-error', errorText: 'Down.' }),
      text('Sunny.'),
      { type: 'source-url', url: 'https://example.com' },
      used('c', { state: 'input-available' }),
    ];
    const image = { type: 'file', mediaType: 'image/png', url: 'data:image/png;base64,AAAA' };
    const { value, notes } = await imported([
      { id: '1', role: 'user', parts: [text('?'), image] },
      { id: '2', role: 'assistant', parts },
    ]);
    expect(value.messages).toEqual([
      user([text('?'), { type: 'image_url', image_url: { url: image.url } }]),
      calling(asked('a')),
      named('a', { type: 'text', value: 9 }),
      calling(asked('b')),
      named('b', { error: 'Down.' }),
      assistant('Sunny.', { tool_calls: [asked('c')] }),
    ]);
    expect(notes).toBe('A message\'s "source-url" part was left out.');
  });

  it("reads version 4's invocations once", async () => {
    const toolInvocation = { state: 'result', toolCallId: 'a', toolName: 'weather', args: OSLO, result: 'sunny' };
    const message = assistant('Sunny.', { toolInvocations: [toolInvocation] });
    for (const one of [message, { ...message, parts: [{ type: 'tool-invocation', toolInvocation }, text('Sunny.')] }])
      expect((await imported([one])).value.messages).toEqual([
        calling(asked('a')),
        named('a', 'sunny'),
        assistant('Sunny.'),
      ]);
  });

  it('reads the options of generateText', async () => {
    const { name, description, parameters } = tool('weather', { city: { type: 'string' } }).function;
    const tools = { weather: { description, inputSchema: parameters } };
    const toolChoice = { type: 'tool', toolName: name };
    expect((await imported({ system: 'S', prompt: '?', tools, toolChoice, maxOutputTokens: 9 })).value).toEqual({
      messages: [{ role: 'system', content: 'S' }, user('?')],
      tools: [{ type: 'function', function: { name, description, parameters } }],
      tool_choice: { type: 'function', function: { name } },
      max_tokens: 9,
    });
  });
});

it("joins a TRL record's prompt and completion", async () => {
  for (const record of [
    { prompt: [user('2+2?')], completion: [assistant('4')] },
    { prompt: '2+2?', completion: '4' },
  ])
    expect((await imported(record)).value).toEqual({ messages: [user('2+2?'), assistant('4')] });
});
