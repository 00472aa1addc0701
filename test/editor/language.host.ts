import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { closeEditors, configure, eventually, openChat, openFiles, replaceText, services, until } from './support/host';

const run = vscode.commands.executeCommand;
const diagnosticsOf = (document) => vscode.languages.getDiagnostics(document.uri);
const rulesOf = (document) =>
  diagnosticsOf(document)
    .map(({ code }) => code.value)
    .sort();
const at = (document, text, shift = 1) => document.positionAt(document.getText().indexOf(text) + shift);

const GOOD = `{
  // Comments and trailing commas are fine.
  "messages": [
    { "role": "user", "content": "Weather in Oslo?" },
    { "role": "assistant", "tool_calls": [{ "id": "call00001", "function": { "name": "weather", "arguments": "{}" } }] },
    { "role": "tool", "tool_call_id": "call00001", "name": "weather", "content": { "sky": "rain ![x](http://a/b)" } },
    { "role": "assistant", "content": "It is <co>rain</co: 0:[0]>." },
  ],
  "tools": [
    { "type": "function", "function": { "name": "weather", "description": "The sky now.", "parameters": { "type": "object", "properties": { "city": { "type": "string" } } } } }
  ],
  "tool_choice": { "type": "function", "function": { "name": "weather" } },
  "handlers": { "weather": { "mock": [{ "result": 12345678901234567890 }] } },
  "expect": { "calls": [{ "name": "weather" }] }
}`;

const FAULTY = GOOD.replace('"string"', '"str"')
  .replace('"role": "user"', '"role": "User"')
  .replace('"{}"', '"{\\"city\\": [], \\"n\\": \\"😀\\"}"')
  .replace('"tools"', '"temperature": "hot", "seed": 1, "seed": 2, "modle": "x", "rules": { "gone": "off" }, "tools"');

describe('the chat-json language', () => {
  afterEach(closeEditors);

  for (const [what, text, count] of [
    ['faults of every kind', FAULTY, 7],
    ['a syntax error', GOOD.replace('"user",', '"user"'), 1],
  ]) {
    it(`shows ${what} once, as the command line does`, async () => {
      const document = await openChat(text);
      const cli = path.join((await services()).context.extensionPath, 'dist/cli/main.js');
      const printed = (() => {
        try {
          const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
          return execFileSync(process.execPath, [cli, 'check', '--json', document.fileName], { env });
        } catch (error) {
          return error.stdout;
        }
      })();
      const expected = JSON.parse(printed).map((one) => [
        one.line,
        one.column,
        one.endColumn,
        one.rule,
        one.severity,
        one.message,
      ]);
      assert.equal(expected.length, count);
      await eventually(() => {
        const shown = diagnosticsOf(document)
          .sort((a, b) => a.range.start.compareTo(b.range.start))
          .map(({ range: { start, end }, code, severity, message }) => {
            assert.ok(existsSync(code.target.fsPath));
            return [
              start.line + 1,
              start.character + 1,
              end.character + 1,
              code.value,
              ['error', 'warning'][severity],
              message,
            ];
          });
        assert.deepEqual(shown, expected);
      });
    });
  }

  it('follows typing, and mends with a quick fix', async () => {
    const document = await openChat(GOOD);
    await replaceText(document, '"string"', '"str"');
    const [{ range }] = await until(() => rulesOf(document).join() === 'type-name' && diagnosticsOf(document));
    const [fix] = await until(async () => {
      const actions = await run('vscode.executeCodeActionProvider', document.uri, range, 'quickfix');
      return actions.length > 0 && actions;
    });
    await vscode.workspace.applyEdit(fix.edit);
    assert.equal(document.getText(), GOOD);
    await eventually(() => assert.deepEqual(rulesOf(document), []));
  });

  it('fixes all that keeps the meaning', async () => {
    const document = await openChat(FAULTY);
    await until(() => rulesOf(document).length > 0);
    await run('editor.action.fixAll');
    const fixed = FAULTY.replace('"str"', '"string"').replace('"User"', '"user"');
    await eventually(() => assert.equal(document.getText(), fixed));
  });

  it('follows chatfile.json and the default endpoint', async () => {
    const text = GOOD.replaceAll('call00001', 'c1').replace('"string"', '"str"');
    const document = await openFiles({ 'a.chat.json': text, 'chatfile.json': { rules: { 'type-name': 'off' } } });
    try {
      await configure({ 'chatfile.defaultEndpoint': 'mistral' });
      await until(() => rulesOf(document).includes('invalid-call-id'));
      assert.ok(!rulesOf(document).includes('type-name'));
    } finally {
      await configure({ 'chatfile.defaultEndpoint': undefined });
    }
    await eventually(() => {
      writeFileSync(path.join(path.dirname(document.fileName), 'chatfile.json'), '{}');
      return new Promise((resolve) => setTimeout(resolve, 500)).then(() =>
        assert.deepEqual(rulesOf(document), ['type-name']),
      );
    });
  });

  it('goes to definitions, finds references and renames', async () => {
    const document = await openChat(GOOD);
    const links = (position) =>
      until(async () => (await run('vscode.executeDefinitionProvider', document.uri, position))[0]);
    assert.equal((await links(at(document, 'weather"'))).targetRange.start.line, 9);
    assert.match(document.getText((await links(at(document, '</co'))).targetRange), /^{ "sky"/);
    assert.equal((await run('vscode.executeReferenceProvider', document.uri, at(document, 'call00001'))).length, 2);
    await vscode.workspace.applyEdit(
      await run('vscode.executeDocumentRenameProvider', document.uri, at(document, 'weather"'), 'sky'),
    );
    assert.equal(document.getText(), GOOD.replaceAll('"weather"', '"sky"'));
  });

  it('explains keys and citations on hover', async () => {
    const document = await openChat(GOOD);
    const hover = async (text) =>
      (await run('vscode.executeHoverProvider', document.uri, at(document, text)))
        .flatMap(({ contents }) => contents.map(({ value }) => value))
        .join('\n');
    await eventually(async () => assert.match(await hover('"handlers"'), /What.runs.each.tool/));
    assert.match(await hover('</co'), /\n```plaintext\n0:\[0\] weather\nsky: rain/);
  });

  it('completes keys, tool names and arguments', async () => {
    const document = await openChat(GOOD);
    const labels = async (text, shift) =>
      (await run('vscode.executeCompletionItemProvider', document.uri, at(document, text, shift))).items.map(
        ({ label }) => label,
      );
    await eventually(async () => assert.ok((await labels('"calls"', -1)).includes('not_contains')));
    assert.ok((await labels('"weather" }]', 1)).includes('weather'));
    assert.ok((await labels('"{}"', 2)).includes('city'));
  });

  it('has one outline, by turn, and formats without loss', async () => {
    const document = await openChat(GOOD);
    const symbols = await until(() => run('vscode.executeDocumentSymbolProvider', document.uri));
    assert.deepEqual(
      symbols.map(({ name }) => name),
      ['1. Weather in Oslo?', 'tools', 'handlers', 'expect'],
    );
    await run('editor.action.formatDocument');
    await until(() => document.getText() !== GOOD);
    assert.equal(document.getText().replace(/\s/g, ''), GOOD.replace(/\s/g, ''));
  });
});
