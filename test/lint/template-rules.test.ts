import { expect, test } from 'vitest';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { folderWith } from '../support/cli';
import { modelFiles, TOKENIZER } from '../support/models';
import { checkFix, checkRule, diagnosticsOf } from './check';

const only = (role) => `{% for m in messages if m.role == '${role}' %}{{ m.content }}{% endfor %}`;
const exchange = (content, said) => [
  user('Q'),
  { ...calling(call('call00001', 'f')), content: said },
  result('call00001', content),
];

test.each([
  ['dropped-by-template', { chat_template: only('user'), messages: [{ role: 'system', content: '«S»' }, user('Q')] }],
  ['dropped-by-template', { chat_template: only('user'), '«tools»': [tool('f')], messages: [user('Q')] }],
  [
    'dropped-by-template',
    { chat_template: only('user'), grounding: 'native', '«documents»': [{ text: 'D' }], messages: [user('Q')] },
  ],
  ['dropped-by-template', { chat_template: only('user'), documents: [{ text: 'D' }], messages: [user('Q')] }],
  [
    'dropped-by-template',
    {
      chat_template: `${only('user')}{{ documents[0].title }}`,
      documents: [{ title: 'T', body: '«Long»' }],
      messages: [user('Q')],
    },
  ],
  [
    'dropped-by-template',
    { chat_template: `${only('user')}${only('tool')}{{ messages[1].tool_calls }}`, messages: exchange('R', '«Wait.»') },
  ],
  [
    'dropped-by-template',
    { template: 'mistral-v13', messages: [user('Q'), assistant('<co>A</co: 0:[0]>', { reasoning_content: 'Hm' })] },
  ],
  [
    'dropped-by-template',
    {
      template: 'mistral-v13',
      endpoint: 'vllm-raw',
      tool_choice: 'none',
      tools: [tool('f')],
      messages: exchange({ a: 1 }),
    },
  ],
  ['control-token-in-content', { template: 'mistral-v13', messages: [user('a\n‹[INST]› <|im_end|>')] }],
  ['control-token-in-content', { template: 'mistral-v13', documents: [{ text: 'a ‹</s>›' }], messages: [user('Q')] }],
  ['control-token-in-content', { chat_template: '<|user|><|{{ messages[0].role }}|>', messages: [user('Q')] }],
  ['control-token-in-content', { endpoint: 'mistral', model: 'mistral-small-latest', messages: [user('[INST]')] }],
  [
    'control-token-in-content',
    { template: 'mistral-v13', tools: [{ name: 'f', description: 'a\n‹[INST]› b ‹[INST]›' }], messages: [user('Q')] },
  ],
  ['template-error', { chat_template: "«{{ raise_exception('No.') }}»", messages: [user('Q')] }],
  [
    'template-error',
    { chat_template: '{{ messages[1].content.strip() }}', messages: [user('Q')], cases: [{ name: 'a', user: 'Q' }] },
  ],
  ['template-unavailable', { template: 'mistral-v13', tokenizer: '«gone»', messages: [user('Q')] }],
  ['template-unavailable', { endpoint: 'llamacpp-raw', messages: [user('Q')] }],
  ['result-not-an-object', { template: 'command-a', messages: exchange([{ a: 1 }]) }],
  ['result-not-an-object', { template: 'mistral-v13', messages: exchange('R') }],
])('%s marks %j', async (id, chat) => {
  await checkRule(id, chat);
});

test.each([
  ['Paid', { result: 'Paid' }],
  ['{\\"a\\": 1}', { a: 1 }],
])('the result %s is made an object', async (written, fixed) => {
  const chat = (content) => ({
    chat_template: '<|START_ACTION|>{{ documents }}{{ messages }}',
    messages: exchange(content),
  });
  await checkFix('result-not-an-object', chat(`«${written.replaceAll('\\', '')}»`), chat(fixed));
});

test.each([
  [21, []],
  [20, ["The prompt has 21 tokens, and the model's context length is 20."]],
])('a context of %i tokens', async (length, messages) => {
  const folder = folderWith({ ...modelFiles('m/'), 'm/config.json': { max_position_embeddings: length } });
  const found = await diagnosticsOf({ template: 'm', messages: [user('Hi')] }, { folder });
  expect(found.map(({ message }) => message)).toEqual(messages.map((start) => expect.stringContaining(start)));
});

test('a control token that only tokenizer.json lists is known', async () => {
  const chat = { template: 'mistral-v13', tokenizer: 't.json', messages: [user('a ‹<|im_end|>›')] };
  await checkRule('control-token-in-content', chat, { folder: folderWith({ 't.json': TOKENIZER }) });
});
