// Vocabularies that are not a tokenizer.json, against the programs that they were made for.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { readGguf } from '../../src/prompt/source/gguf';
import { readHeader } from '../../src/prompt/source/gguf-header';
import { loadTokenizer } from '../../src/prompt/tokens/tokenizer';
import { condaProgram, pythonWith } from '../support/cache';
import { folderWith } from '../support/cli';
import { awkwardTexts } from './awkward-texts';
import { ggufVocabulary } from './corpus';
import { randomChats } from './random-chats';

const PROSE = [
  ...randomChats(20),
  ...['examples/cited-documents.chat.json', 'examples/python-tools.py', 'package.nls.zh-cn.json'].map((file) =>
    readFileSync(file, 'utf8'),
  ),
];

/** The same file under another pre-tokenizer's name, which is the string after the key, its type and its length. */
function renamed(file, from, to) {
  const bytes = readFileSync(file);
  const at = bytes.indexOf('tokenizer.ggml.pre') + 'tokenizer.ggml.pre'.length + 4;
  const length = Buffer.from(new BigUint64Array([BigInt(to.length)]).buffer);
  const changed = [bytes.subarray(0, at), length, Buffer.from(to), bytes.subarray(at + 8 + from.length)];
  return path.join(folderWith({ 'm.gguf': Buffer.concat(changed) }), 'm.gguf');
}

test.each([
  ...['llama-bpe', 'qwen2', 'qwen35', 'command-r', 'starcoder', 'refact', 'gpt-2'].map((name) => [name, name]),
  ['deepseek-r1-qwen', 'qwen2'],
  ['smollm', 'refact'],
])("%s in a GGUF file gives llama.cpp's ids", async (name, source) => {
  const original = await ggufVocabulary(source);
  const file = name === source ? original : renamed(original, source, name);
  const { vocabulary, controlTokens } = await readGguf(file);
  const { pre, tokens, kinds } = await readHeader(file);
  expect(pre).toBe(name);
  const added = tokens.filter((_, id) => kinds[id]).slice(0, 12);
  const lookalikes = tokens.filter((token) => /^[<[].+[>\]]$/.test(token));
  const text = [...awkwardTexts(added), ...PROSE, lookalikes.join('a')].join(controlTokens[0]);
  const flags = ['--model', file, '--stdin', '--ids', '--no-bos', '--no-escape', '--log-disable'];
  const { stdout } = await execa(await condaProgram('llama.cpp', 'llama-tokenize'), flags, { input: text });
  const { ids, ends } = (await loadTokenizer(vocabulary))(text);
  const spelt = (id) => `${id} ${tokens[id]}`;
  expect(ids.map(spelt)).toEqual(JSON.parse(stdout).map(spelt));
  expect(ends.at(-1)).toBe(text.length);
});

test.each(['llama-spm', 'falcon'])('%s in a GGUF file is not guessed at', async (name) => {
  expect((await readGguf(await ggufVocabulary(name))).vocabulary).toBeUndefined();
});

test("tekken.json gives mistral-common's ids", async () => {
  const texts = [...awkwardTexts([]), ...PROSE.map((text) => text.replace(/<\/?s>|\[\/?[A-Z_]+\]/g, ''))];
  const python = await pythonWith('mistral-common[sentencepiece]==1.11.7');
  const { stdout } = await execa(python, ['test/conformance/tekken_oracle.py'], { input: JSON.stringify(texts) });
  const { file, special, ids } = JSON.parse(stdout);
  const encode = await loadTokenizer({ file, declared: [] });
  texts.forEach((text, i) => expect(encode(text).ids, JSON.stringify(text)).toEqual(ids[i]));
  expect(encode(special.join('')).ids).toEqual([...special.keys()]);
});
