// The evaluator has its own suite. These go through the command line, so they hold all that lies around it.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loadTokenizer } from '../../src/prompt/tokens/tokenizer';
import { call, calling, result, user } from '../support/chat';
import { folderWith } from '../support/cli';
import { CHATML } from '../support/models';
import { awkwardTexts } from './awkward-texts';
import { expectFolderToAgree, findings, modelFolder, MODELS, MODELS_WITH_TEMPLATE, python } from './models';
import { randomChats } from './random-chats';
import { renderRecords } from './render-records';

test.each(MODELS_WITH_TEMPLATE)("%s's folder gives apply_chat_template's prompt and ids", (name) =>
  expectFolderToAgree(name, randomChats(40)),
);

const token = (content, options) => ({ content, special: true, normalized: false, ...options });

test.each([
  [
    'added_tokens_decoder',
    {
      pad_token: '<pad>',
      added_tokens_decoder: {
        2: token('</s>', { rstrip: true }),
        32001: token('<|im_end|>', { lstrip: true }),
        32000: token('<|im_start|>'),
        32007: token('<tool>', { special: false }),
      },
    },
    {},
  ],
  [
    'special tokens',
    {
      additional_special_tokens: ['<|im_start|>', 'ing'],
      image_token: '<tool>',
      pad_token: '<pad>',
      eos_token: '<|im_end|>',
    },
    {},
  ],
  [
    'the older files',
    { additional_special_tokens: ['<|im_start|>'] },
    {
      'added_tokens.json': { '<|im_end|>': 32001, '<|im_start|>': 32000, '<tool>': 32002 },
      'special_tokens_map.json': {
        eos_token: '<|im_end|>',
        pad_token: token('<pad>'),
      },
    },
  ],
])("tokens that are only in %s get transformers' ids", async (_, config, files) => {
  const folder = folderWith({
    'tokenizer.json': readFileSync(path.join(await modelFolder('llama2'), 'tokenizer.json')),
    'tokenizer_config.json': { bos_token: '<s>', chat_template: CHATML, ...config },
    ...files,
  });
  const chat = JSON.stringify({ messages: [user('Testing <tool> a<pad></s>  b ')], add_generation_prompt: true });
  const [{ ids }] = await python('model_folder_oracle.py', { folder, chats: [chat] });
  expect(ids).toContain(32002);
  expect((await renderRecords([chat], '--template', folder))[0].token_ids).toEqual(ids);
});

test.each(MODELS)("%s's ids and boundaries equal Python's on awkward text", async (name) => {
  const file = path.join(await modelFolder(name), 'tokenizer.json');
  const added = JSON.parse(readFileSync(file, 'utf8'))
    .added_tokens.slice(0, 12)
    .map(({ content }) => content);
  const texts = awkwardTexts(added);
  const [expected, encode] = [
    await python('tokenizer_oracle.py', { file, texts }),
    await loadTokenizer({ file, declared: [] }),
  ];
  texts.forEach((text, i) => {
    const { ids, ends } = encode(text);
    expect(ids, JSON.stringify(text)).toEqual(expected[i].ids);
    expect(ends.at(-1) ?? 0, JSON.stringify(text)).toBe(text.length);
    // Python counts code points, and places added spaces and composed accents in its own way.
    if (name === 'llama3_1')
      expect(
        ends.map((end) => [...text.slice(0, end)].length),
        JSON.stringify(text),
      ).toEqual(expected[i].ends);
  });
});

test("Nemo's template is caught losing the system prompt after a result", async () => {
  const messages = [
    { role: 'system', content: 'Be brief.' },
    user('Q'),
    calling(call('abc123XYZ', 'f')),
    result('abc123XYZ', 'R'),
  ];
  expect(await findings('Mistral-Nemo', { eos_token: '</s>', messages })).toContain(
    'dropped-by-template warning /messages/0/content',
  );
});
