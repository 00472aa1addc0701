// Synthetic requests, each with one fault that its provider is documented or recorded to refuse.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { importText } from '../../src/convert/import';
import { applyEdits } from '../../src/json/edit';
import { printJson } from '../../src/json/print';
import { checkFix, checkRule, diagnosticsOf } from './check';

const question = { role: 'user', content: 'Rain?' };
const schema = { type: 'object', properties: { city: { type: 'string', description: 'A city.' } } };
const named = { name: 'weather', description: 'The weather now.' };

const anthropic = (keys) => ({
  model: 'claude-haiku-4-5',
  max_tokens: 2000,
  messages: [question],
  tools: [{ ...named, input_schema: schema }],
  ...keys,
});
const toolUse = (id = 'a') => ({ role: 'assistant', content: [{ type: 'tool_use', id, name: 'weather', input: {} }] });
const toolResult = (id = 'a') => ({ type: 'tool_result', tool_use_id: id, content: 'Rain' });
const user = (...content) => ({ role: 'user', content });

const textDocument = { type: 'document', source: { type: 'text', media_type: 'text/plain', data: 'a' } };

const responses = (keys) => ({ model: 'gpt-5', input: [question], ...keys });
const functionCall = (id = 'a') => ({ type: 'function_call', call_id: id, name: 'weather', arguments: '{}' });
const output = (id = 'a', text = 'Rain') => ({ type: 'function_call_output', call_id: id, output: text });

const asked = { role: 'user', parts: [{ text: 'Rain?' }] };
const gemini = (keys) => ({ contents: [asked], ...keys });
const declaring = (keys) => gemini({ tools: [{ functionDeclarations: [{ ...named, ...keys }] }] });
const geminiCall = (name = 'weather', keys = {}) => ({ role: 'model', parts: [{ functionCall: { name }, ...keys }] });
const geminiResult = (response) => ({ role: 'user', parts: [{ functionResponse: { name: 'weather', response } }] });

const toolConfig = { tools: [{ toolSpec: { ...named, inputSchema: { json: schema } } }] };
const bedrock = (keys) => ({ messages: [user({ text: 'Rain?' })], inferenceConfig: {}, ...keys });
const bedrockCall = (id) => ({
  role: 'assistant',
  content: [{ toolUse: { toolUseId: id, name: 'weather', input: {} } }],
});
const withDocument = (name) =>
  bedrock({ messages: [user({ text: 'Read it.' }, { document: { name, format: 'txt', source: { text: 'a' } } })] });

const ollama = (keys) => ({ model: 'qwen3', messages: [question], options: {}, ...keys });
const ollamaCall = (args) => ({ role: 'assistant', tool_calls: [{ function: { name: 'weather', arguments: args } }] });

const NOT_RUN = 'The call was not run.';
const found = async (value, options) =>
  (await diagnosticsOf(value, options)).map(({ severity, rule }) => `${severity} ${rule}`);

test.each([
  [
    anthropic({ system: 'Be brief.', messages: [question, toolUse(), user(toolResult())] }),
    "Anthropic request, and was checked by Anthropic's",
  ],
  [responses({ input: [question, functionCall(), output()] }), "Responses request, and was checked by OpenAI's"],
  [responses({ model: 'grok-4', temperature: 0 }), 'the rules that all providers share'],
  [responses({ previous_response_id: 'resp_1', input: [output()] }), "OpenAI's"],
  [declaring({ parameters: { ...schema, type: 'OBJECT' } }), "Gemini's rules. It names no model"],
  [bedrock({ toolConfig }), "Bedrock's"],
  [ollama({ messages: [question, ollamaCall({}), { role: 'tool', content: 'Rain' }] }), "Ollama's"],
  [{ custom_id: '1', params: anthropic() }, "Anthropic's"],
])('a sound request gets only a note of whose rules were applied: %#', async (request, note) => {
  expect(await diagnosticsOf(request)).toMatchObject([
    { rule: 'native-request', severity: 'info', message: expect.stringContaining(note) },
  ]);
});

describe('a fault is underlined in the request, and its fix edits the request', () => {
  test.each([
    [
      'call-without-result',
      anthropic({ messages: [question, toolUse('«a»'), question] }),
      anthropic({
        messages: [question, toolUse(), user({ ...toolResult(), content: NOT_RUN, is_error: true }), question],
      }),
    ],
    [
      'call-without-result',
      responses({ input: [question, functionCall('«a»')] }),
      responses({ input: [question, functionCall(), output('a', NOT_RUN)] }),
    ],
    [
      'call-without-result',
      gemini({ contents: [asked, geminiCall('«weather»')] }),
      gemini({ contents: [asked, geminiCall(), geminiResult({ error: NOT_RUN })] }),
    ],
    [
      'call-without-result',
      bedrock({ toolConfig, messages: [user({ text: 'a' }), bedrockCall('«a»'), user({ text: 'b' })] }),
      bedrock({
        toolConfig,
        messages: [
          user({ text: 'a' }),
          bedrockCall('a'),
          user({ toolResult: { toolUseId: 'a', content: [{ text: NOT_RUN }] } }, { text: 'b' }),
        ],
      }),
    ],
    [
      'result-without-call',
      anthropic({ messages: [question, toolUse(), user(toolResult('«b»'))] }),
      anthropic({ messages: [question, toolUse(), user(toolResult())] }),
    ],
    [
      'invalid-tool-name',
      anthropic({ tools: [{ name: '«a b»', input_schema: schema }], tool_choice: { type: 'tool', name: 'a b' } }),
      anthropic({ tools: [{ name: 'a_b', input_schema: schema }], tool_choice: { type: 'tool', name: 'a_b' } }),
    ],
    [
      'type-name',
      bedrock({ toolConfig: { tools: [{ toolSpec: { ...named, inputSchema: { json: { type: '«dict»' } } } }] } }),
      bedrock({ toolConfig: { tools: [{ toolSpec: { ...named, inputSchema: { json: { type: 'object' } } } }] } }),
    ],
    [
      'enum-mismatch',
      declaring({ parameters: { properties: { a: { enum: ['«»', 'a'] } } } }),
      declaring({ parameters: { properties: { a: { enum: ['a'] } } } }),
    ],
    [
      'setting-out-of-range',
      responses({ reasoning: { effort: '«none»' } }),
      responses({ reasoning: { effort: 'minimal' } }),
    ],
    [
      'setting-out-of-range',
      '{"contents": [{"parts": [{"text": "a"}]}], "generation_config": {"top_p": «3»}}',
      '{"contents": [{"parts": [{"text": "a"}]}], "generation_config": {"top_p": 1}}',
    ],
    [
      'missing-reasoning',
      gemini({ contents: [asked, geminiCall('«weather»'), geminiResult({})] }),
      gemini({
        contents: [
          asked,
          geminiCall('weather', { thoughtSignature: 'skip_thought_signature_validator' }),
          geminiResult({}),
        ],
      }),
    ],
    [
      'conflicting-settings',
      anthropic({ thinking: { type: 'enabled', budget_tokens: 1024 }, tool_choice: { type: '«any»' } }),
      anthropic({ tool_choice: { type: 'any' } }),
    ],
    ['unsupported-setting', responses({ '«temperature»': 0 }), responses()],
    ['invalid-request', responses({ '«max_tokens»': 99 }), responses({ max_output_tokens: 99 })],
    ['invalid-request', responses({ '«reasoning_effort»': 'low' }), responses({ reasoning: { effort: 'low' } })],
    [
      'invalid-request',
      responses({ input: [user({ type: '«text»', text: 'a' })] }),
      responses({ input: [user({ type: 'input_text', text: 'a' })] }),
    ],
    ['invalid-request', anthropic({ tool_choice: '«required»' }), anthropic({ tool_choice: { type: 'any' } })],
    [
      'invalid-request',
      gemini({ contents: [{ ...asked, role: '«assistant»' }] }),
      gemini({ contents: [{ ...asked, role: 'model' }] }),
    ],
    [
      'invalid-request',
      gemini({ contents: [geminiResult('«Rain»')] }),
      gemini({ contents: [geminiResult({ output: 'Rain' })] }),
    ],
    ['invalid-request', declaring({ parameters: { '«$schema»': 'x', ...schema } }), declaring({ parameters: schema })],
    ['invalid-request', withDocument('«notes.md»'), withDocument('notes-md')],
    ['invalid-request', ollama({ messages: [ollamaCall('«{}»')] }), ollama({ messages: [ollamaCall({})] })],
    ['invalid-request', ollama({ '«max_tokens»': 9 }), ollama({ options: { num_predict: 9 } })],
    ['invalid-request', { request: responses({ '«seed»': 1 }) }, { request: responses() }],
  ])('%s, case %#', (id, before, after) => checkFix(id, before, after));
});

test.each([
  [anthropic({ max_tokens: undefined }), 'error invalid-request'],
  [anthropic({ max_tokens: 100_000 }), 'error invalid-request'],
  [
    anthropic({ messages: [user({ ...textDocument, citations: { enabled: true } }, textDocument)] }),
    'error invalid-request',
  ],
  [gemini({ cachedContent: 'cachedContents/a', systemInstruction: asked }), 'error invalid-request'],
  [responses({ tools: [{ type: 'code_interpreter' }] }), 'error invalid-request'],
  [anthropic({ messages: [question, toolUse(), user({ type: 'text', text: 'a' }, toolResult())] }), 'error role-order'],
  [responses({ input: [question, { type: 'reasoning', id: 'rs_1', summary: [] }] }), 'error invalid-request'],
  [responses({ tools: [{ type: 'function', function: { ...named, parameters: schema } }] }), 'error invalid-request'],
  [responses({ text: { format: { type: 'json_object' } } }), 'error conflicting-settings'],
  [
    bedrock({
      messages: [user({ text: 'a' }), bedrockCall('a'), user({ toolResult: { toolUseId: 'a', content: [] } })],
    }),
    'error invalid-request',
  ],
  [ollama({ messages: [question, ollamaCall({}), question] }), 'warning call-without-result'],
])('has one finding beside the note: %#', async (request, finding) => {
  expect((await found(request)).filter((one) => one !== 'info native-request')).toEqual([finding]);
});

const marked = { type: 'text', text: 'a', cache_control: { type: 'ephemeral' } };

test.each([
  ['too-many-cache-marks', anthropic({ messages: [user(marked, marked, marked, marked, marked)] })],
  ['root-combinator', anthropic({ tools: [{ ...named, input_schema: { anyOf: [schema] } }] })],
  [
    'refused-media',
    anthropic({
      messages: [user({ type: 'image', source: { type: 'base64', media_type: 'image/png', data: '/9j/AAAA' } })],
    }),
  ],
  ['strict-open-object', responses({ text: { format: { type: 'json_schema', name: 'a', strict: true, schema } } })],
  ['setting-out-of-range', responses({ model: 'gpt-4o', temperature: 3 })],
  ['missing-reasoning', gemini({ model: 'gemini-3-pro', contents: [asked, geminiCall(), geminiResult({})] })],
  [
    'refused-media',
    bedrock({
      messages: [
        user({ text: 'a' }, { document: { name: 'a', format: 'pdf', source: { s3Location: { uri: 's3://a/b' } } } }),
      ],
    }),
  ],
])('%s is also found in the chat that is converted from the request', async (rule, request) => {
  const converted = await importText(JSON.stringify(request));
  for (const value of [request, printJson(converted.value.root)])
    expect((await diagnosticsOf(value)).map((one) => one.rule)).toContain(rule);
});

describe('a pasted Chat Completions request', () => {
  const pasted = (keys) => ({ model: 'gpt-4o', messages: [question], ...keys });

  test("gets the rules of its model's vendor, and says so", async () => {
    expect(await found(pasted({ temperature: 3 }))).toEqual(['info implied-endpoint', 'error setting-out-of-range']);
    expect(await found({ custom_id: '1', body: pasted({ temperature: 3 }) })).toEqual([
      'info implied-endpoint',
      'error setting-out-of-range',
    ]);
    await checkFix('implied-endpoint', pasted({ model: '«gpt-4o»' }), pasted({ endpoint: 'openai' }));
  });

  test.each([{ endpoint: 'llamacpp' }, { defaultEndpoint: 'llamacpp' }])('yields to %j', async (options) => {
    expect(await found(pasted({ temperature: 3 }), options)).toEqual([]);
  });

  test.each(['mistral', 'mistral-small:24b', 'openai/gpt-4o', 'gpt-oss-20b'])('%s implies no vendor', (model) =>
    checkRule('implied-endpoint', pasted({ model })),
  );

  test.each([
    [{ parallel_tool_calls: false }, 'warning repaired-shape'],
    [{ stream_options: { include_usage: true } }, 'warning repaired-shape'],
    [{ stop: [...'abcde'] }, 'error setting-out-of-range'],
    [{ model: 'gpt-5.1', reasoning_effort: 'minimal' }, 'error setting-out-of-range'],
    [{ model: 'gpt-5', max_tokens: 9 }, 'warning unsupported-setting'],
    [{ response_format: { type: 'json_object' } }, 'error conflicting-settings'],
    [
      {
        response_format: {
          type: 'json_schema',
          json_schema: { name: 'a', strict: true, schema: { ...schema, required: ['city'] } },
        },
      },
      'error strict-open-object',
    ],
    [
      { tools: [{ type: 'function', function: { ...named, input_schema: { ...schema, oneOf: [{}] } } }] },
      'error root-combinator',
    ],
  ])('is told of %j', async (keys, finding) => {
    expect(await found(pasted(keys), { endpoint: 'openai' })).toEqual([finding]);
  });

  const calling = {
    role: 'assistant',
    tool_calls: [{ id: 'a'.repeat(50), type: 'function', function: { name: 'f', arguments: '{}' } }],
  };
  test.each([
    ['llamacpp', { n: 2, logprobs: true }],
    ['anthropic', { metadata: { user_id: 'a' } }],
    ['openrouter', { n: 2, messages: [question, calling] }],
  ])('is not faulted for what %s takes', async (endpoint, keys) => {
    expect(await found({ endpoint, messages: [question], ...keys })).toEqual([]);
  });
});

test('a request that cannot be checked is an error, so that it does not pass for a sound one', async () => {
  expect(await found({ model: 'llama3', prompt: 'Rain?' })).toEqual(['error foreign-file']);
});

test('whatever is put wherever in a request, no rule or fix throws, and each fix leaves sound JSON', () => {
  const seeds = [
    anthropic({
      system: [marked],
      messages: [question, toolUse(), user(toolResult(), marked)],
      tool_choice: { type: 'any' },
    }),
    responses({
      input: [question, functionCall(), output()],
      tools: [{ type: 'function', ...named, parameters: schema }],
    }),
    {
      ...declaring({ parameters: schema }),
      contents: [asked, geminiCall(), geminiResult({})],
      generationConfig: { topP: 1 },
    },
    bedrock({
      toolConfig,
      messages: [...withDocument('a').messages, bedrockCall('a'), user({ toolResult: { toolUseId: 'a' } })],
    }),
    ollama({ messages: [{ ...question, images: ['AAAA'] }, ollamaCall({}), { role: 'tool', content: 'Rain' }] }),
  ];
  const placesIn = (value) =>
    typeof value === 'object' && value
      ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
      : [];
  const change = fc.tuple(
    fc.nat(),
    fc.constantFrom(undefined, null, true, 7, '', 'a b', [], [null], ['a'], {}, { type: 'a' }),
  );
  const holds = async (seed, changes) => {
    const request = JSON.parse(JSON.stringify(seed));
    for (const [n, value] of changes) {
      const places = placesIn(request);
      const [owner, key] = places[n % places.length];
      owner[key] = structuredClone(value);
    }
    const text = JSON.stringify(request, null, 1);
    for (const fix of (await diagnosticsOf(text)).flatMap(({ fixes }) => fixes))
      JSON.parse(applyEdits(text, fix.edits()));
  };
  const changes = fc.array(change, { minLength: 1, maxLength: 3 });
  return fc.assert(fc.asyncProperty(fc.constantFrom(...seeds), changes, holds), { seed: 1, numRuns: 400 });
});

test('a record whose columns only resemble a request is still a chat', async () => {
  expect(await found({ messages: [question], options: { a: 'Yes' }, id: 1 }, { isRecord: true })).toEqual([]);
});
