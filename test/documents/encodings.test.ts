import { describe, expect, test } from 'vitest';
import { call, calling } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';

const bytes = (text) => Buffer.from(text, 'latin1');
const FILES = {
  'utf16.csv': Buffer.from('\uFEFFid\tname\r\nT1\tJosé €5\r\n', 'utf16le'),
  'cp1252.csv': bytes('id,name\r\nT1,Jos\xe9 \x805\r\n'),
  'gbk.csv': bytes('id,name\r\nT1,\xd5\xc5\xc8\xfd\r\n'),
  'cp1252.html': bytes('<meta charset="windows-1252"><p>Jos\xe9 \x805'),
  'resaved.html': '<meta charset="gb2312"><p>张三',
  'mixed/old.txt': bytes('name \xd5\xc5\xc8\xfd'),
  'mixed/new.txt': 'name 李四',
};
const READABLE = [
  ['utf16.csv', undefined, 'José €5'],
  ['cp1252.csv', 'windows-1252', 'José €5'],
  ['gbk.csv', 'GBK', '张三'],
];

const documents = (...args) => chatfile(['documents', ...args], { cwd: folderWith(FILES) });

/** Everything that is printed when the handler answers one call. */
async function answer(handler, args) {
  const chat = { handlers: { find: handler }, messages: [calling(call('c', 'find', args))] };
  const cwd = folderWith({ ...FILES, 'a.chat.json': chat });
  return (await chatfile(['run', 'a.chat.json', '--step'], { cwd, all: true })).all;
}

describe('documents', () => {
  test.each([...READABLE, ['cp1252.html', undefined, 'José €5'], ['resaved.html', undefined, '张三']])(
    'reads %s with the encoding %s',
    async (file, encoding, text) => {
      expect((await documents(file, ...(encoding ? ['--encoding', encoding] : []))).stdout).toContain(text);
    },
  );

  test('in a folder, --encoding leaves the files in UTF-8 as they are', async () => {
    const { stdout } = await documents('mixed', '--encoding', 'gbk');
    expect(JSON.parse(stdout).map(({ text }) => text)).toEqual(['name 李四', 'name 张三']);
  });

  test.each([
    [['gbk.csv'], 'name its encoding with --encoding'],
    [['gbk.csv', '--encoding', 'ansi'], 'It must be the name of an encoding'],
  ])('%j says how to go on', async (args, words) => {
    expect(await documents(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(words) });
  });
});

describe('handlers', () => {
  test.each(READABLE)('a table reads %s with the encoding %s', async (table, encoding, name) => {
    expect(await answer({ table, encoding }, { id: 'T1' })).toContain(name);
  });

  test('a search reads a folder of mixed files', async () => {
    expect(await answer({ search: 'mixed', encoding: 'gbk' }, { query: 'name' })).toMatch(/李四[^]*张三/);
  });

  test.each([{ table: 'gbk.csv' }, { search: 'gbk.csv' }, { table: 'gbk.csv', encoding: 'ansi' }])(
    '%j names the key',
    async (handler) => {
      expect(await answer(handler, { id: 'T1' })).toMatch(/encoding\\?".*windows-1252/);
    },
  );
});
