import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { configure, openChat, openUntitled, replaceText, services, until } from './support/host';
import { gate, LOOKUP, lookupChat, onDisk, rolesIn, useServers } from './support/runs';

const { executeCommand } = vscode.commands;
const commented = JSON.stringify(lookupChat(), null, 2).replace('{', '{ // A note');
const sideFilesOf = ({ fsPath }) =>
  readdirSync(path.dirname(fsPath))
    .filter((name) => name.includes('.unsaved-'))
    .map((name) => readFileSync(path.join(path.dirname(fsPath), name), 'utf8'));
const WHOLE = 'user assistant tool assistant';

describe('a run loses nothing when its file is', () => {
  const serve = useServers();

  /** Starts a run and holds its first reply back until `finish`. */
  async function begin(document = undefined) {
    const reply = gate();
    const server = await serve([{ ...LOOKUP, wait: reply }, 'Paid.']);
    const { runs } = await services();
    document ??= await openChat(lookupChat());
    const running = runs.start(document, { quiet: true });
    await until(() => server.requests.length === 1);
    const state = runs.stateOf(document.uri);
    const finish = async () => {
      reply.open();
      await running;
      return (await vscode.workspace.openTextDocument(state.uri)).getText();
    };
    return { document, uri: document.uri, state, reply, finish };
  }

  async function rename(from, to) {
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(from, to);
    assert.ok(await vscode.workspace.applyEdit(edit));
  }

  it('typed in all the while', async () => {
    const { document, state, reply, finish } = await begin(await openChat(commented));
    reply.open();
    let typed = 0;
    for (; state.running && typed < 100; typed++) {
      await replaceText(document, ' note', 'x note');
      await sleep(typed * 5);
    }
    const text = await finish();
    assert.equal(rolesIn(text), WHOLE);
    assert.ok(text.includes(`// A${'x'.repeat(typed)} note`));
  });

  it('typed in with no pause at all', async () => {
    const { document, reply, finish } = await begin(await openChat(commented));
    reply.open();
    for (let typed = 0; typed < 60; typed++) await replaceText(document, ' note', 'x note');
    const text = await finish();
    assert.equal(rolesIn(text), WHOLE);
    assert.ok(text.includes(`// A${'x'.repeat(60)} note`));
  });

  it('given another question, under which the old reply is not saved', async () => {
    const { document, uri, state, finish } = await begin();
    await replaceText(document, 'T1 been', 'T2 been');
    assert.equal(rolesIn(await finish()), 'user');
    const [kept] = sideFilesOf(uri);
    assert.match(kept, /T1 been/);
    assert.equal(rolesIn(kept), 'user assistant');
    assert.match(state.outcome.failure.message, /conversation was changed.*a\.unsaved-\d+\.chat\.json/);
  });

  it('untitled, and given another question', async () => {
    const { document, finish } = await begin(await openUntitled(JSON.stringify(lookupChat())));
    await replaceText(document, 'T1 been', 'T2 been');
    assert.equal(rolesIn(await finish()), 'user');
    const copy = await until(() => vscode.window.visibleTextEditors.find((editor) => editor.document !== document));
    assert.equal(rolesIn(copy.document.getText()), 'user assistant');
  });

  it('replaced on disk by an older version', async () => {
    const answer = gate();
    const server = await serve([LOOKUP, { text: 'Paid.', wait: answer }]);
    const document = await openChat(lookupChat());
    const older = document.getText();
    const running = (await services()).runs.start(document, { quiet: true });
    await until(() => server.requests.length === 2);
    writeFileSync(document.uri.fsPath, older);
    answer.open();
    assert.equal((await running).status, 'failed');
    assert.equal(onDisk(document.uri), older);
    assert.deepEqual(sideFilesOf(document.uri).map(rolesIn), [WHOLE]);
  });

  it('taken back with Undo, which stops the run', async () => {
    const server = await serve([LOOKUP, { text: 'Paid.', wait: gate() }]);
    const document = await openChat(lookupChat());
    const before = document.getText();
    const running = executeCommand('chatfile.run');
    await until(() => server.requests.length === 2);
    await executeCommand('undo');
    assert.equal((await running).failure.kind, 'stopped');
    await until(() => document.getText() === before);
  });

  it('made read-only', async () => {
    const { document, uri, finish } = await begin();
    await configure({ 'files.readonlyInclude': { '**/a.chat.json': true } });
    const text = await finish().finally(() => configure({ 'files.readonlyInclude': undefined }));
    assert.equal(rolesIn(text), WHOLE);
    assert.equal(document.getText(), onDisk(uri));
    assert.equal(vscode.window.visibleTextEditors[0].document.isUntitled, true);
  });

  it('untitled, and saved', async () => {
    const uri = vscode.Uri.joinPath((await openChat('[]')).uri, '../named.chat.json');
    const editor = await vscode.window.showTextDocument(uri.with({ scheme: 'untitled' }));
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), JSON.stringify(lookupChat())));
    const { state, finish } = await begin(editor.document);
    await executeCommand('workbench.action.files.save');
    await until(() => state.uri.scheme === 'file');
    await finish();
    assert.equal(rolesIn(onDisk(uri)), WHOLE);
  });

  it('not valid JSON for a moment', async () => {
    const { document, state, reply, finish } = await begin();
    await replaceText(document, '"model"', '"seed": "model"');
    reply.open();
    await until(() => state.waiting);
    // The reply is on disk while it waits, in case the window closes.
    await until(() => sideFilesOf(document.uri).length === 1);
    assert.equal(rolesIn(sideFilesOf(document.uri)[0]), 'user assistant');
    await replaceText(document, '"seed": ', '"seed": 7, ');
    const text = await finish();
    assert.deepEqual(sideFilesOf(document.uri), []);
    assert.equal(rolesIn(text), WHOLE);
    assert.match(text, /"seed": 7/);
  });

  it('left broken, and the run is stopped', async () => {
    const { document, uri, state, reply, finish } = await begin();
    await replaceText(document, '"model"', 'oops "model"');
    reply.open();
    await until(() => state.waiting);
    (await services()).runs.stop(uri);
    assert.equal(rolesIn(await finish()), 'user assistant');
    assert.equal(state.uri.scheme, 'untitled');
    assert.match(document.getText(), /oops/);
  });

  it('closed', async () => {
    const { uri, finish } = await begin();
    await executeCommand('workbench.action.closeAllEditors');
    await finish();
    assert.equal(rolesIn(onDisk(uri)), WHOLE);
  });

  it('renamed', async () => {
    const { uri, finish } = await begin();
    const renamed = vscode.Uri.joinPath(uri, '../b.chat.json');
    await rename(uri, renamed);
    await finish();
    assert.equal(rolesIn(onDisk(renamed)), WHOLE);
    assert.ok(!existsSync(uri.fsPath));
  });

  it('in a folder that is renamed just as the reply comes', async () => {
    const { uri, reply, finish } = await begin();
    const folder = vscode.Uri.joinPath(uri, '..');
    const renamed = folder.with({ path: `${folder.path}-moved` });
    reply.open();
    await rename(folder, renamed);
    await finish();
    assert.equal(rolesIn(onDisk(vscode.Uri.joinPath(renamed, 'a.chat.json'))), WHOLE);
    assert.ok(!existsSync(folder.fsPath));
  });

  it('changed on disk', async () => {
    const { uri, finish } = await begin();
    writeFileSync(uri.fsPath, `// from outside\n${onDisk(uri)}`);
    await finish();
    assert.equal(rolesIn(onDisk(uri)), WHOLE);
    assert.match(onDisk(uri), /from outside/);
  });

  it('closed and deleted', async () => {
    const { uri, finish } = await begin();
    await executeCommand('workbench.action.closeAllEditors');
    rmSync(uri.fsPath);
    assert.equal(rolesIn(await finish()), WHOLE);
  });

  it('untitled, and closed', async () => {
    const { finish } = await begin(await openUntitled(JSON.stringify(lookupChat())));
    await executeCommand('workbench.action.revertAndCloseActiveEditor');
    assert.equal(rolesIn(await finish()), WHOLE);
  });
});
