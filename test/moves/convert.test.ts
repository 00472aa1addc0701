import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { citationsOf, citedHashes } from '../../src/citations/resolve';
import { assistant, chatOf, tool, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';

test('convert --out gives a chat whose paths and citations hold in that folder', async () => {
  const base = {
    documents: [{ text: 'Five days.', origin: 'guide.md#L1' }],
    handlers: { find: { table: 'rows.csv' } },
  };
  const cited = Object.fromEntries(citedHashes(chatOf(base), [{ group: 0, item: 0 }]));
  const messages = [user('When?'), assistant('<co>Five days</co: 0:[0]>', { meta: { cited } })];
  const cwd = folderWith({
    'shared/base.chat.json': base,
    'shared/guide.md': 'Five days.',
    'shared/rows.csv': 'id\n1\n',
    'a.chat.json': { extends: 'shared/base.chat.json', tools: [tool('find')], messages },
  });
  expect(await chatfile(['convert', 'a.chat.json', '--out', 'out/deep'], { cwd })).toMatchObject({ exitCode: 0 });
  const text = readFileSync(path.join(cwd, 'out/deep/a-0001.chat.json'), 'utf8');
  expect(JSON.parse(text)).toMatchObject({
    documents: [{ origin: '../../shared/guide.md#L1' }],
    handlers: { find: { table: '../../shared/rows.csv' } },
  });
  expect(citationsOf(chatOf(text))[0].targets[0].state).toBe('ok');
});

test('so does each record of a data set', async () => {
  const record = JSON.stringify({ messages: [user('Hi')], template: 't.jinja' });
  const cwd = folderWith({ 't.jinja': 'x', 'set.jsonl': `${record}\n${record}\n` });
  await chatfile(['convert', 'set.jsonl', '--out', 'out'], { cwd });
  expect(JSON.parse(readFileSync(path.join(cwd, 'out/set-0002.chat.json'), 'utf8')).template).toBe('../t.jinja');
});
