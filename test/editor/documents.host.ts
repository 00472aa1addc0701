import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { docxOf, run as wordRun } from '../documents/docx-file';
import { pdfOf } from '../documents/pdf-file';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { closeEditors, configure, eventually, openFiles } from './support/host';

const FILES = {
  'a.chat.json': { messages: [user('?'), calling(call('c', 'f')), result('c', 5), assistant('<co>5</co: 0:[0]>')] },
  'docs/leave.md': '# Leave\n\nStaff get 25 days.\nAsk first.\n',
  'docs/pay.pdf': pdfOf([['Cover'], ['Wages are paid monthly.']]),
  'docs/bad.pdf': 'no PDF',
};

const run = vscode.commands.executeCommand;
const beside = (chat, name) => vscode.Uri.joinPath(chat.uri, '..', name);
const valueOf = (chat) => JSON.parse(chat.getText());
const selected = ({ document, selection } = vscode.window.activeTextEditor) => document.getText(selection);

describe('documents', () => {
  afterEach(closeEditors);

  it('adds a folder from the explorer and renumbers, and removing its documents renumbers back', async () => {
    const chat = await openFiles(FILES);
    await run('chatfile.addToChat', beside(chat, 'docs'));
    const { documents, messages } = valueOf(chat);
    assert.deepEqual(
      documents.map(({ origin }) => origin),
      ['docs/leave.md#L1-L4', 'docs/pay.pdf#page=1', 'docs/pay.pdf#page=2'],
    );
    assert.equal(messages[3].content, '<co>5</co: 1:[0]>');
    for (const index of [2, 0, 0]) await run('chatfile.removeDocument', chat.uri, index);
    assert.deepEqual(valueOf(chat), { ...FILES['a.chat.json'], documents: [] });
  });

  it('adds the selection with its lines', async () => {
    const chat = await openFiles(FILES);
    const selection = new vscode.Range(2, 0, 3, 3);
    await vscode.window.showTextDocument(beside(chat, 'docs/leave.md'), {
      selection,
      viewColumn: vscode.ViewColumn.Beside,
    });
    await run('chatfile.addSelection');
    assert.deepEqual(valueOf(chat).documents, [
      { title: 'leave.md', text: 'Staff get 25 days.\nAsk', origin: 'docs/leave.md#L3-L4' },
    ]);
  });

  it('leads on to the cited words in the original file or page', async () => {
    const chat = await openFiles(FILES);
    await run(
      'chatfile.openOrigin',
      chat.uri,
      { file: 'docs/leave.md', line: 1, endLine: 4 },
      { spellings: ['25 days'] },
    );
    await eventually(() => assert.equal(selected(), '25 days'));
    await run('chatfile.openOrigin', chat.uri, { file: 'docs/pay.pdf', page: 2 }, { spellings: ['paid monthly'] });
    await eventually(() => assert.equal(selected(), 'paid monthly'));
  });

  it('adds a Word file, and leads on to the cited words in its text', async () => {
    const body = ['Memo', 'Everyone gets 28 days.'].map((text) => `<w:p>${wordRun(text)}</w:p>`).join('');
    const chat = await openFiles({ ...FILES, 'memo.docx': await docxOf(body) });
    await run('chatfile.addToChat', beside(chat, 'memo.docx'));
    assert.equal(valueOf(chat).documents[0].origin, 'memo.docx#L1-L3');
    await run('chatfile.openOrigin', chat.uri, { file: 'memo.docx', line: 1, endLine: 3 }, { spellings: ['28 days'] });
    await eventually(() => assert.equal(selected(), '28 days'));
  });

  it('searches a folder in a run', async () => {
    const server = await startModelServer([{ calls: [{ name: 'find', arguments: { query: 'wages' } }] }, 'Monthly.']);
    try {
      await configure({ 'chatfile.endpoints': { local: { type: 'vllm', baseUrl: server.baseUrl, model: 'm' } } });
      const tools = [tool('find', { query: { type: 'string' } })];
      const searching = { endpoint: 'local', tools, handlers: { find: { search: 'docs' } }, messages: [user('When?')] };
      const chat = await openFiles({ ...FILES, 'a.chat.json': searching });
      await run('chatfile.run', chat.uri);
      await eventually(() => assert.equal(valueOf(chat).messages[2].content[0].origin, 'docs/pay.pdf#page=2'));
    } finally {
      await configure({ 'chatfile.endpoints': undefined });
      await server.close();
    }
  });
});
