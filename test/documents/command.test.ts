import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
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

describe('adding an edited file again', () => {
  const section = (name, fact) => `## ${name}\n\n${fact} ${'More words follow here. '.repeat(30)}\n\n`;
  const guide = (days, fee) =>
    section('Leave', `${days} days.`) + section('Hours', 'Nine to five.') + section('Fee', `${fee} euros.`);

  /** Adds two files, lets `change` alter the chat, and adds the first again in a new version. */
  async function addAgain(newText, change = () => {}) {
    const cwd = folderWith({ 'a.chat.json': { messages: [] }, 'guide.md': guide(25, 50), 'other.md': 'Other.' });
    const chatPath = path.join(cwd, 'a.chat.json');
    const read = () => JSON.parse(readFileSync(chatPath, 'utf8'));
    await chatfile(['documents', 'guide.md', 'other.md', '--into', 'a.chat.json'], { cwd });
    const chat = read();
    change(chat);
    writeFileSync(chatPath, JSON.stringify(chat, null, 2));
    writeFileSync(path.join(cwd, 'guide.md'), newText);
    const { stderr } = await chatfile(['documents', 'guide.md', '--into', 'a.chat.json'], { cwd });
    return { ...read(), stderr, facts: read().documents.map(({ text }) => /[\w ]+(?=\.)/.exec(text)[0]) };
  }

  test('puts the new version in the place of the old', async () => {
    const { facts, stderr } = await addAgain(guide(28, 20));
    expect(facts).toEqual(['28 days', 'Nine to five', '20 euros', 'Other']);
    expect(stderr).toContain('Replaced, as their file has changed: 2.');
  });

  test('keeps what an answer cites, and what has keys of the user, and says so', async () => {
    const { facts, messages, stderr } = await addAgain(guide(28, 20), (chat) => {
      chat.messages.push(assistant('<co>50 euros</co: 0:[2]>'));
      chat.documents[0].id = 'leave';
    });
    expect(facts).toEqual(['28 days', '25 days', 'Nine to five', '20 euros', '50 euros', 'Other']);
    expect(messages[0].content).toBe('<co>50 euros</co: 0:[4]>');
    expect(stderr).toMatch(/Kept from an earlier version.*: 2\./);
  });

  test('gives new lines to a cited chunk that has only moved', async () => {
    const cite = (chat) => chat.messages.push(assistant('<co>50 euros</co: 0:[2]>'));
    const { documents, messages } = await addAgain(
      section('Hours', 'Nine to five.') + section('Fee', '50 euros.'),
      cite,
    );
    expect(documents.map(({ origin }) => origin)).toEqual(['guide.md#L1-L3', 'guide.md#L5-L7', 'other.md#L1']);
    expect(messages[0].content).toBe('<co>50 euros</co: 0:[1]>');
  });
});
