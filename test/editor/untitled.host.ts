import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { user } from '../support/chat';
import { closeEditors, eventually, openChat, openUntitled } from './support/host';

const { executeCommand } = vscode.commands;
const TEXT = JSON.stringify([user('Hi')]);
const previews = () =>
  vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input, label }) => (input instanceof vscode.TabInputWebview ? label : []));

describe('the preview of an untitled chat', () => {
  afterEach(closeEditors);

  it('stays when the chat is saved, and follows the file from then on', async () => {
    const uri = vscode.Uri.joinPath((await openChat('[]', { show: false })).uri, '../first.chat.json');
    const editor = await vscode.window.showTextDocument(uri.with({ scheme: 'untitled' }));
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), TEXT));
    await executeCommand('chatfile.openPreview');
    await executeCommand('workbench.action.files.save');
    await eventually(() => assert.ok(editor.document.isClosed));
    const rename = new vscode.WorkspaceEdit();
    rename.renameFile(uri, vscode.Uri.joinPath(uri, '../second.chat.json'));
    await vscode.workspace.applyEdit(rename);
    await eventually(() => assert.deepEqual(previews(), ['Preview second.chat.json']));
  });

  it('closes when the chat is discarded', async () => {
    await openUntitled(TEXT);
    await executeCommand('chatfile.openPreview');
    await eventually(() => assert.equal(previews().length, 1));
    await executeCommand('workbench.action.revertAndCloseActiveEditor');
    await eventually(() => assert.deepEqual(previews(), []));
  });
});
