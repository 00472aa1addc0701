import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readChatFile } from '../../src/chat/read';
import { editsToAdd } from '../../src/convert/add';
import { importText } from '../../src/convert/import';
import { applyEdits } from '../../src/json/edit';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { writeReply } from '../support/synthetic-replies';
import { imported } from './support';

// Every input here is synthetic.
const F = tool('f', { a: { type: 'string' } });
const { name, description, parameters } = F.function;
const named = (id, content) => ({ ...result(id, content), name: 'f' });
const text = (words) => ({ type: 'text', text: words });

describe('formats', () => {
  it.each([
    [
      'Anthropic',
      {
        model: 'claude-x',
        system: [text('Be brief.')],
        messages: [
          user([
            { type: 'document', source: { type: 'text', data: 'Green.' }, title: 'Sky', citations: { enabled: true } },
            text('?'),
          ]),
          assistant([
            { ...text('Green'), citations: [{ document_index: 0 }] },
            { type: 'tool_use', id: 't', name, input: { a: 'x' } },
          ]),
          user([
            { type: 'tool_result', tool_use_id: 't', content: 'No.', is_error: true },
            { ...text('And?'), cache_control: {} },
          ]),
        ],
        tools: [
          { name, description, input_schema: parameters },
          { type: 'web_search_20250305', name: 'web_search' },
        ],
        tool_choice: { type: 'tool', name, disable_parallel_tool_use: true },
      },
      {
        endpoint: 'anthropic',
        model: 'claude-x',
        messages: [
          { role: 'system', content: 'Be brief.' },
          user('?'),
          assistant('<co>Green</co: 0:[0]>', { tool_calls: [call('t', 'f', { a: 'x' })] }),
          named('t', { error: 'No.' }),
          user([{ ...text('And?'), cache_control: {} }]),
        ],
        tools: [F, { type: 'web_search_20250305', name: 'web_search' }],
        tool_choice: { type: 'function', function: { name } },
        documents: [{ title: 'Sky', text: 'Green.' }],
        enable_citations: true,
        parallel_tool_calls: false,
      },
    ],
    [
      'Responses',
      {
        model: 'm',
        input: [
          user([{ type: 'input_text', text: '?' }]),
          { type: 'reasoning', summary: [text('Hm.')] },
          { type: 'function_call', call_id: 'c', name, arguments: '{}' },
          { type: 'function_call_output', call_id: 'c', output: '5' },
          { type: 'web_search_call' },
        ],
        tools: [{ type: 'function', ...F.function }],
        max_output_tokens: 9,
        temperature: 0,
        previous_response_id: 'r',
      },
      {
        model: 'm',
        messages: [user('?'), { ...calling(call('c', 'f', '{}')), reasoning_content: 'Hm.' }, result('c', '5')],
        tools: [F],
        max_tokens: 9,
        temperature: 0,
      },
      /"previous_response_id"[^]*"web_search_call"/,
    ],
    [
      'ShareGPT with parallel calls',
      {
        conversations: [
          { from: 'human', value: '?' },
          { from: 'function_call', value: JSON.stringify([{ name, arguments: { a: 'x' } }, { name }]) },
          { from: 'observation', value: '[1, 2]' },
        ],
        tools: JSON.stringify([F.function]),
      },
      {
        messages: [
          user('?'),
          calling(call('call00000', 'f', { a: 'x' }), call('call00001', 'f')),
          named('call00000', 1),
          named('call00001', 2),
        ],
        tools: [F],
      },
    ],
    [
      "OpenAI's older functions",
      {
        messages: [
          { role: 'assistant', function_call: { name, arguments: '{}' } },
          { role: 'function', name, content: '5' },
        ],
        functions: [F.function],
      },
      { messages: [calling(call('call00000', 'f', '{}')), named('call00000', '5')], tools: [F] },
    ],
    [
      'BFCL',
      { id: 'x', question: [[user('?')]], function: [F.function] },
      { messages: [user('?')], tools: [F] },
      /"id"/,
    ],
    [
      'MCP',
      {
        jsonrpc: '2.0',
        id: 1,
        result: { tools: [{ name, description, inputSchema: parameters, title: 'F' }], nextCursor: 'n' },
      },
      { messages: [], tools: [F] },
      /more tools[^]*"title"/,
    ],
    ['a bare tool', F.function, { messages: [], tools: [F] }],
    [
      'a message on each line',
      `${JSON.stringify(user('a'))},\n${JSON.stringify(assistant('b'))}`,
      { messages: [user('a'), assistant('b')] },
    ],
    ["a batch's line", { custom_id: '1', body: { messages: [user('?')] } }, { messages: [user('?')] }, /"custom_id"/],
  ])('%s', async (_, source, chat, notes = /^$/) => {
    const read = await imported(source);
    expect(read.value).toEqual(chat);
    expect(read.notes).toMatch(notes);
  });

  it('keeps numbers and key order', async () => {
    const input = '{"2":1.0,"1":12345678901234567890,"__proto__":1e3}';
    const block = `{"type":"tool_use","id":"t","name":"f","input":${input}}`;
    for (const source of [
      `{"messages":[{"role":"assistant","content":[${block}]}]}`,
      `{"content":[${block}],"stop_reason":"tool_use"}`,
    ])
      expect((await imported(source)).json).toContain(input);
  });

  it('never throws, whatever the value', async () => {
    const keys = `messages conversations role content from value type tools function name input question choices message
      system citations sources tool_calls function_call stop_reason finish_reason result response source delta`.split(
      /\s+/,
    );
    const words = [
      'user',
      'assistant',
      'function_call',
      'tool',
      'text',
      'tool_use',
      'tool_result',
      'document',
      '[]',
      null,
      1,
    ];
    const value = fc.anything({
      key: fc.constantFrom(...keys),
      values: [fc.constantFrom(...words)],
      maxDepth: 4,
      maxKeys: 5,
    });
    await fc.assert(
      fc.asyncProperty(
        value,
        async (one) => void expect((await importText(JSON.stringify(one))).ok).toBeTypeOf('boolean'),
      ),
      { seed: 3, numRuns: 2000 },
    );
  });
});

describe('nothing is lost or leaked in silence', () => {
  const messages = [user('Hi')];
  it.each([
    [{ messages, extra_query: { key: 's3cret' } }, { messages }, '"extra_query" was left behind'],
    [
      { messages, system: [{ type: 'image' }, { text: 'S' }] },
      { messages: [{ role: 'system', content: 'S' }, ...messages] },
      'not text was left out',
    ],
    [
      { messages, tool_choice: 'auto', function_call: 'none' },
      { messages, tool_choice: 'auto', function_call: 'none' },
      '',
    ],
    [
      `curl http://a.invalid -H "x-key: $KEY" -d '{"model": "'"$MODEL"'", "messages": []}'`,
      { model: '$MODEL', messages: [] },
      'came in as their names: "$MODEL".',
    ],
  ])('%j', async (source, value, note) => {
    expect(await imported(source)).toEqual(expect.objectContaining({ value, notes: expect.stringContaining(note) }));
  });
});

describe('curl', () => {
  const KEY = 'Zk3Qx81LmnOp55RstUv0';
  const head = `curl https://api.mistral.ai/v1/chat/completions \\\n  -H "Authorization: Bearer ${KEY}" \\\n `;
  const body = (words) => JSON.stringify({ messages: [user(words)] });
  it.each([
    `${head} -d '${body('it@s').replace('@', "'\\''")}'`,
    `Try this:\n\n$ ${head} --data-raw ${JSON.stringify(body("it's"))} | jq .`,
    `${head} --json '${body("it's")}'`.replaceAll('\n', '\r\n'),
    `${head} -d ‘{“messages”: [{“role”: “user”, “content”: “it's”}]}’`,
    `${head} -d @- <<EOF\n${body("it's")}\nEOF`,
    `${head.replaceAll('\\', '^')} --data-raw ${JSON.stringify(body("it's")).replace(/["{}\\[\]]/g, '^$&')}`,
  ])('%s', async (command) => {
    const { value, notes } = await imported(command);
    expect(value).toEqual({ endpoint: 'mistral', messages: [user("it's")] });
    expect(notes).toContain('The key was left behind.');
    expect(notes).not.toContain(KEY);
  });

  it('says where the body is broken, or that it is elsewhere', async () => {
    expect(await importText(`${head} -d '{"messages": [1 2]}'`)).toMatchObject({ line: 3, column: 23 });
    expect((await importText(`${head} -d @body.json`)).message).toMatch(/from a file/);
  });
});

describe('a response', () => {
  const chat = { messages: [user('?')], documents: [{ text: 'Rain.' }, { text: 'The sky is green.' }] };
  const add = async (source, to = chat) => {
    const file = readChatFile(`// Mine.\n${JSON.stringify(to)}`);
    return JSON.parse(
      applyEdits(file.json.text, editsToAdd(file, await imported(source)).value.edits).replace('// Mine.', ''),
    );
  };

  it.each(
    [
      ['/chat', 'doc:1'],
      ['/messages', 1],
      ['/chat/completions', 1],
    ].flatMap((one) => [
      [...one, true],
      [...one, false],
    ]),
  )('of %s citing %s becomes the next message (streamed: %s)', async (route, id, stream) => {
    const reply = {
      text: 'It is green',
      citations: [{ text: 'It is green', id }],
      calls: [{ id: 'c', name, arguments: { a: 'x' } }],
    };
    const { messages } = await add(writeReply(route, reply, { stream }, 0).join(''));
    expect(messages).toMatchObject([
      user('?'),
      assistant('<co>It is green</co: 0:[1]>', { tool_calls: [call('c', 'f', { a: 'x' })] }),
    ]);
  });

  it('of the Responses API is read too', async () => {
    const output = [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Hi.' }] }];
    const response = { object: 'response', status: 'completed', output };
    for (const source of [
      response,
      `event: response.completed\ndata: ${JSON.stringify({ type: 'response.completed', response })}\n\n`,
    ])
      expect((await add(source)).messages[1]).toEqual(
        assistant('Hi.', { meta: { finish_reason: 'stop', usage: undefined } }),
      );
  });

  it('is refused if it is an error, or was cut', async () => {
    expect((await importText('{"error": {"message": "No such model."}}')).message).toContain('No such model.');
    const events = writeReply('/chat/completions', { text: 'A long enough answer.' }, { stream: true }, 0);
    expect((await importText(events.slice(0, 2).join(''))).message).toMatch(/stops before its end/);
  });

  it('is refused if a value has a type that its API never sends', async () => {
    const content = [{ citationsContent: { content: [{ text: 'Paid' }], citations: [null] } }];
    const reply = { output: { message: { role: 'assistant', content } }, stopReason: 'end_turn' };
    expect((await importText(JSON.stringify(reply))).message).toContain('has the wrong type');
  });

  it('adds tools, and keeps those that the chat has', async () => {
    expect((await add([tool('f'), tool('g')], { ...chat, tools: [F] })).tools).toEqual([F, tool('g')]);
  });
});
