import { symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { guessBuiltIn } from '../../src/prompt/built-in/names';
import { tool, user } from '../support/chat';
import { folderWith } from '../support/cli';
import { ggufWith } from '../support/models';
import { accessTo, rendered } from './check';

const messages = [user('Hi')];
const named = ['default', 'tool_use', 'rag'].map((name) => ({ name, template: `${name} {{ bos_token }}` }));
const GGUF = {
  'general.architecture': 'llama',
  'llama.context_length': 4096,
  'tokenizer.ggml.tokens': ['a', '<b>'],
  'tokenizer.ggml.token_type': [1, 3],
  'tokenizer.ggml.bos_token_id': 1,
  'tokenizer.chat_template.tool_use': 'tools {{ bos_token }}',
  'tokenizer.chat_template': 'plain {{ bos_token }}',
};
const FILES = {
  'a.jinja': '\uFEFFfile {{ bos_token }}\r\n',
  'named/tokenizer_config.json': { chat_template: named, bos_token: { content: '<s>' } },
  'split/tokenizer_config.json': { chat_template: 'old', bos_token: 'old', boi_token: '<i>' },
  'split/special_tokens_map.json': { bos_token: '<m>' },
  'split/chat_template.jinja': 'new {{ bos_token }}{{ boi_token }}',
  'split/additional_chat_templates/tool_use.jinja': 'extra',
  'vision/chat_template.json': { chat_template: 'processor' },
  'base/tokenizer_config.json': { bos_token: '<s>' },
  'broken/tokenizer_config.json': '{"chat_template": ',
  'm.gguf': ggufWith(GGUF),
  'fake.gguf': 'version https://git-lfs.example/spec',
  '.hidden.jinja': 'secret',
};

test.each([
  [{ template: 'a.jinja' }, 'file '],
  [{ template: 'a.jinja', tokenizer: 'named' }, 'file <s>'],
  [{ template: 'a.jinja', tokenizer: 'named', chat_template_kwargs: { bos_token: 'mine' } }, 'file mine'],
  [{ template: 'named' }, 'default <s>'],
  [{ template: 'named/tokenizer_config.json', tools: [] }, 'tool_use <s>'],
  [{ template: 'named', tools: null, documents: [{}], grounding: 'native' }, 'default <s>'],
  [{ template: 'named#rag', tools: [] }, 'rag <s>'],
  [{ tokenizer: 'named', chat_template: 'rag' }, 'rag <s>'],
  [{ template: 'named', chat_template: 'own {{ bos_token }}' }, 'own <s>'],
  [{ template: 'split' }, 'new <m><i>'],
  [{ template: 'split/chat_template.jinja', tools: [] }, 'new <m><i>'],
  [{ template: 'split', tools: [tool('f')] }, 'extra'],
  [{ template: 'vision' }, 'processor'],
  [{ template: 'm.gguf' }, 'plain <b>'],
  [{ template: 'm.gguf', tools: [] }, 'tools <b>'],
  [{ model: 'open-mistral-nemo' }, '<s>[INST]Hi[/INST]'],
])('%j gives %j', async (keys, text) => {
  expect(await rendered({ ...keys, messages }, FILES)).toMatchObject({ text });
});

test.each([
  [{ template: 'gone.jinja' }, 'gone.jinja: there is no such file'],
  [{ template: 'Qwen/Qwen3-0.6B' }, 'write hf:Qwen/Qwen3-0.6B'],
  [{ template: 'mistral-v4' }, 'The built-in ones are: mistral-v3,'],
  [{ template: 'named#rga' }, 'no template named "rga". It has: default, rag, tool_use.'],
  [{ template: 'a.jinja', chat_template: 'rag' }, 'no template named "rag"'],
  [{ template: 'base' }, 'holds no chat template'],
  [{ template: 'broken' }, 'is not valid JSON'],
  [{ template: 'fake.gguf' }, 'is not a GGUF file'],
  [{ template: 'a.jinja', tokenizer: 'gone' }, 'Cannot read the tokenizer gone'],
  [{ template: 'hf:../up' }, "is not a model's name"],
  [{ template: 'hf:nobody/nothing-at-all' }, 'has not been downloaded'],
  [{ template: '.hidden.jinja' }, 'needs your approval'],
  [{ template: 'server' }, 'needs an endpoint of type llamacpp'],
  [{ model: 'gpt-4o' }, 'names no template'],
])('%j says %j', async (keys, words) => {
  expect((await rendered({ ...keys, messages }, FILES)).error).toContain(words);
});

test('a GGUF file gives its context length and control tokens, and cut anywhere it says so', async () => {
  const whole = ggufWith(GGUF);
  const { loaded } = await rendered({ template: 'm.gguf', messages }, FILES);
  expect(loaded).toMatchObject({ contextLength: 4096, controlTokens: ['<b>'] });
  for (let size = 4; size < whole.length; size += 9) {
    const { error } = await rendered({ template: 'm.gguf', messages }, { 'm.gguf': whole.subarray(0, size) });
    expect(error, `${size} bytes`).toContain('truncated');
  }
});

test('a GGUF file that ends in zeros is refused', async () => {
  const file = ggufWith({ 'tokenizer.chat_template': 'The whole template', 'general.name': 'm' });
  const files = { 'm.gguf': file.fill(0, file.indexOf('whole')) };
  expect((await rendered({ template: 'm.gguf', messages }, files)).error).toContain('damaged');
});

test("a link in a model's folder that leads outside needs approval", async () => {
  const [folder, outside] = [folderWith({ 'm/tokenizer_config.json': {} }), folderWith({ key: 'secret' })];
  symlinkSync(path.join(outside, 'key'), path.join(folder, 'm/chat_template.jinja'));
  const chat = { template: 'm', messages };
  expect(await rendered(chat, {}, accessTo(folder))).toMatchObject({ kind: 'not-approved' });
  expect(await rendered(chat, {}, accessTo(folder, { approve: async () => true }))).toMatchObject({ text: 'secret' });
});

test('a template that has changed is read again', async () => {
  const folder = folderWith({ 't.jinja': 'one' });
  const chat = { template: 't.jinja', messages };
  expect((await rendered(chat, {}, accessTo(folder))).text).toBe('one');
  writeFileSync(path.join(folder, 't.jinja'), 'three');
  expect((await rendered(chat, {}, accessTo(folder))).text).toBe('three');
});

test.each([
  ['CohereLabs/c4ai-command-a-03-2025', 'command-a'],
  ['command-r7b:latest', 'command-a'],
  ['command-a-reasoning-08-2025', undefined],
  ['command-a-plus-05-2026', undefined],
  ['command-r-plus', undefined],
  ['Mistral-7B-Instruct-v0.3', 'mistral-v3'],
  ['Mistral-7B-Instruct-v0.2', undefined],
  ['mistral-large-2407', 'mistral-v3'],
  ['ministral-8b-2410', 'mistral-v3-tekken'],
  ['mistral-large-2411', 'mistral-v7'],
  ['mistral-small3.1:24b', 'mistral-v7-tekken'],
  ['Mistral-Small-3.2-24B-Instruct-2506', 'mistral-v11'],
  ['Ministral-3-8B-Instruct-2512', 'mistral-v13'],
  ['mistral-small-latest', 'mistral-v15'],
  ['OpenHermes-2.5-Mistral-7B', undefined],
])('%s suggests %s', (model, name) => {
  expect(guessBuiltIn(model)).toBe(name);
});
