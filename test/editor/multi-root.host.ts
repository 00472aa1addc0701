import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { call, calling, user } from '../support/chat';
import { writeFiles } from '../support/files';
import { closeEditors, openUntitled, services, until } from './support/host';
import { lookupChat } from './support/runs';

const { workspace } = vscode;
const pending = (lookup) =>
  JSON.stringify(
    lookupChat({ messages: [user('?'), calling(call('c1', 'lookup', { id: 'T1' }))], handlers: { lookup } }),
  );

/** Answers the chat's call. Whatever needs approval is refused, and given as `asked`. */
async function step(document) {
  const { runs } = await services();
  const { tools } = runs;
  const asked = [];
  const approve = async ({ summary, details }) => !asked.push(summary, ...details);
  runs.tools = async (...args) => ({ ...(await tools(...args)), approve });
  await runs.start(document, { step: true, quiet: true }).finally(() => (runs.tools = tools));
  return { asked: asked.join('\n'), result: JSON.parse(document.getText()).messages[2]?.content };
}

describe('a workspace of several folders', () => {
  const [one, two] = workspace.workspaceFolders.map(({ uri }) => uri.fsPath);
  const outside = path.join(one, '../outside.csv');
  let count = 0;
  function openIn(folder, lookup) {
    const name = `chats/${++count}.chat.json`;
    writeFiles(folder, { [name]: pending(lookup) });
    return workspace.openTextDocument(path.join(folder, name));
  }

  before(async () => {
    writeFiles(path.dirname(outside), { 'outside.csv': 'id,from\nT1,outside\n' });
    for (const folder of [one, two]) {
      writeFiles(folder, { 't.csv': `id,from\nT1,${path.basename(folder)}\n`, 'f.py': '', 'env/python': '' });
      chmodSync(path.join(folder, 'env/python'), 0o755);
      const settings = workspace.getConfiguration('chatfile', vscode.Uri.file(folder));
      await settings.update('pythonPath', '${workspaceFolder}/env/python', vscode.ConfigurationTarget.WorkspaceFolder);
    }
  });
  afterEach(closeEditors);

  for (const [what, open, from] of [
    ["from the file's own folder", () => openIn(two, { table: '../t.csv' }), 'two'],
    ['into another folder, without asking', () => openIn(two, { table: '../../one/t.csv' }), 'one'],
    ['of an untitled chat from the first folder', () => openUntitled(pending({ table: 't.csv' })), 'one'],
  ]) {
    it(`follows a path ${what}`, async () => {
      assert.deepEqual(await step(await open()), { asked: '', result: [{ id: 'T1', from }] });
    });
  }

  it('asks before it reads between the folders', async () => {
    assert.match((await step(await openIn(two, { table: outside }))).asked, /outside the workspace/);
  });

  for (const [what, open, folder] of [
    ["a file's own folder", () => openIn(two, { function: '../f.py#f' }), two],
    ['the first folder for an untitled chat', () => openUntitled(pending({ function: 'f.py#f' })), one],
  ]) {
    it(`takes the Python of ${what}`, async () => {
      const { asked } = await step(await open());
      assert.ok(asked.includes(`Interpreter: ${path.join(folder, 'env/python')}`), asked);
    });
  }

  describe('of which one is virtual', () => {
    const files = new Map();
    const stat = ({ path }) => {
      if (path !== '/' && !files.has(path)) throw vscode.FileSystemError.FileNotFound();
      const type = path === '/' ? vscode.FileType.Directory : vscode.FileType.File;
      return { type, ctime: 0, mtime: 0, size: files.get(path)?.length ?? 0 };
    };
    const openVirtual = (name, lookup) => {
      files.set(name, Buffer.from(pending(lookup)));
      return workspace.openTextDocument(vscode.Uri.from({ scheme: 'memory', path: name }));
    };

    before(async () => {
      workspace.registerFileSystemProvider('memory', {
        onDidChangeFile: new vscode.EventEmitter().event,
        watch: () => ({ dispose() {} }),
        stat,
        readDirectory: () => [],
        createDirectory() {},
        delete() {},
        rename() {},
        readFile: (uri) => stat(uri) && files.get(uri.path),
        writeFile: ({ path }, bytes) => void files.set(path, bytes),
      });
      assert.ok(workspace.updateWorkspaceFolders(2, 0, { uri: vscode.Uri.parse('memory:/') }));
      await until(() => workspace.workspaceFolders.length === 3);
    });

    it('runs a chat there, and saves it', async () => {
      await step(await openVirtual('/mock.chat.json', { mock: [{ result: 'Paid' }] }));
      assert.equal(JSON.parse(Buffer.from(files.get('/mock.chat.json'))).messages[2].content, 'Paid');
    });

    for (const [what, open] of [
      ['there', () => openVirtual('/table.chat.json', { table: outside })],
      ['on the disk', () => openIn(two, { table: outside })],
    ]) {
      it(`does not take its root for the disk's, for a chat ${what}`, async () => {
        assert.match((await step(await open())).asked, /outside the workspace/);
      });
    }
  });
});
