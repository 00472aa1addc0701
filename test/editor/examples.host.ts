import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { assistant, user } from '../support/chat';
import { closeEditors, openChat, openFiles, services } from './support/host';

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

  describe('in a folder of the workspace, with nothing set up', () => {
    const filesOf = (name, change = (text) => text) => {
      const read = (file) => readFileSync(`${extensionPath}/examples/${file}`, 'utf8');
      const others = [`${name}.recording.json`, 'payments.csv'].map((file) => [file, read(file)]);
      return { [`${name}.chat.json`]: change(read(`${name}.chat.json`)), ...Object.fromEntries(others) };
    };

    for (const name of ['payments', 'sales-report']) {
      it(`Run replays ${name}, and says so`, async () => {
        const { uri } = await openFiles(filesOf(name));
        assert.deepEqual(await executeCommand('chatfile.run'), { status: 'answered' });
        assert.match((await services()).runs.stateOf(uri).notes.join(), /No endpoint is set up.*replayed from/);
      });
    }

    it('Run asks for an endpoint once the question is another', async () => {
      await openFiles(filesOf('payments', (text) => text.replace('T1001?', 'T1002?')));
      assert.match((await executeCommand('chatfile.run')).failure.message, /No endpoint is named/);
    });
  });

  it('keeps the answer of a file that has no recording', async () => {
    const document = await openChat([user('Hi'), assistant('Mine.')]);
    await executeCommand('chatfile.replay');
    assert.match(document.getText(), /Mine/);
  });
});
