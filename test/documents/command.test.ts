import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { assistant, call, calling, result } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { ENCRYPTED_PDF, pdfOf } from './pdf-file';

const FILES = {
  'chats/a.chat.json': { messages: [calling(call('c', 'f')), result('c', 5), assistant('<co>5</co: 0:[0]>')] },
  '文档/a.md': '# A\nText.',
  '文档/b.pdf': pdfOf([['Page one.']]),
  '文档/locked.pdf': ENCRYPTED_PDF,
  '文档/logo.png': new Uint8Array([0x89, 0]),
};

test('adds a folder once, renumbers, and names what it skips', async () => {
  const cwd = folderWith(FILES);
  const add = () => chatfile(['documents', '文档', '--into', 'chats/a.chat.json'], { cwd });
  expect(await add()).toMatchObject({
    exitCode: 0,
    stdout: '',
    stderr: expect.stringMatching(/logo\.png[^]*locked\.pdf: it is encrypted/),
  });
  expect((await add()).stderr).toContain('Already there: 2');
  const { documents, messages } = JSON.parse(readFileSync(path.join(cwd, 'chats/a.chat.json'), 'utf8'));
  expect(documents.map(({ origin }) => origin)).toEqual(['../文档/a.md#L1-L2', '../文档/b.pdf#page=1']);
  expect(messages[2].content).toBe('<co>5</co: 1:[0]>');
});

test('prints the documents when no chat is named', async () => {
  const { stdout } = await chatfile(['documents', '文档/a.md'], { cwd: folderWith(FILES) });
  expect(JSON.parse(stdout)).toEqual([{ title: 'A', text: '# A\nText.', origin: '文档/a.md#L1-L2' }]);
});

test.each([
  ['gone.md', 'no such file'],
  ['文档/logo.png', 'logo.png'],
  ['chats/a.chat.json', '--into'],
])('refuses %s', async (file, message) => {
  expect(await chatfile(['documents', file], { cwd: folderWith(FILES) })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});
