import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { streamText } from 'ai';
import { cliFetch } from '../src/cli/fetch';
import { createEndpoint } from '../src/endpoints/endpoint';
import { buildRequest } from '../src/endpoints/request';
import { resolveTarget } from '../src/profiles/target';
import { call, calling, chatOf, result, tool, user } from '../test/support/chat';
import { startModelServer } from '../test/support/model-server';
import { writeReply } from '../test/support/synthetic-replies';
import { race, report } from './measure';

const CLAIM = 'the tallest penguins live in Antarctica';
const SENTENCE = `We know 😀 that ${CLAIM}, 企鹅 and all. `.padEnd(100, 'So it is. ');
const chat = chatOf({ messages: [user('Go on.')], documents: ['Penguins.'], enable_citations: true });

let body;
const server = await startModelServer(() => ({ body }));

/** An answer of about this many characters, in fragments of a token's size, with a citation in each hundred. */
function answer(route, size, id) {
  const count = size / SENTENCE.length;
  const citations = id === undefined ? [] : Array(count).fill({ text: CLAIM, id });
  return Buffer.from(writeReply(route, { text: SENTENCE.repeat(count), citations }, { stream: true }, 0).join(''));
}

async function ours(endpoint, bytes) {
  body = bytes;
  const target = resolveTarget(chat, { endpoint, baseUrl: server.baseUrl }).value;
  for await (const event of createEndpoint(target, { fetch: cliFetch }).send(chat, new AbortController().signal)) {
    if (event.type === 'failure') throw new Error(event.failure.message);
  }
}

async function aiSdk(bytes) {
  body = bytes;
  const model = createOpenAICompatible({ name: 'peer', baseURL: server.baseUrl })('scripted');
  if (!(await streamText({ model, prompt: 'Go on.' }).text)) throw new Error('The AI SDK read nothing.');
}

for (const [endpoint, route, id] of [
  ['openai', '/chat/completions'],
  ['mistral', '/chat/completions', 0],
  ['cohere', '/chat', 'doc:0'],
  ['anthropic', '/messages', 0],
]) {
  const [small, large] = await race(
    [1e5, 1e6].map((size) => answer(route, size, id)).map((bytes) => () => ours(endpoint, bytes)),
    3,
  );
  report(`Stream a 100 KB answer, ${endpoint}`, small, 'ms');
  report(`A 1 MB answer against that, ${endpoint}`, large / small, 'x', { atMost: 13 });
}

for (const [what, size, rounds] of [
  ['A short request', 100, 101],
  ['A 100 KB answer', 1e5, 3],
]) {
  const bytes = answer('/chat/completions', size);
  const [mine, theirs] = await race([() => ours('openai', bytes), () => aiSdk(bytes)], rounds);
  report(`${what}, the AI SDK's time over ours (${mine.toFixed(1)} ms)`, theirs / mine, 'x', { atLeast: 2 });
}
await server.close();

for (const endpoint of ['openai', 'mistral', 'cohere', 'anthropic']) {
  const turn = (i) => [
    user(`Question ${i}`),
    calling(call(`id-${i}`, 'find', { i })),
    result(`id-${i}`, [{ i }, { SENTENCE }]),
    { role: 'assistant', content: `<co>It is ${i}</co: ${i + 1}:[0]>.` },
  ];
  const builder = (turns) => {
    const long = chatOf({
      messages: Array.from({ length: turns }, (_, i) => turn(i)).flat(),
      documents: Array(turns).fill(SENTENCE),
      tools: [tool('find')],
      enable_citations: true,
    });
    // A fresh object for each round, since what is derived from a chat is cached on it.
    return () => buildRequest({ ...long }, resolveTarget(long, { endpoint }).value);
  };
  const [small, large] = await race([builder(500), builder(5000)]);
  report(`Build a request of 2,000 messages, ${endpoint}`, small, 'ms');
  report(`20,000 messages against that, ${endpoint}`, large / small, 'x', { atMost: 15 });
}
