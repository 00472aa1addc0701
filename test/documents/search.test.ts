import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createSearch } from '../../src/documents/search';
import { createHandlers } from '../../src/handlers/create';
import { toPlain } from '../../src/json/value';
import { call, calling, chatOf } from '../support/chat';
import { folderWith } from '../support/cli';

function searchIn(files, spec = { search: 'docs' }) {
  const folder = folderWith(files);
  const log = [];
  const handlers = createHandlers({
    scope: { folder, roots: [folder] },
    keyVariables: [],
    fetch,
    log: (_, line) => log.push(line),
  });
  const find = (args) => {
    const chat = chatOf({ handlers: { find: spec }, messages: [calling(call('c', 'find', args))] });
    return handlers.find(chat, chat.calls[0]).then((handler) => ({ handler, args: chat.calls[0].arguments }));
  };
  const run = (args) =>
    find(args).then(async ({ handler, args }) => {
      const outcome = await handler.run(args, new AbortController().signal);
      return outcome.ok ? toPlain(outcome.value.result) : { error: outcome.message };
    });
  const names = async (query) => (await run({ query })).map(({ title }) => title);
  return { at: (name) => path.join(folder, name), folder, log, find, run, names };
}

const LIBRARY = {
  'docs/leave.txt': 'Our policies give staff paid leave. Leave is booked online.',
  'docs/pay.txt': 'Staff are paid monthly at the café.',
  'docs/zh.txt': '员工每年享有带薪年假。猫不得入内。',
  'docs/zh2.txt': '每年的假期安排见公告，年底发布。',
  'docs/ja.txt': '経費精算はシステムで申請します。',
  'docs/th.txt': 'พนักงานมีวันลาพักร้อนทุกปี',
  'docs/ko.txt': '연차휴가는 매년 지급됩니다.',
};

test.each([
  ['paid leave', 'leave.txt'],
  ['POLICY', 'leave.txt'],
  ['cafe', 'pay.txt'],
  ['年假有几天', 'zh.txt'],
  ['猫', 'zh.txt'],
  ['精算の方法', 'ja.txt'],
  ['ｼｽﾃﾑ', 'ja.txt'],
  ['ลาพักร้อน', 'th.txt'],
  ['휴가를', 'ko.txt'],
  ['__proto__ constructor', undefined],
])('the best chunk for %s is in %s', async (query, name) => {
  expect((await searchIn(LIBRARY).names(query))[0]).toBe(name);
});

test('gives a list of at most `top` chunks, each with its origin', async () => {
  expect(await searchIn(LIBRARY, { search: 'docs/', top: 1 }).run({ question: 'staff paid monthly' })).toEqual([
    { title: 'pay.txt', text: LIBRARY['docs/pay.txt'], origin: 'docs/pay.txt#L1' },
  ]);
});

test('passes over hidden and ignored files and links, and names a broken file once', async () => {
  const unseen = [
    '.env.txt',
    '.notes/a.txt',
    'private.txt',
    'build/a.txt',
    'node_modules/a.txt',
    'a.chat.json',
    'key.pem',
    'sub/draft.txt',
  ];
  const { at, names, log } = searchIn({
    ...Object.fromEntries(
      [...unseen, 'seen.txt', 'sub/private.txt', '../outside/a.txt'].map((name) => [`docs/${name}`, '"word"']),
    ),
    '.gitignore': 'private.txt\n',
    'docs/.gitignore': 'build/\r\n',
    'docs/sub/.gitignore': 'draft*\n!private.txt',
    'docs/bad.pdf': 'word',
  });
  symlinkSync(at('outside'), at('docs/linked'), 'junction');
  symlinkSync(at('outside/a.txt'), at('docs/linked.txt'));
  expect(await names('word')).toEqual(['seen.txt', 'private.txt']);
  await names('word');
  expect(log.filter((line) => line.includes('bad.pdf'))).toHaveLength(1);
});

test('notices files that change, come and go', async () => {
  const { at, names } = searchIn({ 'docs/a.txt': 'apple', 'docs/b.txt': 'apple' });
  expect(await names('apple')).toEqual(['a.txt', 'b.txt']);
  writeFileSync(at('docs/a.txt'), 'mango and more');
  writeFileSync(at('docs/c.txt'), 'mango');
  rmSync(at('docs/b.txt'));
  expect(await Promise.all([names('apple'), names('mango')])).toEqual([[], ['c.txt', 'a.txt']]);
});

test('a stopped search leaves the next one whole', async () => {
  const { folder } = searchIn(LIBRARY);
  const search = createSearch();
  const request = { root: folder, folder, query: '猫', top: 5 };
  await expect(search(request, AbortSignal.abort())).rejects.toThrow();
  expect((await search(request, new AbortController().signal)).documents).toHaveLength(1);
});

test.each([
  [{ search: 'gone' }, { query: 'a' }, 'no such folder'],
  [{ search: 'docs', top: 0 }, { query: 'a' }, '"top"'],
  [{ search: 'docs' }, {}, '"query"'],
])('%j with %j is an error that the model can read', async (spec, args, message) => {
  expect(await searchIn(LIBRARY, spec).run(args)).toEqual({ error: expect.stringContaining(message) });
});

test('a folder outside the workspace needs approval', async () => {
  const { handler } = await searchIn({}, { search: folderWith(LIBRARY) }).find({});
  expect(handler.permission.summary).toContain('outside');
});
