import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { assistant, tool, user } from '../support/chat';
import { sharedProject, SYSTEM } from '../support/shared-chats';
import { eventually, openFiles, replaceText, until } from './support/host';
import { gate, LOOKUP, onDisk, rolesIn, useServers } from './support/runs';

const run = vscode.commands.executeCommand;
const faultsAt = (uri) =>
  vscode.languages.getDiagnostics(uri).filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning);
const rulesAt = (uri) => faultsAt(uri).map(({ code }) => code.value);
const at = (document, text) => document.positionAt(document.getText().indexOf(text) + 1);

describe('chats that share files', () => {
  const serve = useServers();

  /** Opens one chat of the project. The other files stay closed until a test opens them. */
  async function project(name, script = [], more = {}, options = {}) {
    const server = await serve(script);
    const files = sharedProject(more);
    const chat = await openFiles({ [`chats/${name}`]: undefined, ...files }, options);
    const uriOf = (file) => vscode.Uri.joinPath(chat.uri, '..', file);
    const open = async (file) => (await vscode.window.showTextDocument(uriOf(file), { preview: false })).document;
    return { server, chat, uriOf, open };
  }

  it('shows a finding once, in the unsaved shared file, and mends it from there', async () => {
    const { open } = await project('paid.chat.json');
    await open('ask.chat.json');
    const tools = await open('../app/tools.json');
    const text = tools.getText();
    await replaceText(tools, '"string"', '"str"');
    await eventually(() => assert.deepEqual(rulesAt(tools.uri), ['type-name']));
    const [{ range }] = faultsAt(tools.uri);
    assert.equal(tools.getText(range), '"str"');
    const fixes = await run('vscode.executeCodeActionProvider', tools.uri, range, 'quickfix');
    assert.equal(fixes.filter(({ edit }) => edit).length, 1);
    await vscode.workspace.applyEdit(fixes.find(({ edit }) => edit).edit);
    assert.equal(tools.getText(), text);
    await eventually(() => assert.deepEqual(rulesAt(tools.uri), []));
  });

  it('follows a shared file that is changed, deleted and made again on disk', async () => {
    const { chat, uriOf } = await project('paid.chat.json', [], {}, { watched: true });
    const tools = uriOf('../app/tools.json');
    const text = onDisk(tools);
    await run('vscode.executeLinkProvider', chat.uri);
    writeFileSync(tools.fsPath, text.replace('"lookup"', '"find"'));
    await eventually(() => assert.deepEqual(rulesAt(chat.uri), ['undeclared-tool']));
    rmSync(tools.fsPath);
    await eventually(() => assert.deepEqual(rulesAt(uriOf('base.chat.json')), ['broken-reference']));
    writeFileSync(tools.fsPath, text);
    await eventually(() => assert.deepEqual([chat.uri, uriOf('base.chat.json')].flatMap(rulesAt), []));
  });

  it('reports the missing table of a handler until it is there', async () => {
    const own = { extends: 'base.chat.json', messages: [user('?')], handlers: { lookup: { table: 't.csv' } } };
    const { chat, uriOf } = await project('t.chat.json', [], { 'chats/t.chat.json': own }, { watched: true });
    await eventually(() => assert.deepEqual(rulesAt(chat.uri), ['missing-file']));
    await vscode.workspace.fs.writeFile(uriOf('t.csv'), Buffer.from('id\nT1\n'));
    await eventually(() => assert.deepEqual(rulesAt(chat.uri), []));
  });

  it('completes paths, links them, and goes to definitions in other files', async () => {
    const { chat, uriOf } = await project('paid.chat.json');
    const { items } = await run('vscode.executeCompletionItemProvider', chat.uri, at(chat, '"base.chat'));
    assert.ok(items.some(({ label }) => label === 'base.chat.json'));
    const links = await run('vscode.executeLinkProvider', chat.uri);
    assert.deepEqual(
      links.map(({ target }) => target.path),
      [uriOf('base.chat.json').path],
    );
    const targetAt = async (text) => (await run('vscode.executeDefinitionProvider', chat.uri, at(chat, text)))[0];
    assert.equal((await targetAt('base.chat')).targetUri.path, uriOf('base.chat.json').path);
    assert.equal((await targetAt('5 days')).targetUri.path, uriOf('base.chat.json').path);
    const { targetUri, targetRange } = await targetAt('lookup');
    assert.equal((await vscode.workspace.openTextDocument(targetUri)).getText(targetRange), 'lookup');
  });

  it('finds and renames a tool in the files that are closed too', async () => {
    const { chat, uriOf } = await project('paid.chat.json');
    const places = await run('vscode.executeReferenceProvider', chat.uri, at(chat, 'lookup'));
    const names = places.map(({ uri }) => path.basename(uri.path)).sort();
    assert.deepEqual(names, ['ask.chat.json', 'base.chat.json', 'paid.chat.json', 'tools.json']);
    await vscode.workspace.applyEdit(
      await run('vscode.executeDocumentRenameProvider', chat.uri, at(chat, 'lookup'), 'find'),
    );
    for (const name of ['ask.chat.json', 'base.chat.json', 'paid.chat.json', '../app/tools.json']) {
      const document = await vscode.workspace.openTextDocument(uriOf(name));
      assert.match(document.getText(), /"find"/);
      assert.doesNotMatch(document.getText(), /"lookup"/);
      await document.save();
    }
  });

  const TOOLS = '{"note": "😀", "tools": [{"name": "lookup"},\r\n\t{"name": "other"}]}\r\n';
  for (const [what, saved] of [
    ['a byte-order mark', `\uFEFF${TOOLS}`],
    ['UTF-16', Buffer.from(`\uFEFF${TOOLS}`, 'utf16le')],
  ]) {
    it(`renames at the right place in a shared file with CRLF and ${what}`, async () => {
      const { chat, open } = await project('paid.chat.json', [], { 'app/tools.json': saved });
      await vscode.workspace.applyEdit(
        await run('vscode.executeDocumentRenameProvider', chat.uri, at(chat, 'lookup'), 'find'),
      );
      assert.equal((await open('../app/tools.json')).getText(), TOOLS.replace('lookup', 'find'));
      await vscode.workspace.saveAll();
    });
  }

  it('runs with the unsaved prompt, and writes, retries and saves a test only in its own file', async () => {
    const { server, chat, uriOf, open } = await project('ask.chat.json', [LOOKUP, 'Paid.', 'Yes, paid.']);
    const base = onDisk(uriOf('base.chat.json'));
    await replaceText(await open('../app/system.md'), 'small', 'large');
    assert.equal((await run('chatfile.run', chat.uri)).status, 'answered');
    assert.match(server.requests[0].body.messages[0].content, /large shop/);
    assert.equal(server.requests[0].body.tools[0].function.name, 'lookup');
    assert.equal((await run('chatfile.retry', chat.uri)).status, 'answered');
    assert.equal(rolesIn(onDisk(chat.uri)), 'user assistant tool assistant');
    assert.match(onDisk(chat.uri), /Yes, paid/);
    await run('chatfile.saveAsTest', chat.uri);
    assert.match(chat.getText(), /"arguments"[^]*"expect"|"expect"[^]*"arguments"/);
    assert.equal((await open('base.chat.json')).getText(), base);
    assert.equal(onDisk(uriOf('../app/system.md')), SYSTEM);
  });

  it('keeps the reply when the base is edited during the run', async () => {
    const reply = gate();
    const { server, chat, open } = await project('ask.chat.json', [{ text: 'Paid.', wait: reply }]);
    const running = run('chatfile.run', chat.uri);
    await until(() => server.requests.length === 1);
    await replaceText(
      await open('base.chat.json'),
      '"messages": [',
      '"messages": [{"role": "system", "content": "x"},',
    );
    reply.open();
    assert.equal((await running).status, 'answered');
    assert.equal(rolesIn(onDisk(chat.uri)), 'user assistant');
  });

  it('keeps the reply out of the chat when the base gains a question during the run', async () => {
    const reply = gate();
    const { server, chat, open } = await project('ask.chat.json', [{ text: 'Paid.', wait: reply }]);
    const running = run('chatfile.run', chat.uri);
    await until(() => server.requests.length === 1);
    await replaceText(await open('base.chat.json'), '"messages": [', '"messages": [{"role": "user", "content": "x"},');
    reply.open();
    assert.notEqual((await running).status, 'answered');
    assert.equal(rolesIn(onDisk(chat.uri)), 'user');
  });

  it('never retries an inherited answer, and sends nothing without its base', async () => {
    const { server, chat } = await project('a.chat.json', [], {
      'chats/a.chat.json': { extends: 'done.chat.json' },
      'chats/done.chat.json': { extends: 'base.chat.json', messages: [user('?'), assistant('!')] },
    });
    assert.equal((await run('chatfile.retry', chat.uri)).status, 'finished');
    await replaceText(chat, 'done.chat', 'gone.chat');
    assert.match((await run('chatfile.run', chat.uri)).failure.message, /^Line 2, .*gone\.chat\.json/);
    assert.equal(server.requests.length, 0);
  });

  it('names the inherited endpoint in the lens, and copies the whole chat', async () => {
    const { chat } = await project('ask.chat.json');
    const lenses = await run('vscode.executeCodeLensProvider', chat.uri);
    assert.equal(lenses.at(-1).command.title, 'scripted · m');
    await run('chatfile.copyAs', chat.uri, 'openai');
    const copied = await vscode.env.clipboard.readText();
    assert.match(copied, /small shop[^]*The lookup tool/);
    assert.doesNotMatch(copied, /\$file|extends/);
  });

  it('removes only a document of its own, and renumbers in the joined list', async () => {
    const own = {
      extends: 'base.chat.json',
      documents: ['a', 'b'],
      messages: [user('?'), assistant('<co>b</co: 0:[2]>')],
    };
    const { chat, open } = await project('d.chat.json', [], { 'chats/d.chat.json': own });
    await run('chatfile.removeDocument', chat.uri, 0);
    await run('chatfile.removeDocument', chat.uri, 1);
    const { documents, messages } = JSON.parse(chat.getText());
    assert.deepEqual([documents, messages[1].content], [['b'], '<co>b</co: 0:[1]>']);
    assert.ok(!(await open('base.chat.json')).isDirty);
  });

  it('extracts to a new file, reuses an equal one, and overwrites no other', async () => {
    const copy = { messages: [{ role: 'system', content: SYSTEM }, user('?')], tools: [tool('f')] };
    const { chat, uriOf } = await project('copy.chat.json', [], { 'chats/copy.chat.json': copy });
    const extract = async (text, title, name) => {
      const range = new vscode.Range(at(chat, text), at(chat, text));
      const actions = await run('vscode.executeCodeActionProvider', chat.uri, range, 'refactor.extract');
      const { command } = actions.find((action) => action.title.endsWith(title));
      await run(command.command, ...command.arguments, name);
    };
    await extract('"f"', 'All Tools', '../app/tools.json');
    assert.deepEqual(JSON.parse(chat.getText()), copy);
    await extract('"f"', 'All Tools', 'new/tools.json');
    await extract('small shop', 'Text', '../app/system.md');
    const { messages, tools } = JSON.parse(chat.getText());
    assert.deepEqual([messages[0].content, tools], [{ $file: '../app/system.md' }, { $file: 'new/tools.json' }]);
    assert.ok(existsSync(uriOf('new/tools.json').fsPath));
    assert.deepEqual(JSON.parse(readFileSync(uriOf('new/tools.json').fsPath, 'utf8')), copy.tools);
  });
});
