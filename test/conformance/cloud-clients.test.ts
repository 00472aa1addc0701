// The vendors' own clients, sent to a loopback server, say what a request should be and what a synthetic reply means.
import { AnthropicVertex } from '@anthropic-ai/vertex-sdk';
import { BedrockRuntimeClient, ConverseStreamCommand } from '@aws-sdk/client-bedrock-runtime';
import { GoogleGenAI } from '@google/genai';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WEATHER } from '../endpoints/cloud-support';
import { send, serve, stream } from '../endpoints/support';
import { call, calling, result } from '../support/chat';
import { awsSignatureOf } from '../support/aws-signature';
import { converseStream, geminiEvent, geminiReply, toolUseBlock } from '../support/cloud-replies';
import { writeReply } from '../support/synthetic-replies';

const { name, description, parameters } = WEATHER.tools[0].function;
const OSLO = { city: 'Oslo' };
const CHAT = {
  ...WEATHER,
  messages: [...WEATHER.messages, calling(call('a', name, OSLO)), result('a', { sky: 'clear' })],
  tool_choice: 'auto',
  max_tokens: 99,
  stop: 'END',
};
/** It stands for a login, so that no client looks for one. */
const authClient = { getRequestHeaders: async () => new Headers({ authorization: 'Bearer token' }) };

async function all(events) {
  const list = [];
  for await (const event of events) list.push(event);
  return list;
}

it.each([
  ['gemini-native', '/v1beta', 'x-goog-api-key', { apiKey: 'token' }],
  [
    'vertex',
    '/v1beta1/projects/p/locations/global/publishers/google',
    'authorization',
    { vertexai: true, project: 'p', location: 'global', googleAuthOptions: { authClient } },
  ],
])("%s agrees with Google's client", async (endpoint, path, keyHeader, options) => {
  const parts = [{ text: 'ny.' }, { functionCall: { name, args: OSLO } }];
  const body = stream(geminiEvent([{ text: 'Hm', thought: true }, { text: 'Sun' }]), geminiReply(...parts));
  const server = await serve(() => ({ body }));
  const model = 'gemini-2.5-flash';
  const client = new GoogleGenAI({ ...options, httpOptions: { baseUrl: server.origin } });
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => vi.restoreAllMocks());
  const chunks = await all(
    await client.models.generateContentStream({
      model,
      contents: [
        { role: 'user', parts: [{ text: 'Weather in Oslo?' }] },
        { role: 'model', parts: [{ functionCall: { id: 'a', name, args: OSLO } }] },
        { role: 'user', parts: [{ functionResponse: { id: 'a', name, response: { sky: 'clear' } } }] },
      ],
      config: {
        systemInstruction: { parts: [{ text: 'Be brief.' }] },
        tools: [{ functionDeclarations: [{ name, description, parametersJsonSchema: parameters }] }],
        toolConfig: { functionCallingConfig: { mode: 'AUTO' } },
        maxOutputTokens: 99,
        stopSequences: ['END'],
        thinkingConfig: { includeThoughts: true, thinkingBudget: 1024 },
      },
    }),
  );
  const file = { ...CHAT, model, reasoning_effort: 'low' };
  const { reply } = await send(endpoint, file, { baseUrl: server.origin + path, key: 'token' });

  const [theirs, ours] = server.requests.map(({ url, body, headers }) => ({ url, body, key: headers[keyHeader] }));
  expect(ours).toEqual(theirs);
  expect(reply.content).toBe(chunks.map((chunk) => chunk.text).join(''));
  expect(reply.calls.map((one) => ({ name: one.name, args: JSON.parse(one.arguments) }))).toEqual(
    chunks[1].functionCalls,
  );
});

it("Claude on Vertex agrees with Anthropic's client", async () => {
  const body = writeReply('/messages', { text: 'Sunny.' }, { stream: true }, 0).join('');
  const server = await serve(() => ({ body }));
  const model = 'claude-haiku-4-5@20251001';
  const client = new AnthropicVertex({ baseURL: `${server.origin}/v1`, projectId: 'p', region: 'global', authClient });
  const messages = [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }];
  const text = await client.messages.stream({ model, messages, max_tokens: 99 }).finalText();
  const baseUrl = `${server.origin}/v1/projects/p/locations/global/publishers/anthropic`;
  const { reply } = await send('vertex', { model, messages, max_tokens: 99 }, { baseUrl, key: 'token' });

  const [theirs, ours] = server.requests.map(({ url, body, headers }) => ({ url, body, key: headers.authorization }));
  // The client repeats its header for Anthropic's own API there. Google documents this value.
  expect(ours).toEqual({ ...theirs, body: { ...theirs.body, anthropic_version: 'vertex-2023-10-16' } });
  expect(reply.content).toBe(text);
});

it("Bedrock agrees with Amazon's client, whose signature also proves the tests' own check", async () => {
  const body = converseStream(
    [[{ text: 'Sun' }, { text: 'ny.' }], toolUseBlock('b', name, '{"city"', ':"Oslo"}')],
    'tool_use',
  );
  const server = await serve(() => ({ body }));
  const model = 'arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-haiku-4-5-20251001-v1:0';
  const client = new BedrockRuntimeClient({
    endpoint: server.origin,
    region: 'eu-west-1',
    defaultsMode: 'standard',
    credentials: { accessKeyId: 'ID', secretAccessKey: 'secret' },
    authSchemePreference: ['sigv4'],
    requestHandler: new NodeHttpHandler(),
  });
  const command = new ConverseStreamCommand({
    modelId: model,
    system: [{ text: 'Be brief.' }],
    messages: [
      { role: 'user', content: [{ text: 'Weather in Oslo?' }] },
      { role: 'assistant', content: [{ toolUse: { toolUseId: 'a', name, input: OSLO } }] },
      { role: 'user', content: [{ toolResult: { toolUseId: 'a', content: [{ json: { sky: 'clear' } }] } }] },
    ],
    toolConfig: {
      tools: [{ toolSpec: { name, description, inputSchema: { json: parameters } } }],
      toolChoice: { auto: {} },
    },
    inferenceConfig: { maxTokens: 99, stopSequences: ['END'] },
  });
  const deltas = (await all((await client.send(command)).stream)).flatMap(
    (event) => event.contentBlockDelta?.delta ?? [],
  );
  const { reply } = await send('bedrock', { ...CHAT, model }, { baseUrl: server.origin });

  const [theirs, ours] = server.requests;
  expect([ours.url, ours.body]).toEqual([theirs.url, theirs.body]);
  expect(reply.content).toBe(deltas.map((delta) => delta.text).join(''));
  expect(reply.calls[0].arguments).toBe(deltas.map((delta) => delta.toolUse?.input).join(''));
  expect(theirs.headers.authorization).toContain(awsSignatureOf(theirs, 'secret'));
});
