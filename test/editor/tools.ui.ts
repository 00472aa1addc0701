import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { call, calling, tool, user } from '../support/chat';
import { startModelServer } from '../support/model-server';
import { eventually, until, useEditor } from './support/workbench';

const example = (name) => readFileSync(path.resolve('examples', name), 'utf8');
const EVERYTHING = path.resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const LINGER = [process.execPath, '-e', 'fs.writeFileSync("pid", `${process.pid}`); setInterval(() => {}, 1000)'];
const pending = (name, args, more) => ({ messages: [user('Go.'), calling(call('1', name, args))], ...more });
const usingBroken = pending('f', {}, { tools: [tool('f')], handlers: { f: { function: 'my broken.py#f' } } });

describe("the user's own tools", () => {
  let server;
  const editor = useEditor(async () => {
    const calls = ['payment_status', 'payment_date'].map((name) => ({ name, arguments: { transaction_id: 'T1001' } }));
    server = await startModelServer([{ calls }, 'T1001 was paid on 2026-03-02.']);
    return {
      settings: { 'chatfile.endpoints': { scripted: { type: 'mistral', baseUrl: server.baseUrl } } },
      files: {
        'python-tools.chat.json': example('python-tools.chat.json').replace(
          '"messages"',
          '"endpoint": "scripted", "messages"',
        ),
        'python-tools.py': example('python-tools.py'),
        'my broken.py': 'calls = []\n\ndef f():\n    calls.append(1)\n    raise ValueError(f"call {len(calls)}")\n',
        'first.chat.json': usingBroken,
        'second.chat.json': usingBroken,
        'third.chat.json': usingBroken,
        'slow.chat.json': pending('f', {}, { tools: [tool('f')], handlers: { f: { command: LINGER } } }),
        'shared.chat.json': {
          messages: [],
          tools: { $file: 'shared-tools.json' },
          handlers: { '*': { function: 'shared.py' } },
        },
        'shared-tools.json': `\uFEFF${JSON.stringify([tool('retired'), tool('now')], null, 2)}`,
        'shared.py': 'def now():\n    "Gives the time."\n\ndef today():\n    "Gives the date."\n',
        'mcp.chat.json': { ...pending('get-sum', { a: 1, b: 2 }), tools: [tool('echo')] },
        '.vscode/mcp.json': { servers: { everything: { command: 'node', args: [EVERYTHING] } } },
      },
    };
  });
  after(() => server.close());

  const chat = (name) => parse(editor.read(name));
  const results = (name) => chat(name).messages.flatMap(({ role, content }) => (role === 'tool' ? [content] : []));
  const press = (label) => editor.dialog().getByRole('button', { name: label }).click();
  const acceptPicks = () => editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  async function step(name) {
    await editor.runsEnded();
    await editor.openFile(name);
    await editor.command('Chatfile: Step');
  }

  it('updates the tools in the file that holds them, as one step of Undo', async () => {
    const names = () => parse(editor.read('shared-tools.json').slice(1)).map((one) => one.function.name);
    await editor.openFile('shared.chat.json');
    await editor.command('Chatfile: Update Tools from Handlers');
    await press('Allow Once');
    await editor.notification('Removed: retired. Updated: now. Added: today.').waitFor();
    await editor.screenshot('tools updated');
    await editor.command('File: Save');
    await eventually(() => assert.deepEqual(names(), ['now', 'today']));
    await editor.page.keyboard.press('ControlOrMeta+z');
    await editor.command('File: Save');
    await eventually(() => assert.deepEqual(names(), ['retired', 'now']));
  });

  it('runs the Python payment example after one approval', async () => {
    await editor.openFile('python-tools.chat.json');
    await editor.command('Chatfile: Run');
    assert.match(
      await editor.dialog().innerText(),
      /runs a function[^]*names_to_functions[^]*python-tools\.py[^]*Interpreter: /,
    );
    assert.deepEqual(results('python-tools.chat.json'), []);
    await editor.screenshot('tools approval');
    await press('Allow Once');
    await eventually(() => assert.match(chat('python-tools.chat.json').messages.at(-1).content, /was paid/));
    assert.deepEqual(results('python-tools.chat.json'), [{ status: 'Paid' }, { date: '2026-03-02' }]);
    assert.equal(server.requests[1].body.messages.at(-1).content, '{"date": "2026-03-02"}');
  });

  it('runs nothing when refused, and stays warm and asks no more once always allowed', async () => {
    await step('first.chat.json');
    await press('Cancel');
    await step('first.chat.json');
    await press('Always Allow');
    await eventually(() => assert.deepEqual(results('first.chat.json'), [{ error: 'ValueError: call 1' }]));
    await step('second.chat.json');
    await eventually(() => assert.deepEqual(results('second.chat.json'), [{ error: 'ValueError: call 2' }]));
  });

  it('logs prints, and links a traceback to its line', async () => {
    await editor.command('Chatfile: Show Log');
    await editor.command('View: Toggle Maximized Panel');
    const output = editor.page.locator('.output-view');
    await output.getByText('Looking up the status of T1001').waitFor();
    const link = output.locator('.detected-link', { hasText: 'broken' }).last();
    await link.waitFor();
    await editor.screenshot('tools log');
    await link.click({ modifiers: ['ControlOrMeta'] });
    await editor.page.locator('.tab.active', { hasText: 'my broken.py' }).waitFor();
    await editor.page.locator('.statusbar').getByText('Ln 5,').waitFor();
  });

  it('asks again when the approval is forgotten', async () => {
    await editor.command('Chatfile: Forget Approvals');
    await acceptPicks();
    await step('third.chat.json');
    await press('Cancel');
    assert.deepEqual(results('third.chat.json'), []);
  });

  it('imports the tools of a server in .vscode/mcp.json, and runs one', async () => {
    await editor.openFile('mcp.chat.json');
    await editor.command('Chatfile: Import Tools from MCP Server');
    await editor.pick('everything');
    await press('Always Allow');
    await editor.page.locator('.quick-input-list').getByText('echo', { exact: true }).waitFor();
    await editor.page
      .locator('.quick-input-list .monaco-list-row', { hasText: /echo.*replaces the different tool/ })
      .waitFor();
    await editor.screenshot('tools import');
    await acceptPicks();
    await editor.page.locator('.tab.active.dirty').waitFor();
    await editor.command('Chatfile: Step');
    await eventually(() => assert.deepEqual(results('mcp.chat.json'), ['The sum of 1 and 2 is 3.']));
    assert.deepEqual(chat('mcp.chat.json').handlers, { '*': { mcp: { command: ['node', EVERYTHING] } } });
  });

  it('leaves no process and no lock behind when the window reloads in the middle of a call', async () => {
    const locks = () => readdirSync(editor.folder).filter((name) => name.includes('.lock-'));
    await step('slow.chat.json');
    await press('Allow Once');
    const pid = await until(() => Number(editor.read('pid')));
    assert.equal(locks().length, 1);
    await editor.reload();
    await eventually(() => assert.throws(() => process.kill(pid, 0)));
    await eventually(() => assert.deepEqual(locks(), []));
    assert.deepEqual(chat('slow.chat.json').messages[1].meta.started, ['1']);
  });
});
