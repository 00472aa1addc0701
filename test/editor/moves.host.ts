import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { assistant, user } from '../support/chat';
import { eventually, openFiles, replaceText, services, until } from './support/host';
import { gate, useServers } from './support/runs';

const PROMPTED = (file) => ({ messages: [{ role: 'system', content: { $file: file } }, user('Hi')] });

async function project(files, options) {
  const document = await openFiles(files, options);
  const at = (name) => vscode.Uri.joinPath(document.uri, '../'.repeat(Object.keys(files)[0].split('/').length), name);
  const text = (name) => readFileSync(at(name).fsPath, 'utf8');
  return {
    document,
    at,
    text,
    has: (name) => existsSync(at(name).fsPath),
    saved: (name, value) => eventually(() => assert.deepEqual(JSON.parse(text(name)), value)),
    async move(names) {
      const edit = new vscode.WorkspaceEdit();
      for (const [from, to] of Object.entries(names)) edit.renameFile(at(from), at(to));
      assert.ok(await vscode.workspace.applyEdit(edit));
    },
  };
}

describe('a rename', () => {
  const serve = useServers();

  it('of a folder is followed from inside and outside, on disk', async () => {
    const { move, saved } = await project({
      'a.chat.json': { extends: 'shared/base.chat.json' },
      'shared/base.chat.json': PROMPTED('../prompt.md'),
      'prompt.md': 'Be brief.',
    });
    await move({ shared: 'lib/shared' });
    await saved('a.chat.json', { extends: 'lib/shared/base.chat.json' });
    await saved('lib/shared/base.chat.json', PROMPTED('../../prompt.md'));
  });

  it('of several files, with a recording among them or not, takes each recording once', async () => {
    const { move, saved, has } = await project({
      'a.chat.json': { extends: 'b.chat.json' },
      'b.chat.json': PROMPTED('prompt.md'),
      'a.recording.json': { of: 'a' },
      'b.recording.json': { of: 'b' },
      'prompt.md': 'Be brief.',
    });
    await move(
      Object.fromEntries(['a.chat.json', 'a.recording.json', 'b.chat.json'].map((one) => [one, `sub/${one}`])),
    );
    await saved('sub/b.chat.json', PROMPTED('../prompt.md'));
    await saved('sub/a.chat.json', { extends: 'b.chat.json' });
    await saved('sub/a.recording.json', { of: 'a' });
    await saved('sub/b.recording.json', { of: 'b' });
    assert.ok(!has('b.recording.json'));
  });

  it('of a base reaches more chats than the editor keeps open, and leaves them no tabs', async () => {
    const names = Array.from({ length: 80 }, (_, i) => `${i}.chat.json`);
    const chats = Object.fromEntries(names.map((name) => [name, { extends: 'base.chat.json' }]));
    const { move, saved } = await project({ 'base.chat.json': [], ...chats });
    await move({ 'base.chat.json': 'new.chat.json' });
    for (const name of names) await saved(name, { extends: 'new.chat.json' });
    const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(({ label }) => label));
    await eventually(() => assert.deepEqual(tabs(), ['new.chat.json']));
  });

  it('changes a chat that has unsaved work, and leaves it unsaved', async () => {
    const { document, move, saved } = await project({
      'a.chat.json': PROMPTED('prompt.md'),
      'b.chat.json': `\uFEFF{\r\n"messages":\n${JSON.stringify(PROMPTED('prompt.md').messages)}\r\n}`,
      'prompt.md': 'Be brief.',
    });
    await replaceText(document, '{', '{ "seed": 1,');
    await move({ 'prompt.md': 'system.md' });
    const other = await vscode.workspace.openTextDocument(vscode.Uri.joinPath(document.uri, '../b.chat.json'));
    await until(() => !other.isDirty);
    assert.deepEqual(JSON.parse(other.getText()), PROMPTED('system.md'));
    assert.deepEqual(JSON.parse(document.getText()), { seed: 1, ...PROMPTED('system.md') });
    assert.ok(document.isDirty);
    await saved('a.chat.json', PROMPTED('prompt.md'));
  });

  it('does not save an Undo of later work unasked', async () => {
    const { document, move, saved } = await project({ 'a.chat.json': PROMPTED('prompt.md'), 'prompt.md': 'Be brief.' });
    await move({ 'prompt.md': 'system.md' });
    await saved('a.chat.json', PROMPTED('system.md'));
    await until(() => !document.isDirty);
    await replaceText(document, '{', '{ "seed": 1,');
    await document.save();
    await vscode.commands.executeCommand('undo');
    await eventually(() => assert.deepEqual(JSON.parse(document.getText()), PROMPTED('system.md')));
    // Nothing tells that a save is not coming.
    await sleep(1000);
    assert.ok(document.isDirty);
    await saved('a.chat.json', { seed: 1, ...PROMPTED('system.md') });
  });

  it('of a running chat changes its paths when the run has ended', async () => {
    const reply = gate();
    const server = await serve(async () => (await reply, 'Hello'));
    const chat = { endpoint: 'scripted', model: 'm', ...PROMPTED('prompt.md') };
    const { document, move, text } = await project({ 'a.chat.json': chat, 'prompt.md': 'Be brief.' });
    const ending = (await services()).runs.start(document);
    await until(() => server.requests.length > 0);
    await move({ 'a.chat.json': 'sub/a.chat.json' });
    reply.open();
    await ending;
    await eventually(() => {
      const messages = JSON.parse(text('sub/a.chat.json')).messages.map(({ role, content }) => ({ role, content }));
      assert.deepEqual(messages, [...PROMPTED('../prompt.md').messages, assistant('Hello')]);
    });
  });
});
