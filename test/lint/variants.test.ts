import { expect, test } from 'vitest';
import { applyEdits } from '../../src/json/edit';
import { toPointer } from '../../src/json/path';
import { answer, calling, question, result } from '../../src/lint/examples';
import { checkFix, checkRule, diagnosticsOf, fixedText } from './check';

const tool = (name, parameters = { type: 'object', properties: {} }) => ({
  type: 'function',
  function: { name, description: 'A tool.', parameters },
});
const messages = [question];
const fixed = async (chat) => JSON.parse(await fixedText(JSON.stringify(chat)));

test.each([
  ['invalid-tool-name', { endpoint: 'openai', messages, tools: [tool('«a-b»')], variants: [{ endpoint: 'cohere' }] }],
  ['invalid-tool-name', { endpoint: 'cohere', messages, variants: [{ endpoint: 'openai', tools: [tool('a-b')] }] }],
  ['unsupported-setting', { endpoint: 'mistral', messages, variants: [{ '«store»': false }] }],
  ['result-without-call', { messages, variants: [{ conversation: [question, result('«a»')] }] }],
  [
    'undeclared-tool',
    {
      messages: [question, calling('a', '{}', '«f»'), result('a'), question],
      tools: [tool('f')],
      variants: [{ tools: [] }],
    },
  ],
  ['unknown-tool', { messages, tools: [tool('f')], tool_choice: '«f»', variants: [{ tools: [tool('g')] }] }],
  ['unknown-tool', { messages, handlers: { g: { mock: [] } }, variants: [{ tools: [] }, { tools: [tool('g')] }] }],
  ['type-name', { messages, tools: [tool('f', { type: '«dict»' })], variants: [{ model: 'a' }, { model: 'b' }] }],
  ['invalid-value', { messages, variants: [{ temperature: '«hot»' }] }],
  ['template-unavailable', { messages, variants: [{ template: '«mistral-v4»' }] }],
  ['role-order', { messages: [question, answer('Yes.')], variants: [{ endpoint: 'mistral' }] }],
  [
    'dangling-citation',
    { documents: ['a'], messages: [question, answer('<co>a</co: 0:[0]>'), question], variants: [{ documents: [] }] },
  ],
])('%s checks a variant as it would run (%#)', (id, chat) => checkRule(id, chat));

test('a finding in shared text names the variant, and its fix waits for a person', async () => {
  const chat = {
    messages: [question, calling('call_1'), result('call_1'), answer('Rain.'), question],
    variants: [{ name: 'm', endpoint: 'mistral' }],
  };
  const [{ path, message }] = await diagnosticsOf(chat);
  expect([toPointer(path), message.slice(0, 27)]).toEqual([
    '/messages/1/tool_calls/0/id',
    'In the variant "m": Mistral',
  ]);
  expect(await fixed(chat)).toEqual(chat);
  expect(await diagnosticsOf(chat, { endpoint: 'openai' })).toEqual([]);
});

test("a variant's own messages are fixed where they stand", async () => {
  const chatCiting = (closer, key) => ({
    documents: ['Sun in Rome.', 'Rain in Oslo.'],
    messages,
    variants: [
      { conversation: [question, { ...answer(`<co>Rain${closer}`), meta: { cited: { [key]: 'a03f7629' } } }] },
    ],
  });
  await checkFix('moved-citation', chatCiting('‹</co: 0:[0]>›', '0:0'), chatCiting('</co: 0:[1]>', '0:1'));
  expect(await fixed(chatCiting('</co: 0:[0]>', '0:0'))).toEqual(chatCiting('</co: 0:[1]>', '0:1'));
  const [{ path }] = await diagnosticsOf(chatCiting('</co: 0:[0]>', '0:0'));
  expect(toPointer(path)).toBe('/variants/0/conversation/1/content');
});

test('splitting a document renumbers whoever cites it, and nobody else', async () => {
  const documents = ['These terms apply to every order. '.repeat(90), 'Rain.'];
  const citing = (item) => [question, answer(`<co>Rain</co: 0:[${item}]>`)];
  const text = JSON.stringify({
    documents,
    messages: citing(1),
    variants: [{ messages: citing(1) }, { documents, messages: citing(1) }],
  });
  const splits = (await diagnosticsOf(text)).map(({ fixes }) => JSON.parse(applyEdits(text, fixes[0].edits())));
  expect(splits.map((chat) => [chat, ...chat.variants].map((level) => level.messages))).toEqual([
    [citing(2), citing(2), citing(1)],
    [citing(1), citing(1), citing(2)],
  ]);
});
