// One small app on each official SDK. It asks a question, answers the model's call, and prints the streamed answer.
import dns from 'node:dns';
import { pathToFileURL } from 'node:url';

// An SDK that ignored its variable would otherwise call its vendor. An address such as 127.0.0.1 needs no lookup.
dns.lookup = (host) => {
  throw new Error(`The app tried to reach ${host}.`);
};

const [loader, sdk] = process.argv.slice(2);
const { default: load } = await import(pathToFileURL(loader));

const system = process.env.APP_PROMPT ?? 'You look up payments.';
const question = { role: 'user', content: 'Is T1 paid?' };
const opening = [{ role: 'system', content: system }, question];
const schema = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
const status = { name: 'status', description: 'The status of a payment.', parameters: schema };
const tools = [{ type: 'function', function: status }];
const apiKey = 'made-up-key-of-the-app';
const model = 'small';

async function textOf(stream, pieceOf) {
  let text = '';
  for await (const event of await stream) text += pieceOf(event) ?? '';
  return text;
}

const APPS = {
  async openai() {
    const { completions } = new (await load('openai')).OpenAI({ apiKey }).chat;
    const { message } = (await completions.create({ model, tools, messages: opening })).choices[0];
    const messages = [...opening, message, { role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'Paid' }];
    return textOf(completions.create({ model, tools, messages, stream: true }), (one) => one.choices[0]?.delta.content);
  },

  async anthropic() {
    const client = new (await load('@anthropic-ai/sdk')).Anthropic({ apiKey });
    const settings = { model, system, max_tokens: 60, tools: [{ name: 'status', input_schema: schema }] };
    const { content } = await client.messages.create({ ...settings, messages: [question] });
    const result = { type: 'tool_result', tool_use_id: content.at(-1).id, content: 'Paid' };
    const messages = [question, { role: 'assistant', content }, { role: 'user', content: [result] }];
    return client.messages.stream({ ...settings, messages }).finalText();
  },

  async google() {
    const { chats } = new (await import('@google/genai')).GoogleGenAI({ apiKey });
    const chat = chats.create({
      model,
      config: { systemInstruction: system, tools: [{ functionDeclarations: [status] }] },
    });
    const [{ name }] = (await chat.sendMessage({ message: question.content })).functionCalls;
    const message = { functionResponse: { name, response: { output: 'Paid' } } };
    return textOf(chat.sendMessageStream({ message }), (chunk) => chunk.text);
  },

  async mistral() {
    const { chat } = new (await load('@mistralai/mistralai')).Mistral({
      apiKey,
      serverURL: process.env.CHATFILE_BASE_URL,
    });
    const { message } = (await chat.complete({ model, tools, messages: opening })).choices[0];
    const messages = [...opening, message, { role: 'tool', toolCallId: message.toolCalls[0].id, content: 'Paid' }];
    return textOf(chat.stream({ model, tools, messages }), ({ data }) => data.choices[0]?.delta.content);
  },

  async cohere() {
    const { CohereClientV2 } = await load('cohere-ai');
    const client = new CohereClientV2({ token: apiKey, baseUrl: process.env.CHATFILE_BASE_URL });
    const { message } = await client.chat({ model, tools, messages: opening });
    const messages = [...opening, message, { role: 'tool', toolCallId: message.toolCalls[0].id, content: 'Paid' }];
    return textOf(client.chatStream({ model, tools, messages }), (event) => event.delta?.message?.content?.text);
  },

  async bedrock() {
    const { BedrockRuntime } = await import('@aws-sdk/client-bedrock-runtime');
    const { NodeHttpHandler } = await import('@smithy/node-http-handler');
    process.env.AWS_BEARER_TOKEN_BEDROCK = apiKey;
    // This SDK speaks HTTP/2 unless it is told otherwise.
    const client = new BedrockRuntime({ region: 'us-east-1', requestHandler: new NodeHttpHandler() });
    const toolConfig = { tools: [{ toolSpec: { name: 'status', inputSchema: { json: schema } } }] };
    const settings = { modelId: model, system: [{ text: system }], toolConfig };
    const asked = { role: 'user', content: [{ text: question.content }] };
    const { message } = (await client.converse({ ...settings, messages: [asked] })).output;
    const toolResult = { toolUseId: message.content[0].toolUse.toolUseId, content: [{ text: 'Paid' }] };
    const messages = [asked, message, { role: 'user', content: [{ toolResult }] }];
    const { stream } = await client.converseStream({ ...settings, messages });
    return textOf(stream, (event) => event.contentBlockDelta?.delta.text);
  },

  async ai() {
    const { jsonSchema, stepCountIs, streamText } = await import('ai');
    const { createOpenAI } = await import('@ai-sdk/openai');
    return streamText({
      model: createOpenAI({ apiKey }).chat(model),
      system,
      prompt: question.content,
      tools: { status: { inputSchema: jsonSchema(schema), execute: () => 'Paid' } },
      stopWhen: stepCountIs(2),
    }).text;
  },
};

console.log(JSON.stringify(await APPS[sdk]()));
