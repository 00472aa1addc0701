import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { insertItems } from '../../src/json/edit';
import { assistant, user } from '../support/chat';
import { eventually, openChat, services, until } from './support/host';
import { gate, LOOKUP, lookupChat, onDisk, rolesIn, useServers } from './support/runs';

const { executeCommand } = vscode.commands;

describe('running a chat', () => {
  const serve = useServers();

  it('runs the loop, keeps what was written, and saves', async () => {
    await serve([LOOKUP, 'It is <co>Paid</co: 0:[0]>.']);
    const head = '{ // mine\r\n  "big": 12345678901234567890,';
    const document = await openChat(JSON.stringify(lookupChat(), null, 2).replaceAll('\n', '\r\n').replace('{', head));
    assert.deepEqual(await executeCommand('chatfile.run'), { status: 'answered' });
    const text = onDisk(document.uri);
    assert.equal(rolesIn(text), 'user assistant tool assistant');
    assert.ok(text.startsWith(head) && text.includes('<co>Paid</co: 0:[0]>'));
    assert.doesNotMatch(text, /[^\r]\n/);
  });

  it('does one thing for each step', async () => {
    await serve([LOOKUP, 'Paid.']);
    const document = await openChat(lookupChat());
    for (const roles of ['user assistant', 'user assistant tool', 'user assistant tool assistant']) {
      await executeCommand('chatfile.step');
      assert.equal(rolesIn(document.getText()), roles);
    }
  });

  it('does nothing on a finished answer, which Retry replaces', async () => {
    const server = await serve(['Second.']);
    const document = await openChat(lookupChat({ messages: [user('Hi'), assistant('First.')] }));
    assert.deepEqual(await executeCommand('chatfile.run'), { status: 'finished' });
    assert.equal(server.requests.length, 0);
    await executeCommand('chatfile.retry');
    assert.equal(rolesIn(document.getText()), 'user assistant');
    assert.match(document.getText(), /Second/);
  });

  it('keeps the old answer until a Retry has a whole new one', async () => {
    const stalled = { text: ['Half', ' of it'.repeat(200)], stallAfter: 600 };
    await serve([{ status: 400 }, stalled, LOOKUP, 'Second.']);
    const { runs } = await services();
    const document = await openChat(lookupChat({ messages: [user('Hi'), assistant('First.')] }));
    const before = document.getText();
    assert.equal((await executeCommand('chatfile.retry', document.uri)).failure.kind, 'refused');
    const running = executeCommand('chatfile.retry', document.uri);
    await until(() => runs.stateOf(document.uri).partial?.content);
    assert.equal(onDisk(document.uri), before);
    runs.stop(document.uri);
    await running;
    assert.equal(document.getText(), before);
    await executeCommand('chatfile.retry', document.uri);
    assert.equal(rolesIn(onDisk(document.uri)), 'user assistant tool assistant');
    assert.doesNotMatch(document.getText(), /First/);
  });

  it('takes a whole turn back with one Undo, though it ran hidden', async () => {
    await serve([LOOKUP, 'Paid.', 'Again.']);
    const { runs } = await services();
    const document = await openChat(lookupChat({ messages: [] }), { show: false });
    const texts = [document.getText()];
    for (const question of ['One?', 'Two?']) {
      await runs.start(document, { opening: ({ json }) => insertItems(json, ['messages'], [user(question)]) });
      texts.push(document.getText());
    }
    await vscode.window.showTextDocument(document);
    for (const [command, expected] of [
      ['undo', 1],
      ['undo', 0],
      ['redo', 1],
      ['redo', 2],
    ]) {
      await executeCommand(command);
      await eventually(() => assert.equal(document.getText(), texts[expected]));
    }
  });

  it('keeps finished steps and partial text after Stop, and carries on', async () => {
    const server = await serve([LOOKUP, { text: ['Half', ' of it'.repeat(200)], stallAfter: 600 }, 'Paid.']);
    const { runs } = await services();
    const document = await openChat(lookupChat());
    const running = executeCommand('chatfile.run');
    await until(() => runs.stateOf(document.uri)?.partial?.content);
    await executeCommand('chatfile.stop');
    assert.equal((await running).failure.kind, 'stopped');
    assert.equal(runs.stateOf(document.uri).partial.content, 'Half');
    assert.equal(rolesIn(onDisk(document.uri)), 'user assistant tool');
    await until(() => vscode.window.tabGroups.all.length === 2);
    await executeCommand('chatfile.run', document.uri);
    assert.equal(rolesIn(document.getText()), 'user assistant tool assistant');
    assert.equal(server.requests.length, 3);
  });

  it('carries a failed retry on with a plain Run, and then leaves the new answer alone', async () => {
    const server = await serve(['First.', { status: 401 }, 'Second.']);
    const document = await openChat(lookupChat());
    await executeCommand('chatfile.run');
    assert.equal((await executeCommand('chatfile.retry')).status, 'failed');
    assert.match(document.getText(), /First\./);
    assert.equal((await executeCommand('chatfile.run')).status, 'answered');
    assert.equal(rolesIn(document.getText()), 'user assistant');
    assert.match(document.getText(), /Second\./);
    assert.equal((await executeCommand('chatfile.run')).status, 'finished');
    assert.equal(server.requests.length, 3);
  });

  it('runs two files at once, and refuses a second run of one', async () => {
    const reply = gate();
    const server = await serve(() => ({ text: 'Done.', wait: reply }));
    const documents = [await openChat(lookupChat()), await openChat(lookupChat())];
    const both = Promise.all(documents.map(({ uri }) => executeCommand('chatfile.run', uri)));
    await until(() => server.requests.length === 2);
    assert.match((await executeCommand('chatfile.run')).failure.message, /running already/);
    reply.open();
    await both;
    for (const document of documents) assert.equal(rolesIn(document.getText()), 'user assistant');
  });

  it('runs a new, untitled chat on the default endpoint', async () => {
    await serve(['Plenty.']);
    await vscode.workspace.getConfiguration().update('chatfile.defaultEndpoint', 'scripted', true);
    await executeCommand('chatfile.newChatFile');
    const { document, selection } = vscode.window.activeTextEditor;
    assert.equal(document.getText(selection), 'What can you do?');
    await executeCommand('chatfile.run');
    assert.equal(rolesIn(document.getText()), 'user assistant');
  });

  it('makes a new chat in a folder without overwriting one', async () => {
    const folder = vscode.Uri.joinPath((await openChat('[]')).uri, '..');
    await executeCommand('chatfile.newChatFile', folder);
    await executeCommand('chatfile.newChatFile', folder);
    assert.deepEqual(readdirSync(folder.fsPath).sort(), ['a.chat.json', 'new-2.chat.json', 'new.chat.json']);
  });

  it('gives the line and column of a broken file, and sends nothing', async () => {
    const server = await serve([]);
    await openChat('{\n  "endpoint": "scripted"\n  "messages": []\n}');
    assert.match((await executeCommand('chatfile.run')).failure.message, /^Line 3, column 3: A comma is missing/);
    assert.equal(server.requests.length, 0);
  });

  it('does not save over bytes that the editor misread', async () => {
    await serve(['Oui.']);
    const bytes = Buffer.from(JSON.stringify(lookupChat({ messages: [user('Un café?')] })), 'latin1');
    const { uri } = await openChat(bytes);
    assert.match((await executeCommand('chatfile.run')).failure.message, /not UTF-8/);
    assert.deepEqual(readFileSync(uri.fsPath), bytes);
  });

  it('offers Run and Step in a lens, and Stop while it runs', async () => {
    const reply = gate();
    await serve([{ text: 'Done.', wait: reply }]);
    const { uri } = await openChat(lookupChat());
    const check = (present, absent) =>
      eventually(async () => {
        const lenses = await executeCommand('vscode.executeCodeLensProvider', uri, 100);
        const names = lenses.map(({ command }) => command.command.replace('chatfile.', ''));
        assert.deepEqual(
          names.filter((name) => [...present, ...absent].includes(name)),
          present,
        );
      });
    await check(['run', 'step'], ['stop', 'retry']);
    const running = executeCommand('chatfile.run');
    await check(['stop'], ['run', 'step']);
    reply.open();
    await running;
    await check(['run', 'retry'], ['stop']);
  });

  it('logs requests, retries and calls with their times, and no key', async () => {
    const echo = { status: 429, headers: { 'retry-after': '0' }, body: { message: 'Slow down, sk-log-secret' } };
    await serve([echo, LOOKUP, 'Paid.']);
    const { context, endpoints } = await services();
    const target = endpoints.named('scripted').value;
    await endpoints.keys.store(target, 'sk-log-secret');
    await openChat(lookupChat());
    await executeCommand('chatfile.run');
    for (const key of await endpoints.keys.list()) await endpoints.keys.forget(key);
    await eventually(() => {
      const log = readFileSync(path.join(context.logUri.fsPath, 'Chatfile.log'), 'utf8');
      const lines = [
        'request to http',
        'retry 1 in \\d+ ms',
        'reply in \\d+ ms',
        'lookup finished in \\d+ ms',
        'answered',
      ];
      assert.match(log, new RegExp(lines.join('[^]*')));
      assert.doesNotMatch(log, /sk-log-secret/);
    });
  });
});
