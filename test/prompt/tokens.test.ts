import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countTokens } from '../../src/prompt/tokens/count';
import { estimateTokens } from '../../src/prompt/tokens/estimate';
import { tokenEnds } from '../../src/prompt/tokens/offsets';
import { user } from '../support/chat';
import { modelFiles } from '../support/models';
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
