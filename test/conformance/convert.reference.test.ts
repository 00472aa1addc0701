import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { readChat, readChatFile } from '../../src/chat/read';
import { whyNotAChat } from '../../src/chat/usable';
import { citationsOf } from '../../src/citations/resolve';
import { editsToAdd } from '../../src/convert/add';
import { importText } from '../../src/convert/import';
import { applyEdits } from '../../src/json/edit';
import { printJson } from '../../src/json/print';
import { exported, imported } from '../convert/support';
import { chatfile, sharedData } from '../support/cli';
import { meaningOf, PROTOCOLS } from './meaning';

const read = (...names) => readFileSync(path.join(sharedData, ...names), 'utf8');
const list = (folder, pattern) => readdirSync(path.join(sharedData, folder)).filter((name) => pattern.test(name));

async function chatsIn(text) {
  const content = await importText(text);
  const records =
    content.value?.kind === 'set' ? await Promise.all(content.value.records.map((read) => read())) : [content];
  expect(records.filter(({ ok }) => !ok)).toEqual([]);
  return records.map(({ value }) => readChat(value.root));
}

describe('the samples', () => {
  it.each(list('samples', /\.jsonl?$/))('%s converts', async (name) => {
    const { stdout, exitCode } = await chatfile(['convert', path.join(sharedData, 'samples', name)]);
    expect(exitCode).toBe(0);
    for (const text of stdout.startsWith('{"') ? stdout.trim().split('\n') : [stdout]) {
      const file = readChatFile(text);
      expect(whyNotAChat(file)).toBeUndefined();
      expect(file.chat.messages.length + file.chat.tools.length).toBeGreaterThan(0);
    }
  });

  // Documents go into the text of other protocols, and Cohere's result blocks come back as JSON text.
  it.each(list('samples', /^(?!tools-|cohere|.*\.response\.).*\.jsonl?$/))(
    '%s means the same after each trip',
    async (name) => {
      for (const chat of await chatsIn(read('samples', name))) {
        for (const format of [...PROTOCOLS, 'curl', 'transformers', 'jsonl']) {
          const { text } = await exported(printJson(chat.root), format);
          expect(meaningOf((await imported(text)).chat), format).toEqual(meaningOf(chat));
        }
      }
    },
  );

  it.each([
    ['cohere-v2-documents', 'green.', ['documents', 0]],
    ['cohere-v2-tool', '5.', ['messages', 3, 'content', 0]],
  ])("%s's response cites its request's source", async (name, span, source) => {
    const file = readChatFile(read('samples', `${name}.request.json`));
    const { edits } = editsToAdd(file, await imported(read('samples', `${name}.response.json`))).value;
    const { chat } = readChatFile(applyEdits(file.json.text, edits));
    expect(citationsOf(chat).map(({ text, targets }) => [text, targets[0].source.path])).toEqual([[span, source]]);
    const back = await imported((await exported(file.json.text, 'cohere')).text);
    expect(meaningOf(back.chat)).toEqual(meaningOf(file.chat));
  });

  it.each(list('wire/others', /\.(?:sse|json)$/))('the recorded %s gives a message or its error', async (name) => {
    const result = await importText(read('wire/others', name));
    if (name.includes('error')) expect(result.kind).toBe('refusal');
    else expect(readChat(result.value.root).messages.map(({ role }) => role)).toEqual(['assistant']);
  });
});

describe("the vendors' guides, as machine-translated", () => {
  const [commandA, mistral] = list('seeds', /\.txt$/).map((name) => read('seeds', name));

  it.each([
    ['然后可以像往常一样从此输入生成文本', 'seed-1-rag'],
    ['# 定义工具', 'seed-2-rag-citations'],
    ['如果模型生成计划', 'seed-3-tools'],
    ['之后，可以再次', 'seed-4-tool-result'],
  ])("Command A's, up to %s", async (end, name) => {
    const { value } = await imported(commandA.slice(0, commandA.indexOf(end)));
    const expected = (await imported(read('prompts/command-a', `${name}.input.json`))).value;
    const shape = ({ messages, tools, documents, enable_citations: cites }) => [
      messages.map(Object.keys),
      tools?.length,
      documents?.length,
      cites,
    ];
    expect(shape(value)).toEqual(shape(expected));
  });

  it("Mistral's", async () => {
    const { value, notes } = await imported(mistral);
    expect([value.messages.length, value.tools.map((one) => one.功能.名称)]).toEqual([
      1,
      ['检索_付款_状态', '检索_付款日期'],
    ]);
    expect(notes).toMatch(/^Left out on line 115[^]*look translated[^]*Skipped line 101: api_key = /);
  });
});
