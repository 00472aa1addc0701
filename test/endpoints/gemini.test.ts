// All replies here are synthetic. Recorded ones are in the conformance suite.
import { describe, expect, it } from 'vitest';
import { assistant, call, calling, result, user } from '../support/chat';
import { geminiEvent, geminiReply } from '../support/cloud-replies';
import { answered, converted, curl, WEATHER } from './cloud-support';
import { HELLO, replaying, requestFor, send, stream } from './support';

const MODEL = 'gemini-3-flash-preview';
const sent = (file, model = MODEL) => requestFor('gemini-native', { model, ...file });
const outcome = (...events) => send('gemini-native', HELLO, replaying(stream(...events)));
const OSLO = { functionCall: { name: 'weather', args: { city: 'Oslo' } } };
const PNG = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };

describe('signatures', () => {
  const parts = [
    { text: 'Looking. ' },
    { executableCode: { language: 'PYTHON', code: '1' }, thoughtSignature: 'code' },
    { text: '好 😀', thoughtSignature: 'text' },
    { ...OSLO, thoughtSignature: 'call' },
    { functionCall: { id: 'own', name: 'weather', args: {} } },
    { text: '', thoughtSignature: 'last' },
  ];
  const body = stream(
    geminiEvent([{ text: 'Hm.', thought: true }]),
    ...parts.map((one) => geminiEvent([one])),
    geminiReply(),
  );

  it('go back on the parts that carried them', async () => {
    const file = await answered('gemini-native', { ...WEATHER, model: MODEL }, body);
    expect(file.messages[2]).toMatchObject({ reasoning_content: 'Hm.', content: 'Looking. 好 😀' });
    expect(sent(file).json.contents[1]).toEqual({ role: 'model', parts });
  });

  it('go to no other model, whose first call gets the stand-in', async () => {
    const file = await answered('gemini-native', { ...WEATHER, model: MODEL }, body);
    const signatures = (model) => sent({ ...file, model }).json.contents[1].parts.map((part) => part.thoughtSignature);
    expect(signatures('gemini-3.1-pro')).toEqual([undefined, 'skip_thought_signature_validator', undefined]);
    expect(signatures('gemini-2.5-flash')).toEqual([undefined, undefined, undefined]);
  });

  it('stay on their call when the user adds text before it', async () => {
    const signed = { ...OSLO, thoughtSignature: 'call' };
    const file = await answered('gemini-native', { ...WEATHER, model: MODEL }, stream(geminiReply(signed)));
    file.messages[2].content = 'Added.';
    expect(sent(file).json.contents[1].parts).toEqual([{ text: 'Added.' }, signed]);
  });
});

describe('a request', () => {
  const responses = (...messages) =>
    sent({ messages: [user('?'), ...messages] }).json.contents[2].parts.map((part) => part.functionResponse);

  it.each([
    [{ a: 1 }, { a: 1 }],
    ['text', { output: 'text' }],
    [[1, 2], { output: [1, 2] }],
    [null, { output: null }],
    [{ $ref: 'x' }, { output: '{"$ref": "x"}' }],
  ])('has the result %j as an object', (value, response) => {
    expect(responses(calling(call('a', 'f')), result('a', value))).toEqual([{ id: 'a', name: 'f', response }]);
  });

  it("has one function's results in the order of its calls", () => {
    const calls = calling(call('call00000', 'f'), call('call00001', 'f'));
    expect(responses(calls, result('call00001', 2), result('call00000', 1))).toEqual([
      { name: 'f', response: { output: 1 } },
      { name: 'f', response: { output: 2 } },
    ]);
  });

  it('has an image inside its result from Gemini 3 on, and after it before that', () => {
    const file = { messages: [user('?'), calling(call('a', 'f')), result('a', [{ type: 'text', text: 'Here' }, PNG])] };
    const image = { inlineData: { mimeType: 'image/png', data: 'AAAA' } };
    expect(sent(file).json.contents[2].parts[0].functionResponse).toMatchObject({
      response: { output: 'Here' },
      parts: [image],
    });
    expect(sent(file, 'gemini-2.5-flash').json.contents[3].parts.at(-1)).toEqual(image);
  });

  it.each([
    [MODEL, 'low', { includeThoughts: true, thinkingLevel: 'LOW' }, 0],
    [MODEL, 'none', { thinkingLevel: 'MINIMAL' }, 1],
    ['gemini-3.1-pro', 'xhigh', { includeThoughts: true, thinkingLevel: 'HIGH' }, 1],
    ['gemini-2.5-flash', 'none', { thinkingBudget: 0 }, 0],
    ['gemini-2.5-pro', 'none', { thinkingBudget: 1024 }, 1],
  ])('gives %s the effort %s as it can take it', (model, effort, thinkingConfig, notes) => {
    const request = sent({ ...HELLO, reasoning_effort: effort }, model);
    expect([request.json.generationConfig, request.notes.length]).toEqual([{ thinkingConfig }, notes]);
  });

  it("adds extra_body's settings to the file's", () => {
    const file = { ...HELLO, temperature: 0, extra_body: { generationConfig: { candidateCount: 1 } } };
    expect(sent(file).json.generationConfig).toEqual({ temperature: 0, candidateCount: 1 });
  });

  it("keeps a model's name from changing the route", () => {
    const url = new URL(sent(HELLO, '../../files?x=#').url);
    expect([url.pathname.split('/').length, url.search]).toEqual([4, '?alt=sse']);
  });
});

describe('a reply', () => {
  it('keeps the exact numbers of its arguments', async () => {
    const body = JSON.stringify(geminiReply({ functionCall: { name: 'f', args: { id: 0 } } })).replace(
      '"id":0',
      '"id":12345678901234567890',
    );
    expect((await send('gemini-native', HELLO, replaying(body))).reply.calls[0].arguments).toContain(
      '12345678901234567890',
    );
  });

  it("puts Vertex's partial arguments together", async () => {
    const more = (...partialArgs) => geminiEvent([{ functionCall: { partialArgs, willContinue: true } }]);
    const { reply } = await outcome(
      geminiEvent([{ functionCall: { name: 'route', willContinue: true } }]),
      more({ jsonPath: '$.stops[0].city', stringValue: 'Os' }),
      more({ jsonPath: '$.stops[0].city', stringValue: 'lo' }, { jsonPath: "$['by car']", boolValue: false }),
      geminiReply({ functionCall: {} }),
    );
    expect(reply.calls.map((one) => JSON.parse(one.arguments))).toEqual([
      { stops: [{ city: 'Oslo' }], 'by car': false },
    ]);
  });

  it('cites the web at the words that its byte offsets mean', async () => {
    const [before, claim] = ['下雨了下雨了下雨了。Rain. ', 'Rain.'];
    const startIndex = Buffer.byteLength(before);
    const groundingMetadata = {
      groundingChunks: [{ web: { uri: 'https://example.com/a', title: 'A' } }],
      groundingSupports: [
        { segment: { startIndex, endIndex: startIndex + 5, text: claim }, groundingChunkIndices: [0] },
      ],
    };
    const text = `${before}${claim} And more. Rain.`;
    const last = geminiEvent([], { finishReason: 'STOP', groundingMetadata });
    const file = await answered('gemini-native', HELLO, stream(geminiEvent([{ text }]), last));
    expect(file.messages[1].citations).toEqual([
      {
        start: before.length,
        end: before.length + 5,
        text: claim,
        sources: [{ type: 'web', title: 'A', url: 'https://example.com/a' }],
      },
    ]);
  });

  it.each([
    [geminiEvent([{ text: 'a' }], { finishReason: 'MAX_TOKENS' }), 'length'],
    [geminiEvent([], { finishReason: 'SAFETY' }), 'content_filter'],
    [{ promptFeedback: { blockReason: 'OTHER' } }, 'content_filter'],
  ])('says why it ended: %j', async (event, finish) => expect((await outcome(event)).reply.finish).toBe(finish));

  it.each([
    [geminiEvent([], { finishReason: 'MALFORMED_FUNCTION_CALL' }), /MALFORMED_FUNCTION_CALL.*bad call/],
    [geminiEvent([{ text: 'Half' }], { finishReason: 'OTHER' }), /OTHER/],
    [geminiEvent([{ text: 'Half' }]), /broke off/],
  ])('is a failure if it is no answer: %j', async (event, message) => {
    expect((await outcome(event)).failure.message).toMatch(message);
  });
});

describe('importing', () => {
  it("reads the Python client's spelling, and leaves the user's own keys alone", async () => {
    const parameters = { type: 'OBJECT', properties: { zip_code: { type: 'ARRAY', min_items: '1', nullable: true } } };
    const { file, notes } = await converted({
      model: 'models/gemini-2.5-flash',
      contents: [
        {
          role: 'user',
          parts: [{ text: 'Hi', inline_data: null }, { inline_data: { mime_type: 'image/png', data: 'AAAA' } }],
        },
        { role: 'model', parts: [{ function_call: { name: 'f', args: { zip_code: null } } }] },
        { role: 'user', parts: [{ function_response: { name: 'f', response: { is_wet: true } } }] },
        { role: 'model', parts: [{ text: 'Wet.' }] },
      ],
      config: {
        system_instruction: 'Be brief.',
        max_output_tokens: 9,
        tools: [{ function_declarations: [{ name: 'f', parameters }] }],
      },
    });
    const schema = { type: 'object', properties: { zip_code: { type: ['array', 'null'], minItems: 1 } } };
    expect(notes).toEqual([]);
    expect(file).toEqual({
      endpoint: 'gemini-native',
      model: 'gemini-2.5-flash',
      messages: [
        { role: 'system', content: 'Be brief.' },
        user([{ type: 'text', text: 'Hi' }, PNG]),
        calling(call('call00000', 'f', { zip_code: null })),
        { ...result('call00000', { is_wet: true }), name: 'f' },
        assistant('Wet.'),
      ],
      tools: [{ type: 'function', function: { name: 'f', parameters: schema } }],
      max_tokens: 9,
    });
  });

  it('gives back the request that was pasted, whichever model is then named', async () => {
    const request = {
      contents: [
        { role: 'user', parts: [{ fileData: { mimeType: 'video/mp4', fileUri: 'gs://b/clip' } }] },
        { role: 'model', parts: [{ ...OSLO, thoughtSignature: 'signed' }] },
        { role: 'user', parts: [{ functionResponse: { name: 'weather', response: { output: 'sunny' } } }] },
      ],
      tools: [{ googleSearch: {} }],
      safetySettings: [{ category: 'HARM_CATEGORY_HARASSMENT', threshold: 'OFF' }],
      generationConfig: { topK: 3, thinkingConfig: { thinkingBudget: 0 } },
    };
    expect(sent((await converted(request)).file).json).toEqual(request);
  });

  it.each([
    ['https://generativelanguage.googleapis.com/v1beta', 'gemini-native'],
    ['https://europe-west4-aiplatform.googleapis.com/v1/projects/p/locations/europe-west4/publishers/google', 'vertex'],
  ])('takes the endpoint and the model from a command for %s', async (base, endpoint) => {
    const { file } = await converted(
      curl(`${base}/models/${MODEL}:generateContent`, { contents: [{ parts: [{ text: 'Hello' }] }] }),
    );
    expect(file).toEqual({ endpoint, model: MODEL, ...HELLO });
  });

  it('reads a command for Claude on Vertex', async () => {
    const url =
      'https://aiplatform.googleapis.com/v1/projects/p/locations/global/publishers/anthropic/models/claude-haiku-4-5@1:rawPredict';
    const { file } = await converted(curl(url, { anthropic_version: 'vertex-2023-10-16', ...HELLO }));
    expect(file).toEqual({ endpoint: 'vertex', model: 'claude-haiku-4-5@1', ...HELLO });
  });

  const events = [geminiEvent([{ text: 'Sun' }]), geminiReply({ text: 'ny.' })];
  it.each([
    ['events', stream(...events)],
    ['one list', events],
    ['lines', events.map((event) => JSON.stringify(event)).join('\n')],
    [
      'snake_case',
      { candidates: [{ content: { parts: [{ text: 'Sunny.', function_call: null }] }, finish_reason: 'STOP' }] },
    ],
  ])('reads a reply that was saved as %s', async (_, source) => {
    expect((await converted(source)).file.messages).toMatchObject([assistant('Sunny.')]);
  });
});
