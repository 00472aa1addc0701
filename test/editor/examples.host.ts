import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import * as vscode from 'vscode';
import { assistant, user } from '../support/chat';
import { closeEditors, openChat, services } from './support/host';

const { executeCommand } = vscode.commands;
const { extensionPath } = vscode.extensions.getExtension('chatfile.chatfile');
const recorded = readdirSync(`${extensionPath}/examples`).flatMap(
  (file) => /^(.*)\.recording\.json$/.exec(file)?.[1] ?? [],
);

describe('examples and recordings', () => {
  afterEach(closeEditors);

  it('has recorded examples', () => assert.ok(recorded.length >= 3));

  for (const name of recorded) {
    it(`runs a copy of ${name} from its recording, says so, and can replay it again`, async () => {
      await executeCommand('chatfile.openExample', name);
      const { document } = vscode.window.visibleTextEditors.find(
        (editor) => editor.document.languageId === 'chat-json',
      );
      assert.ok(!document.fileName.startsWith(extensionPath));
      for (const command of ['chatfile.run', 'chatfile.replay']) {
        assert.deepEqual(await executeCommand(command, document.uri), { status: 'answered' });
        assert.match((await services()).runs.stateOf(document.uri).notes[0], /replayed from/);
      }
    });
  }

  it('keeps the answer of a file that has no recording', async () => {
    const document = await openChat([user('Hi'), assistant('Mine.')]);
    await executeCommand('chatfile.replay');
    assert.match(document.getText(), /Mine/);
  });
});
