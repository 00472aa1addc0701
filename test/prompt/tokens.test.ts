import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countTokens } from '../../src/prompt/tokens/count';
import { estimateTokens } from '../../src/prompt/tokens/estimate';
import { tokenEnds } from '../../src/prompt/tokens/offsets';
import { user } from '../support/chat';
import { ggufWith, modelFiles } from '../support/models';
import { rendered } from './check';

const counted = async (files, keys) => {
  const { text, loaded } = await rendered({ ...keys, messages: [user('Hi')] }, files);
  return countTokens(text, loaded);
};

test("a model's tokenizer gives ids with one BOS", async () => {
  const { ids, ends } = await counted(modelFiles('m/'), { template: 'm' });
  expect(ids.slice(0, 10)).toEqual([0, 1, 90, 88, 74, 87, 4, 5, 2, 4]);
  expect(ends.slice(0, 3)).toEqual([3, 15, 16]);
});

const TEKKEN = {
  config: { pattern: '\\S+|\\s', default_vocab_size: 9, default_num_special_tokens: 5 },
  vocab: ['H', 'i', ' ', 'Hi', 'Hii'].map((text, rank) => ({ rank, token_bytes: btoa(text) })),
};
const gguf = (pre, changes = {}) =>
  ggufWith({
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': pre,
    'tokenizer.ggml.tokens': ['H', 'i', 'Ġ', 'Hi', '<s>'],
    'tokenizer.ggml.token_type': [1, 1, 1, 1, 3],
    'tokenizer.ggml.merges': ['H i'],
    ...changes,
  });

test.each([
  ['tekken.json', { 'tekken.json': TEKKEN }, [1, 8, 6, 7]],
  ['m', { 'm/tekken.json': { ...TEKKEN, special_tokens: [{ rank: 4, token_str: '<s>' }] } }, [4, 8, 6, 7]],
  ['m.gguf', { 'm.gguf': gguf('qwen2') }, [4, 3, 1, 2]],
  ['m.gguf', { 'm.gguf': gguf('constructor') }, undefined],
  ['m.gguf', { 'm.gguf': gguf('qwen2', { 'tokenizer.ggml.merges': [] }) }, undefined],
  ['m.gguf', { 'm.gguf': gguf('qwen2', { 'tokenizer.ggml.token_type': [1] }) }, undefined],
])('the vocabulary in %s gives ids, if it is of a known kind', async (tokenizer, files, expected) => {
  const { ids, problem } = await counted(files, { chat_template: '<s>Hii ', tokenizer });
  expect([ids, problem === undefined]).toEqual([expected, expected !== undefined]);
});

test('in a GGUF file, an ordinary token that is spelt like an ending is found as llama.cpp finds it', async () => {
  const file = gguf('qwen2', { 'tokenizer.ggml.tokens': ['H', 'i', '</s>', 'Hi', '<s>'] });
  expect((await counted({ 'm.gguf': file }, { chat_template: 'H</s>i', tokenizer: 'm.gguf' })).ids).toEqual([0, 2, 1]);
});

test('a token that only the config declares takes the next free id', async () => {
  const files = modelFiles('m/', {
    chat_template: '<a>H<pad><b>',
    pad_token: '<pad>',
    added_tokens_decoder: { 500: { content: '<b>' }, 400: { content: '<a>' } },
  });
  expect(await counted(files, { template: 'm' })).toEqual({ ids: [101, 45, 103, 102], ends: [3, 4, 9, 12] });
});

test.each([
  [{}, undefined, undefined],
  [{ 't.json': { model: {} } }, 't.json', 'is not a tokenizer.json that can be read'],
  [{ 't.json': { ...TEKKEN, config: { ...TEKKEN.config, default_vocab_size: null } } }, 't.json', 'not a whole number'],
  [{ 't.json': { ...TEKKEN, vocab: TEKKEN.vocab.slice(1) } }, 't.json', 'does not have the rank 0'],
  [{ 't.json': { ...TEKKEN, vocab: TEKKEN.vocab.slice(0, 3) } }, 't.json', 'fewer tokens'],
  [{ 't.json': { ...TEKKEN, config: { ...TEKKEN.config, version: 'v13' } } }, 't.json', 'list of special tokens'],
  [{ 't.json': { ...TEKKEN, special_tokens: [{ rank: 1 }] } }, 't.json', 'list of special tokens'],
  [{ 'm/tokenizer_config.json': {} }, 'm', 'has no tokenizer.json'],
])('with %j it is an estimate', async (files, tokenizer, words) => {
  const { ids, ends, problem } = await counted(files, { template: 'mistral-v13', tokenizer });
  expect([ids, ends]).toEqual([undefined, [3, 9, 11, 18]]);
  expect(problem?.message).toEqual(words && expect.stringContaining(words));
});

test.each([
  ['a你b', [1, 2, 1, 1], [1, 2, 2, 3]],
  ['😀!', [4, 1], [2, 3]],
  ['ab cd', [3, 3], [2, 5]],
  ['e\u0301e\u0301x', [2, 2, 1], [2, 4, 5]],
])('%j with tokens of %j bytes ends them at %j', (text, lengths, ends) => {
  expect(tokenEnds(text, lengths)).toEqual(ends);
});

test('an estimate covers any text', () => {
  const check = (text) => void expect(estimateTokens(text, []).ends.at(-1) ?? 0).toBe(text.length);
  fc.assert(fc.property(fc.string({ unit: 'binary' }), check), { seed: 5 });
});
