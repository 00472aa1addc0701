// Real templates on the reference conversations.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseValue } from '../../src/json/parse';
import { fromPointer, toPointer, valueAt } from '../../src/json/path';
import { diagnosticsOf } from '../lint/check';
import { sharedData } from '../support/cli';
import { renderChecked } from '../support/jinja';
import { corpusTemplates } from './corpus';
import { expectCorpusToAgree } from './corpus-agreement';
import { expectFolderToAgree, findings, MODELS_WITH_TEMPLATE } from './models';
import { referenceChats } from './reference-chats';
import { renderRecords } from './render-records';
import { renderWithTransformers } from './transformers';

const CASES = referenceChats().map(({ text }) => text);

test('the evaluator agrees with transformers on the corpus', () => expectCorpusToAgree(referenceChats()));

/** The command line tells a template the real time, and the oracle a frozen one. */
const readsClock = ({ source }) => source.includes('strftime_now');

test('chatfile render equals transformers on the corpus, and fails where it fails', async () => {
  const templates = (await corpusTemplates()).filter((template) => !readsClock(template));
  const continued = CASES.slice(0, 2).map((text) =>
    JSON.stringify({
      messages: [...JSON.parse(text).messages, { role: 'assistant', content: 'It is ' }],
      continue_final_message: true,
      eos_token: '</s>',
      bos_token: '<s>',
    }),
  );
  const chats = [...CASES, ...continued];
  const expected = await renderWithTransformers(
    templates.flatMap(({ source }) => chats.map((variables) => ({ template: source, variables }))),
  );
  const records = templates.flatMap(({ file }) =>
    chats.map((chat) => chat.replace('{', `{"template": ${JSON.stringify(file)}, `)),
  );
  const ours = await renderRecords(records, '--trust');
  const roots = chats.map(parseValue);
  expected.forEach(({ text, error, message }, i) => {
    const what = `${templates[Math.floor(i / chats.length)].name}, chat ${i % chats.length}: ${ours[i].error ?? message}`;
    expect(ours[i].prompt, what).toBe(text);
    if (error === 'TemplateError') expect(ours[i].error, what).toContain(message);
    const strays = ours[i].spans?.filter(
      ({ pointer }) => valueAt(roots[i % chats.length], fromPointer(pointer)) === undefined,
    );
    expect(strays ?? [], what).toEqual([]);
  });
  expect(templates.length).toBeGreaterThanOrEqual(80);
  console.log(
    `${templates.length} templates x ${chats.length} chats are exact; ${expected.filter(({ error }) => error).length} fail in both.`,
  );
});

test.each(MODELS_WITH_TEMPLATE)("%s's folder gives apply_chat_template's prompt and ids", (name) =>
  expectFolderToAgree(
    name,
    CASES.map((text) => text.replace(/,\s*"[be]os_token":\s*"[^"]*"/g, '')),
  ),
);

const edge = (name) =>
  JSON.parse(readFileSync(path.join(sharedData, 'prompts', 'command-a', `${name}.input.json`), 'utf8'));
const R7B = 'command-r7b-12-2024-tool_use';

test.each([
  [R7B, 'edge-docs-plus-tools.tool', 'misnumbered-results warning /messages/2'],
  [R7B, 'edge-reused-id-dropped.tool', 'dropped-by-template warning /messages/'],
  [R7B, 'edge-content-no-plan.tool', 'dropped-by-template warning /messages/1/content'],
  [R7B, 'edge-result-string.tool', 'result-not-an-object warning /messages/2/content'],
  [R7B, 'edge-result-list.tool', 'result-not-an-object warning /messages/2/content'],
  ['Mistral-Nemo', 'edge-result-string.tool', 'template-error error /template'],
])('%s on %s gets %s', async (template, name, finding) => {
  expect((await findings(template, edge(name))).join('\n')).toContain(finding);
});

test('no text that is in a prompt is said to be dropped', async () => {
  const wrong = [];
  for (const { name, file, source } of await corpusTemplates()) {
    const marked = (chat) =>
      JSON.parse(chat, (key, value) =>
        key === 'content' && typeof value === 'string' && value ? `${value} (${count++}q)` : value,
      );
    let count = 0;
    for (const chat of CASES.slice(0, 10).map(marked)) {
      const found = await diagnosticsOf(
        { ...chat, template: file, grounding: 'native' },
        { folder: path.dirname(file) },
      );
      const { text = '' } = renderChecked(source, JSON.stringify({ tools: null, documents: null, ...chat }));
      for (const { rule, path: at } of found) {
        const value = at.reduce((inner, step) => inner?.[step], chat);
        const mark = rule === 'dropped-by-template' && typeof value === 'string' && /\(\d+q\)/.exec(value)?.[0];
        if (mark && text.includes(mark)) wrong.push(`${name} ${toPointer(at)}`);
      }
    }
  }
  expect(wrong).toEqual([]);
});
