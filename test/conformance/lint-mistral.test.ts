import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pendingCalls } from '../../src/chat/progress';
import { readChatFile } from '../../src/chat/read';
import { lint } from '../../src/lint/lint';
import { standalone } from '../../src/load/loader';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { folderWith } from '../support/cli';
import { validateWithMistral } from './mistral-validator';

const MODELS = {
  v3: 'mistral-large-2407',
  v7: 'mistral-large-2411',
  v11: 'mistral-small-2506',
  v13: 'ministral-3b-2512',
  v15: 'mistral-small-2603',
};

const id = (n) => `call0000${n}`;
const look = (n) => call(id(n), 'look', '{}');
const system = { role: 'system', content: 'Be brief.' };
const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };

const SOUND = [
  [user('a')],
  [system, user('a'), assistant('b'), user('c')],
  [user('a'), calling(look(1)), result(id(1), 'r')],
  [system, user('a'), calling(look(1), look(2)), result(id(2), 'r'), result(id(1), 'r'), assistant('b'), user('c')],
  [
    user('a'),
    calling(look(1)),
    result(id(1), 'r'),
    calling(look(2)),
    result(id(2), 'r'),
    assistant('b', { prefix: true }),
  ],
];

const change = (role, keys) => (chat, at) => {
  const candidates = chat.messages.filter((message) => message.role === role);
  Object.assign(candidates[at % candidates.length] ?? {}, keys);
};
const changeCall = (edit) => (chat, at) => {
  const calls = chat.messages.flatMap((message) => message.tool_calls ?? []);
  if (calls.length > 0) edit(calls[at % calls.length]);
};
const insert = (message) => (chat, at) => chat.messages.splice(at % (chat.messages.length + 1), 0, { ...message });
const cut = (chat, at) => chat.messages.splice(at % (chat.messages.length || 1), 1);

const FAULTS = [
  cut,
  (chat, at) => chat.messages.splice(at % (chat.messages.length + 1)),
  (chat, at) => chat.messages.splice(at >> 4, 0, ...cut(chat, at)),
  (chat, at) => chat.messages.length > 0 && insert(chat.messages[(at >> 3) % chat.messages.length])(chat, at),
  ...[system, user('x'), assistant('x'), assistant(''), result(id(9), 'x')].map(insert),
  change('assistant', { prefix: true }),
  change('assistant', { content: 'Let me see.' }),
  change('assistant', { content: null }),
  change('assistant', {
    content: [
      { type: 'thinking', thinking: 'Hm.' },
      { type: 'text', text: 'b' },
    ],
  }),
  change('system', { content: [image] }),
  change('user', { content: [image] }),
  change('user', { content: null }),
  change('tool', { content: [image] }),
  change('tool', { tool_call_id: 'short' }),
  change('tool', { tool_call_id: id(7) }),
  change('tool', { tool_call_id: undefined }),
  change('tool', { name: 'a.b' }),
  changeCall((one) => (one.id = 'call_PTLP8xhu3uwZk4l3')),
  changeCall((one) => (one.id = undefined)),
  changeCall((one) => (one.id = id(1))),
  changeCall((one) => (one.function.name = 'a b')),
  (chat) => (chat.tools[0].function.name = 'look.up'),
  (chat) => (chat.tools[0].function.parameters.properties = { a: { type: 'str' } }),
  (chat) => (chat.tools[0].function.parameters.properties = { a: { required: true } }),
  (chat) => (chat.tools[0].function.parameters.properties = { a: { minimum: 0, exclusiveMinimum: true } }),
  (chat) => delete chat.tools[0].function.parameters,
  (chat) => (chat.reasoning_effort = 'high'),
];

function faultyChats(model) {
  const steps = fc.array(fc.tuple(fc.constantFrom(...FAULTS), fc.nat(127)), { maxLength: 2 });
  return fc
    .sample(fc.tuple(fc.constantFrom(...SOUND), steps), { seed: 3, numRuns: 2000, unbiased: true })
    .map(([messages, faults]) => {
      const chat = structuredClone({ model, messages, tools: [tool('look')] });
      for (const [fault, at] of faults) if (chat.tools[0].function.parameters) fault(chat, at);
      return JSON.stringify(chat);
    });
}

/** docs/checking.md explains each of these. */
const STRICTER = {
  'a user message after a result': ({ message }) => message.includes('straight after a result'),
  'an id used again in a later turn': ({ rule, severity }) => rule === 'repeated-call-id' && severity === 'warning',
  'a result that strays from its call': ({ message }) => message.includes('stands between'),
  'ids that pair wrongly, where it only counts': ({ rule }, version) =>
    /^v[37]$/.test(version) && /^(result-without-call|call-without-result|repeated-call-id)$/.test(rule),
  'a first message, which it skips': ({ path, message }) =>
    path[0] === 'messages' && path[1] === 0 && (/^tool_call/.test(path[2]) || message.includes('miscounts')),
  'an empty answer, which its tokenizer refuses': ({ rule }) => rule === 'empty-message',
};

test.each(Object.entries(MODELS))('the Mistral rules agree with mistral-common on %s', async (version, model) => {
  const texts = faultyChats(model);
  const reasons = await validateWithMistral(path.join(folderWith({ 'a.jsonl': texts.join('\n') }), 'a.jsonl'), version);
  expect(reasons).toHaveLength(texts.length);
  const files = texts.map(readChatFile);
  const diagnostics = await Promise.all(files.map((file) => lint(standalone(file), { endpoint: 'mistral' })));
  const disagreements = texts.flatMap((text, i) => {
    const file = files[i];
    const found = diagnostics[i].filter(({ severity }) => severity !== 'hint');
    const isExplained = reasons[i]
      ? found.length > 0 ||
        (pendingCalls(file.chat).length > 0 && /Expected last role|Not the same number/.test(reasons[i]))
      : found.every((one) => Object.values(STRICTER).some((explains) => explains(one, version)));
    return isExplained ? [] : `${reasons[i] || 'accepted'} / ${found.map(({ rule }) => rule)} / ${text}`;
  });
  expect([...new Set(disagreements)].sort((a, b) => a.length - b.length).slice(0, 6)).toEqual([]);
  // Both verdicts must be common, or agreeing would be easy.
  const refused = reasons.filter(Boolean).length / reasons.length;
  expect(Math.min(refused, 1 - refused)).toBeGreaterThan(0.25);
});
