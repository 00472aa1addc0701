import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { cliFetch } from '../src/cli/fetch';
import { createEndpoint } from '../src/endpoints/endpoint';
import { resolveTarget } from '../src/profiles/target';
import { chatOf, user } from '../test/support/chat';
import { converseStream, geminiEvent, geminiReply } from '../test/support/cloud-replies';
import { startModelServer } from '../test/support/model-server';
import { race, report } from './measure';

const chat = chatOf({ messages: [user('Go on.')] });
const prompt = [{ role: 'user', content: [{ type: 'text', text: 'Go on.' }] }];
const WORDS = 'We know 😀 that the tallest penguins live in Antarctica, 企鹅 and all. '.split(/(?<= )/);

let body;
const server = await startModelServer(() => ({ body }));
const peer = { baseURL: server.origin, apiKey: 'made-up', region: 'us-east-1' };

const geminiStream = (texts) =>
  [...texts.map((text) => geminiEvent([{ text }])), geminiReply()]
    .map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`)
    .join('');

async function ours(endpoint) {
  const target = resolveTarget(chat, { endpoint, baseUrl: server.origin }).value;
  let last;
  for await (last of createEndpoint(target, { fetch: cliFetch }).send(chat, new AbortController().signal));
  return last.reply.content;
}

/** The provider alone, without the work that `streamText` adds. */
async function theirs(model) {
  let text = '';
  for await (const part of (await model.doStream({ prompt })).stream)
    if (part.type === 'text-delta') text += part.delta;
  return text;
}

for (const [endpoint, model, write] of [
  ['gemini-native', createGoogleGenerativeAI(peer)('scripted'), geminiStream],
  ['bedrock', createAmazonBedrock(peer)('scripted'), (texts) => converseStream([texts.map((text) => ({ text }))])],
]) {
  const wordsFor = (count) => Array.from({ length: Math.round(count) }, (_, i) => WORDS[i % WORDS.length]);
  const perWord = (bytesOf) => Buffer.byteLength(bytesOf(wordsFor(1000))) / 1000;
  for (const [what, texts, rounds] of [
    ['100 KB on the wire', wordsFor(1e5 / perWord(write)), 21],
    ['a 100 KB answer', wordsFor(1e5 / perWord((words) => words.join(''))), 3],
  ]) {
    body = Buffer.from(write(texts));
    const contenders = [() => ours(endpoint), () => theirs(model)];
    for (const read of contenders) if ((await read()) !== texts.join('')) throw new Error('The answer was misread.');
    const [mine, other] = await race(contenders, rounds);
    report(`${endpoint}, ${what}: the AI SDK's time over ours (${mine.toFixed(1)} ms)`, other / mine, 'x', {
      atLeast: 2,
    });
  }
}
await server.close();
