// All replies here are synthetic. Recorded ones are in the conformance suite.
import { describe, expect, it } from 'vitest';
import { assistant, call, calling, result, user } from '../support/chat';
import { converseEvents, converseReply, converseStream, eventStream, toolUseBlock } from '../support/cloud-replies';
import { answered, converted, curl, WEATHER } from './cloud-support';
import { HELLO, replaying, requestFor, send } from './support';

const CLAUDE = 'us.anthropic.claude-haiku-4-5-20251001-v1:0';
const NOVA = 'us.amazon.nova-2-lite-v1:0';
const sent = (file, model = CLAUDE) => requestFor('bedrock', { ...file, model });
const thought = (text, signature) => [{ reasoningContent: { text } }, { reasoningContent: { signature } }];

describe('signed reasoning', () => {
  const blocks = [
    thought('First', 'one'),
    [{ text: '好 ' }, { text: '😀' }],
    toolUseBlock('a', 'weather', '{"city":', '"Oslo"}'),
    [{ reasoningContent: { redactedContent: 'AAAA' } }],
    toolUseBlock('b', 'weather'),
  ];
  const kinds = ({ json }) => json.messages[1].content.flatMap(Object.keys);

  it('goes back in its place, and only to the model that made it', async () => {
    const file = await answered('bedrock', { ...WEATHER, model: CLAUDE }, converseStream(blocks, 'tool_use'));
    expect(file.messages[2].meta.usage).toEqual({ input_tokens: 7, output_tokens: 5 });
    expect(sent(file).json.messages[1].content).toEqual([
      { reasoningContent: { reasoningText: { text: 'First', signature: 'one' } } },
      { text: '好 😀' },
      { toolUse: { toolUseId: 'a', name: 'weather', input: { city: 'Oslo' } } },
      { reasoningContent: { redactedContent: 'AAAA' } },
      { toolUse: { toolUseId: 'b', name: 'weather', input: {} } },
    ]);
    expect(kinds(sent(file, NOVA))).toEqual(['text', 'toolUse', 'toolUse']);
  });

  it('is left out for Claude 5.1 once what came before it has changed', async () => {
    const model = 'global.anthropic.claude-opus-5-1';
    const file = await answered('bedrock', { ...WEATHER, model }, converseStream(blocks, 'tool_use'));
    expect(kinds(sent(file, model))).toContain('reasoningContent');
    file.messages[1].content = 'Edited';
    expect(kinds(sent(file, model))).not.toContain('reasoningContent');
  });
});

describe('a request', () => {
  const looped = { ...WEATHER, messages: [user('?'), calling(call('a', 'weather')), result('a', { error: 'Down' })] };

  it('has calls and results in words when no tool may be called', () => {
    const { json, notes } = sent({ ...looped, tool_choice: 'none' });
    expect(JSON.stringify(json)).not.toMatch(/toolConfig|toolUse|toolResult/);
    expect(json.messages[2].content[0].text).toContain('Down');
    expect(notes).toEqual([expect.stringContaining('sent as text')]);
  });

  it('marks an error only for the models that take a status', () => {
    const resultFor = (model) => sent(looped, model).json.messages[2].content[0].toolResult;
    expect(resultFor(NOVA)).toEqual({ toolUseId: 'a', content: [{ text: 'Down' }], status: 'error' });
    expect(resultFor('qwen.qwen3-32b-v1:0')).toEqual({ toolUseId: 'a', content: [{ text: '{"error": "Down"}' }] });
  });

  it.each([
    [CLAUDE, { additionalModelRequestFields: { thinking: { type: 'enabled', budget_tokens: 2048 } } }],
    [NOVA, { additionalModelRequestFields: { reasoningConfig: { type: 'enabled', maxReasoningEffort: 'low' } } }],
    ['openai.gpt-oss-120b-1:0', { additionalModelRequestFields: { reasoning_effort: 'low' } }],
    ['moonshot.kimi-k2-thinking', { outputConfig: { effort: 'low' } }],
  ])("asks %s to reason in its maker's words", (model, keys) => {
    expect(sent({ ...HELLO, reasoning_effort: 'low' }, model).json).toMatchObject(keys);
  });

  it('gives each document a name that is allowed and unique', () => {
    const documents = [
      { title: 'notes.md', text: 'a' },
      { title: 'notes.md', text: 'b' },
      { title: '笔记', text: 'c' },
    ];
    const blocks = sent({ ...HELLO, documents }).json.messages[0].content.slice(0, 3);
    expect(blocks.map(({ document }) => document.name)).toEqual(['notes md', 'notes md (2)', 'Document']);
  });

  it('says that it leaves out an image on the web', () => {
    const { notes } = sent({
      messages: [user([{ type: 'image_url', image_url: { url: 'https://example.com/a.png' } }])],
    });
    expect(notes).toEqual([expect.stringContaining('no web address')]);
  });
});

describe('citations', () => {
  const cited = (location) => ({ citation: { location, sourceContent: [{ text: 'Quoted' }], title: 'report' } });

  it("of Claude's name the chat's documents and results, and the pages of an attached file", async () => {
    const pdf = { type: 'file', file: { filename: 'report', file_data: 'data:application/pdf;base64,AAAA' } };
    const messages = [user([{ type: 'text', text: '?' }, pdf]), calling(call('a', 'weather')), result('a', ['x', 'y'])];
    const body = converseStream([
      [cited({ documentChar: { documentIndex: 1 } }), { text: 'One' }],
      [cited({ searchResultLocation: { searchResultIndex: 1 } }), { text: 'Two' }],
      [cited({ documentPage: { documentIndex: 2, start: 4 } }), { text: 'Three' }],
    ]);
    const chat = { ...WEATHER, messages, documents: ['a', 'b'], enable_citations: true };
    const { content, citations } = (await answered('bedrock', chat, body)).messages[3];
    expect(content).toBe('<co>One</co: 0:[1]><co>Two</co: 1:[1]>Three');
    expect(citations).toMatchObject([
      { text: 'Three', sources: [{ type: 'file', title: 'report', page: 4, text: 'Quoted' }] },
    ]);
  });

  it("of Nova's cover the claim before them, and its own search is no call of ours", async () => {
    const search = [
      { start: { toolUse: { toolUseId: 's', name: 'nova_grounding', type: 'server_tool_use' } } },
      { toolUse: { input: '{"q":1}' } },
    ];
    const web = { citation: { location: { web: { url: 'https://example.com/' } } } };
    const body = converseStream([search, [{ text: 'Hello. It rains' }], [web], [{ text: '.' }]]);
    const [, answer] = (await answered('bedrock', { ...HELLO, model: NOVA }, body)).messages;
    expect(answer.tool_calls).toBeUndefined();
    expect(answer.meta.hosted_calls).toEqual([{ name: 'nova_grounding', arguments: { q: 1 } }]);
    expect(answer.citations).toMatchObject([{ text: 'It rains', sources: [{ url: 'https://example.com/' }] }]);
  });
});

describe('a stream is a failure', () => {
  const events = converseEvents([[{ text: 'Sunny' }]]);
  const whole = eventStream(...events);
  it.each([
    ['if it stops early', eventStream(...events.slice(0, 2)), /broke off/],
    ['if a byte has changed', Buffer.from(whole.toString('latin1').replace('Sunny', 'Rainy'), 'latin1'), /damaged/],
    ['if a frame has no length', Buffer.alloc(40), /damaged/],
    [
      'on an exception',
      eventStream(...events.slice(0, 2), { modelStreamErrorException: { message: 'Oh' } }),
      /modelStreamErrorException: Oh/,
    ],
    ['on a malformed call', converseStream([], 'malformed_tool_use'), /bad call/],
    ['if it is a web page', '<title>Sign in</title>', /not a reply: Sign in/],
  ])('%s', async (_, body, message) => {
    expect((await send('bedrock', HELLO, replaying(body))).failure.message).toMatch(message);
  });
});

describe('importing', () => {
  it('gives back the request that was pasted', async () => {
    const cachePoint = { cachePoint: { type: 'default' } };
    const image = { image: { format: 'png', source: { s3Location: { uri: 's3://b/k' } } } };
    const reasoning = { reasoningContent: { reasoningText: { text: 'Hm', signature: 's' } } };
    const request = {
      system: [{ text: 'Be brief.' }, cachePoint],
      messages: [
        {
          role: 'user',
          content: [{ text: '?' }, { document: { format: 'pdf', name: 'a', source: { bytes: 'AAAA' } } }],
        },
        { role: 'assistant', content: [reasoning, { toolUse: { toolUseId: 'a', name: 'f', input: { zip_code: 1 } } }] },
        { role: 'user', content: [{ toolResult: { toolUseId: 'a', content: [{ text: 'Here' }, image] } }, cachePoint] },
      ],
      toolConfig: { tools: [{ toolSpec: { name: 'f', inputSchema: { json: { type: 'object' } } } }, cachePoint] },
      inferenceConfig: { maxTokens: 2000 },
      guardrailConfig: { guardrailIdentifier: 'g', guardrailVersion: '1' },
      additionalModelRequestFields: { thinking: { type: 'enabled', budget_tokens: 1024 } },
    };
    const url = `https://bedrock-runtime.eu-west-1.amazonaws.com/model/${encodeURIComponent(CLAUDE)}/converse`;
    const { file, notes } = await converted(curl(url, request));
    expect([file.endpoint, file.model, notes]).toEqual(['bedrock', CLAUDE, []]);
    expect(sent(file).json).toEqual(request);
  });

  it("reads the Ruby client's spelling", async () => {
    const toolUse = { tool_use: { tool_use_id: 'a', name: 'f', input: { zip_code: 1 } } };
    const toolResult = { tool_result: { tool_use_id: 'a', content: [{ json: { is_wet: true } }] } };
    const messages = [assistant([toolUse]), user([toolResult])];
    expect((await converted({ model_id: NOVA, messages, inference_config: { max_tokens: 9 } })).file).toEqual({
      endpoint: 'bedrock',
      model: NOVA,
      messages: [calling(call('a', 'f', { zip_code: 1 })), { ...result('a', { is_wet: true }), name: 'f' }],
      max_tokens: 9,
    });
  });

  it.each([
    ['its bytes', converseStream([[{ text: 'Sun' }, { text: 'ny.' }]])],
    ["a client's events", converseEvents([[{ text: 'Sun' }, { text: 'ny.' }]])],
    ['a whole reply', converseReply([{ text: 'Sunny.' }])],
  ])('reads a reply from %s', async (_, source) => {
    expect((await converted(source)).file.messages).toMatchObject([assistant('Sunny.')]);
  });
});
