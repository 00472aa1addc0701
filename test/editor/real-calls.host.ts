import assert from 'node:assert/strict';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { call, calling, user } from '../support/chat';
import { configure, openChat, replaceText, services } from './support/host';
import { lookupChat, onDisk, rolesIn, useServers } from './support/runs';

const PENDING = lookupChat({
  messages: [user('Hi'), calling(call('c1', 'lookup', { id: 'T1' }))],
  handlers: { lookup: { command: ['pay'] } },
});

describe('a call that has effects', () => {
  useServers();
  const filesBeside = ({ uri }) => readdirSync(path.dirname(uri.fsPath)).sort();

  /** Steps the chat. `calls` has what the disk held at each start of the handler. */
  async function step(document) {
    const { runs } = await services();
    const { tools } = runs;
    const calls = [];
    const run = async () => {
      const result = calls.push({ chat: JSON.parse(onDisk(document.uri)), files: filesBeside(document) });
      return { ok: true, value: { result, crashed: false } };
    };
    runs.tools = async () => ({ handlers: { find: async () => ({ hasEffects: true, run }) } });
    const outcome = await runs.start(document, { step: true, quiet: true }).finally(() => (runs.tools = tools));
    return { outcome, calls };
  }

  it('is marked on disk before it starts, with the file locked for as long as the run lasts', async () => {
    const document = await openChat(PENDING);
    const { calls } = await step(document);
    assert.deepEqual(calls[0].chat.messages[1].meta.started, ['c1']);
    assert.deepEqual(calls[0].files, [`.a.chat.json.lock-${process.pid}`, 'a.chat.json']);
    assert.deepEqual(filesBeside(document), ['a.chat.json']);
  });

  it('does not start while another process runs the file', async () => {
    const document = await openChat(PENDING);
    const claim = path.join(document.uri.fsPath, `../.a.chat.json.lock-${process.ppid}`);
    writeFileSync(claim, '');
    const { outcome, calls } = await step(document);
    assert.match(outcome.failure.message, /is running it/);
    assert.deepEqual(calls, []);
    rmSync(claim);
    assert.equal((await step(document)).calls.length, 1);
  });

  it('starts although a key is pressed while its mark is being saved', async () => {
    const document = await openChat(PENDING);
    // A comment, since a result is kept out of a chat whose question has changed.
    const typist = vscode.workspace.onWillSaveTextDocument(() => {
      typist.dispose();
      setTimeout(() => void replaceText(document, '{', '{ // typed'));
    });
    assert.equal((await step(document)).calls.length, 1);
    assert.equal(rolesIn(document.getText()), 'user assistant tool');
    assert.match(document.getText(), /typed/);
  });

  it('does not start if its mark cannot be saved over a newer file', async () => {
    const document = await openChat(PENDING);
    await replaceText(document, 'Hi', 'Unsaved');
    const newer = `// from outside\n${onDisk(document.uri)}`;
    writeFileSync(document.uri.fsPath, newer);
    const { outcome, calls } = await step(document);
    assert.match(outcome.failure.message, /could not be saved/);
    assert.deepEqual(calls, []);
    assert.equal(onDisk(document.uri), newer);
    assert.doesNotMatch(document.getText(), /"c1"\s*\]/);
  });

  it('does not start in a read-only file, which could not tell of it', async () => {
    await configure({ 'files.readonlyInclude': { '**/a.chat.json': true } });
    try {
      const document = await openChat(PENDING);
      const { outcome, calls } = await step(document);
      assert.match(outcome.failure.message, /could not be saved/);
      assert.deepEqual(calls, []);
    } finally {
      await configure({ 'files.readonlyInclude': undefined });
    }
  });
});
