import { expect, test } from 'vitest';
import { tool, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { REFUSALS } from './refusals';
import { send, serve } from './support';

const FILE = {
  messages: [{ role: 'developer', content: 'Be brief.' }, user('Has T1 been paid?')],
  tools: [
    { type: 'function', function: { ...tool('status', { id: { type: 'string' } }).function, strict: true, mine: 1 } },
    { type: 'function', function: { name: 'today' } },
  ],
  tool_choice: { type: 'function', function: { name: 'status' } },
  documents: [{ title: 'Terms', text: 'Pay in 30 days.' }, 'No refunds.'],
  enable_citations: true,
  temperature: 0,
  max_tokens: 100,
  seed: 1,
  handlers: { status: { mock: [{ result: [{ status: 'Paid' }] }] }, today: { mock: [{ result: 'Monday' }] } },
};

/** Ids in the style of each, including those that the others refuse. */
const IDS = {
  mistral: ['a1B2c3D4e', 'f5G6h7I8j'],
  cohere: ['status_0123456789ab', 'today_0123456789ab'],
  gemini: ['', ''],
  openrouter: ['functions.status:0', 'functions.today:1'],
  ollama: ['call_0', 'call_0'],
  vllm: [`chatcmpl-tool-${'a'.repeat(32)}`, `chatcmpl-tool-${'b'.repeat(32)}`],
};

function strictServer(endpoint, script) {
  return serve(({ body }, i) => {
    try {
      REFUSALS[endpoint](body);
      return script[i];
    } catch (error) {
      return { status: 400, body: { message: error.message } };
    }
  });
}

test.each(Object.keys(REFUSALS))('a chat begun on %s continues on each of the others', async (first) => {
  const [one, two] = IDS[first] ?? ['call_PTLP8xhu3uwZk4l3nlnrrJha', 'call_QTLP8xhu3uwZk4l3nlnrrJha'];
  const calls = [
    { id: one, name: 'status', arguments: { id: 'T1' } },
    { id: two, name: 'today', arguments: '' },
  ];
  const id = { mistral: 0, cohere: 'doc:0', anthropic: 0 }[first];
  const answer =
    id === undefined
      ? { text: '<co>30 days</co: 0:[0]>.' }
      : { text: '30 days.', citations: [{ text: '30 days', id }] };
  const { baseUrl } = await strictServer(first, [
    { plan: 'I will look.', reasoning: 'Hm.', text: 'One moment.', calls },
    answer,
  ]);
  const run = await chatfile(['run', 'a.chat.json', '--json', '--endpoint', first, '--base-url', baseUrl], {
    cwd: folderWith({ 'a.chat.json': FILE }),
  });
  expect(run.exitCode, run.stderr).toBe(0);
  const { messages } = JSON.parse(run.stdout);
  expect(messages.at(-1).content).toBe('<co>30 days</co: 0:[0]>.');

  for (const next of Object.keys(REFUSALS)) {
    const server = await strictServer(next, ['In the same turn.', 'In the next.']);
    const histories = [messages.slice(0, -1), [...messages, { role: 'system', content: 'Be kind.' }, user('And T2?')]];
    for (const history of histories) {
      const { failure } = await send(next, { ...FILE, messages: history }, { baseUrl: server.baseUrl });
      expect(failure, next).toBeUndefined();
      for (const kept of ['Be brief.', 'T1', 'Paid', 'Monday', 'No refunds.'])
        expect(server.requests.at(-1).text).toContain(kept);
    }
  }
});
