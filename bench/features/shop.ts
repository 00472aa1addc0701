// A synthetic shop assistant: its prompt, tools, conversations and model.
import { assistant, call, calling, result, tool, user } from '../../test/support/chat';
import { proseMaker } from '../prose';

export const { English, several } = proseMaker(2027);
export const times = <Item>(count: number, make: (i: number) => Item): Item[] =>
  Array.from({ length: count }, (_, i) => make(i));

export const system = { role: 'system', content: several(20, English, '') };
export const toolsOf = (count: number) =>
  times(count, (i) => tool(i ? `tool_${i}` : 'order', { id: { type: 'string', description: English() } }));
export const tools = toolsOf(8);

const statusOf = (id: string): string => `Order ${id} left the depot on Monday.`;

/** A question, a call, its result and the answer. */
export function turn(i: number): object[] {
  const [id, callId] = [`A${i}`, `c${String(i).padStart(8, '0')}`];
  return [
    user(`Where is order ${id}? ${English()}`),
    calling(call(callId, 'order', JSON.stringify({ id }))),
    result(callId, JSON.stringify({ id, status: statusOf(id), note: English() })),
    assistant(statusOf(id)),
  ];
}

/** Save as Test takes only the turns that a model wrote, which it knows by their `meta`. */
const asRun = (message) => (message.role === 'assistant' ? { ...message, meta: { finish_reason: 'stop' } } : message);

export const chatOfTurns = (count: number) => ({
  endpoint: 'llamacpp',
  model: 'small',
  tools,
  messages: [system, ...times(count, turn).flat().map(asRun)],
});

/** What an app sent and got in these conversations. All open with the same greeting, as they do in a real log. */
export function traffic(count: number): { request: { messages: object[] }; reply: object }[] {
  return times(count, (i) => {
    const messages = [system, user('Hello'), assistant('How can I help?'), ...turn(i)];
    return [4, 6].map((n) => ({
      request: { model: 'small', tools, messages: messages.slice(0, n) },
      reply: messages[n]!,
    }));
  }).flat();
}

/** A script for `startModelServer`. It looks up the order that the last question names, and then answers. */
export function shopModel({ body: { messages } }) {
  const [id] = /A\d+/.exec(messages.findLast(({ role }) => role === 'user').content)!;
  if (messages.at(-1).role !== 'tool') return { calls: [{ name: 'order', arguments: { id } }] };
  return statusOf(id) + (messages[0].content.includes('Sign off') ? ' Goodbye.' : '');
}

export const question = (i: number) => ({
  user: `Where is order A${i}?`,
  expect: { calls: [{ name: 'order', arguments: { id: `A${i}` } }], calls_only: true, contains: 'depot' },
});

/** A test file with a mock for each of `orders` orders. */
export const suiteOf = (orders: number, more: object) => ({
  ...chatOfTurns(0),
  handlers: { order: { mock: times(orders, (i) => ({ when: { id: `A${i}` }, result: statusOf(`A${i}`) })) } },
  ...more,
});

/** A base whose prompt and tools are files of their own, and `count` chats that extend it. */
export function sharingFiles(count: number): Record<string, unknown> {
  const chat = (i: number) => ({ extends: '../base.chat.json', cases: [question(i % 8)] });
  const messages = [{ role: 'system', content: { $file: 'system.md' } }];
  return {
    'base.chat.json': suiteOf(8, { messages, tools: { $file: 'tools.json' } }),
    'system.md': system.content,
    'tools.json': tools,
    ...Object.fromEntries(times(count, (i) => [`chats/${i}.chat.json`, chat(i)])),
  };
}

/** Chats as a capture leaves them, each with its own copy of the prompt and tools. */
export const capturedFiles = (count: number): Record<string, unknown> =>
  Object.fromEntries(times(count, (i) => [`chats/${i}.chat.json`, chatOfTurns(1)]));

/** An answer of `count` uncited sentences over as many documents. Half are copied, and the rest change one word. */
export function uncitedChat(count: number) {
  const pages = times(count, () => times(4, English));
  const sentences = pages.map((page, i) => (i % 2 ? page[1]!.replace(/ \w+/, ' other') : page[2]));
  const documents = pages.map((page, i) => ({ title: `Page ${i}`, text: page.join('') }));
  return { documents, messages: [user('Sum these up.'), assistant(sentences.join('\n\n'))] };
}

/** It sends each line of `requests.jsonl`. */
export const APP = `import { readFileSync } from 'node:fs';
for (const body of readFileSync('requests.jsonl', 'utf8').split('\\n')) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(process.env.CHATFILE_BASE_URL + '/chat/completions', { method: 'POST', headers, body });
  await response.text();
}`;

export const lines = (values: unknown[]): string => values.map((value) => JSON.stringify(value)).join('\n');
export const requestLines = (count: number): string =>
  lines(traffic(count).map(({ request }) => ({ ...request, stream: true })));
