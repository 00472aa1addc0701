// Reading a 100 KB stream, beside the AI SDK's provider for the same API. To cover a protocol, add a line to the table.
import { createDeepSeek } from '@ai-sdk/deepseek';
import { createOpenAI } from '@ai-sdk/openai';
import { createOllama } from 'ollama-ai-provider-v2';
import { cliFetch } from '../src/cli/fetch';
import { createEndpoint } from '../src/endpoints/endpoint';
import { resolveTarget } from '../src/profiles/target';
import { chatOf, user } from '../test/support/chat';
import { startModelServer } from '../test/support/model-server';
import { writeReply } from '../test/support/synthetic-replies';
import { race, report } from './measure';

const model = 'scripted';

/** Our endpoint, the route whose synthetic reply it reads, and the peer's model at a base URL. */
const PROTOCOLS = [
  ['openai-responses', '/responses', (baseURL) => createOpenAI({ baseURL, apiKey: 'none' }).responses(model)],
  ['deepseek', '/chat/completions', (baseURL) => createDeepSeek({ baseURL, apiKey: 'none' })(model)],
  ['ollama', '/api/chat', (baseURL) => createOllama({ baseURL })(model)],
];

const SENTENCE = 'We know 😀 that the tallest penguins live in Antarctica, 企鹅 and all. '.padEnd(100, 'So it is. ');
const chat = chatOf({ model, messages: [user('Go on.')] });

let body;
const { baseUrl, close } = await startModelServer(() => ({ body }));

async function ours(endpoint) {
  const target = resolveTarget(chat, { endpoint, baseUrl }).value;
  let last;
  for await (last of createEndpoint(target, { fetch: cliFetch }).send(chat, new AbortController().signal));
  return last.reply?.content ?? last.failure.message;
}

/** The provider alone, which is faster than `streamText` over it. */
async function theirs(peer) {
  const { stream } = await peer.doStream({ prompt: [{ role: 'user', content: [{ type: 'text', text: 'Go on.' }] }] });
  let text = '';
  for await (const part of stream) if (part.type === 'text-delta') text += part.delta;
  return text;
}

for (const [endpoint, route, peerAt] of PROTOCOLS) {
  const streamOf = (text) =>
    Buffer.concat(writeReply(route, { text }, { stream: true }, 0).map((event) => Buffer.from(event)));
  const answer = SENTENCE.repeat(1000);
  const short = SENTENCE.repeat(Math.ceil((1000 * 1e5) / streamOf(answer).length));
  for (const [what, text, rounds] of [
    ['100 KB on the wire', short, 31],
    ['A 100 KB answer', answer, 3],
  ]) {
    body = streamOf(text);
    const checked = (read) => async () => {
      if ((await read()) !== text) throw new Error(`The stream for ${endpoint} was not read whole.`);
    };
    const [mine, peers] = await race([checked(() => ours(endpoint)), checked(() => theirs(peerAt(baseUrl)))], rounds);
    report(`${what}, ${endpoint}: the AI SDK's time over ours (${mine.toFixed(1)} ms)`, peers / mine, 'x', {
      atLeast: 2,
    });
  }
}
await close();
