// What users would lose if a command wrote carelessly. test/conformance/write-faults.test.ts tries every such write.
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { assistant, tool, user } from '../support/chat';
import { chatfile, folderWith, projectRoot } from '../support/cli';
import { serving } from '../support/serving';

function workspace(files) {
  const cwd = folderWith(files);
  const at = (name) => path.join(cwd, name);
  const read = (name) => fs.readFileSync(at(name), 'utf8');
  const names = () => fs.readdirSync(cwd);
  const sideFile = () => names().find((name) => name.includes('.unsaved-'));
  return { cwd, at, read, names, sideFile, run: (...args) => chatfile(args, { cwd }) };
}

const contentsOf = (text) => JSON.parse(text).messages.map(({ content }) => content);
const long = { messages: Array.from({ length: 401 }, (_, i) => (i % 2 ? assistant : user)(`Precious message ${i}`)) };

test.each([
  ['documents', 'n.md', '--into', 'a.chat.json'],
  ['convert', 'tools.json', '--into', 'a.chat.json'],
  ['run', 'a.chat.json', '--write'],
  ['test', 'a.chat.json', '--record'],
])('%s fails and leaves the old file whole when only part of the new one fits', async (...args) => {
  const { cwd, read, names } = workspace({ 'a.chat.json': long, 'n.md': 'Text.', 'tools.json': [tool('look', {})] });
  const before = [read('a.chat.json'), names()];
  const flags = args.includes('--into') ? [] : (await serving(['Yes.'])).flags;
  const command = [process.execPath, path.join(projectRoot, 'dist/cli/main.js'), ...args, ...flags];
  const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', ...command];
  const { exitCode, all } = await execa('sh', limited, { cwd, reject: false, all: true });
  expect([read('a.chat.json'), names()]).toEqual(before);
  expect([exitCode > 0, all]).toEqual([true, expect.stringContaining('Cannot write')]);
});

test('several `documents --into` at once keep all their documents', async () => {
  const files = Object.fromEntries([...'abcdef'].map((name) => [`${name}.md`, `Text ${name}.`]));
  const messages = Array.from({ length: 30 }, () => long.messages).flat();
  const { run, read } = workspace({ 'a.chat.json': { messages }, ...files });
  await Promise.all(Object.keys(files).map((name) => run('documents', name, '--into', 'a.chat.json')));
  expect(JSON.parse(read('a.chat.json')).documents).toHaveLength(6);
});

describe('check --fix on a data set', () => {
  const record = (role) => `${JSON.stringify({ messages: [{ role, content: 'Hi' }, assistant('Hello')] })}\n`;

  /** Resolves once the command is in the middle of its work. */
  async function fixing() {
    const space = workspace({ 'a.jsonl': record('User').repeat(20_000) });
    const child = space.run('check', '--fix', 'a.jsonl');
    const hasBegun = (name) => name !== 'a.jsonl' && fs.statSync(space.at(name), { throwIfNoEntry: false })?.size > 0;
    await vi.waitUntil(() => space.names().some(hasBegun), { timeout: 30_000, interval: 5 });
    return { ...space, child };
  }

  test('leaves it alone if a line is appended meanwhile', async () => {
    const { at, read, names, child } = await fixing();
    fs.appendFileSync(at('a.jsonl'), record('system'));
    const { exitCode, stderr } = await child;
    expect(read('a.jsonl') === record('User').repeat(20_000) + record('system')).toBe(true);
    expect([exitCode, stderr, names()]).toEqual([2, expect.stringContaining('another program'), ['a.jsonl']]);
  });

  test('leaves nothing behind on Ctrl-C', async () => {
    const { names, child } = await fixing();
    child.kill('SIGINT');
    expect([(await child).signal, names()]).toEqual(['SIGINT', ['a.jsonl']]);
  });

  test('keeps its owner, and the later lines of a logger that has it open', async () => {
    const { at, read, run } = workspace({ 'a.jsonl': record('User') });
    if (process.getuid() === 0) fs.chownSync(at('a.jsonl'), 1234, 1234);
    const { uid } = fs.statSync(at('a.jsonl'));
    const log = fs.openSync(at('a.jsonl'), 'a');
    await run('check', '--fix', 'a.jsonl');
    fs.writeSync(log, record('system'));
    fs.closeSync(log);
    expect([read('a.jsonl'), fs.statSync(at('a.jsonl')).uid]).toEqual([record('user') + record('system'), uid]);
  });
});

describe('run --write', () => {
  const asking = (question, keys) => JSON.stringify({ messages: [user(question)], ...keys });
  const look = { calls: [{ id: 'look00001', name: 'look', arguments: {} }] };

  test.each([
    ['the question', asking('Is T2 paid?', { documents: ['T1 is paid.'] })],
    ['the document that it cites', asking('Is T1 paid?', { documents: ['T1 is overdue.'] })],
  ])('keeps the answer beside the file if %s changes while it waits', async (_, changed) => {
    const { at, read, run, sideFile } = workspace({
      'a.chat.json': asking('Is T1 paid?', { documents: ['T1 is paid.'] }),
    });
    const { flags } = await serving(() => (fs.writeFileSync(at('a.chat.json'), changed), '<co>Yes</co: 0:[0]>'));
    const { exitCode, stderr } = await run('run', 'a.chat.json', '--write', ...flags);
    expect([read('a.chat.json'), exitCode]).toEqual([changed, 1]);
    expect(stderr).toContain(sideFile());
    expect(contentsOf(read(sideFile()))).toEqual(['Is T1 paid?', '<co>Yes</co: 0:[0]>']);
    expect(JSON.parse(read(sideFile())).documents).toEqual(['T1 is paid.']);
  });

  const SHARING = {
    'a.chat.json': { extends: 'base.chat.json', messages: [user({ $file: 'question.md' })] },
    'base.chat.json': {
      messages: [{ role: 'system', content: { $file: 'system.md' } }],
      documents: [{ $file: 'd.md' }],
    },
    'system.md': 'Be brief.',
    'question.md': 'Is T1 paid?',
    'd.md': 'T1 is paid.',
  };

  test.each(['question.md', 'd.md'])('keeps the whole chat beside the file if the shared %s changes', async (name) => {
    const { at, read, run, sideFile } = workspace(SHARING);
    const before = read('a.chat.json');
    const { flags } = await serving(() => (fs.writeFileSync(at(name), 'T2'), '<co>Yes</co: 0:[0]>'));
    const { exitCode } = await run('run', 'a.chat.json', '--write', ...flags);
    expect([read('a.chat.json'), exitCode]).toEqual([before, 1]);
    expect(contentsOf(read(sideFile()))).toEqual(['Be brief.', 'Is T1 paid?', '<co>Yes</co: 0:[0]>']);
    expect(JSON.parse(read(sideFile())).documents).toEqual(['T1 is paid.']);
  });

  test('saves the answer if only a shared system prompt changes', async () => {
    const { at, read, run, sideFile } = workspace(SHARING);
    const { flags } = await serving(() => (fs.writeFileSync(at('system.md'), 'Be kind.'), 'Yes.'));
    const { exitCode } = await run('run', 'a.chat.json', '--write', ...flags);
    expect([exitCode, sideFile()]).toEqual([0, undefined]);
    expect(contentsOf(read('a.chat.json'))).toEqual([{ $file: 'question.md' }, 'Yes.']);
  });

  test('keeps the result beside the file, and asks no more, if an older buffer is saved while a call runs', async () => {
    const older = asking('Look.', {
      handlers: { look: { command: ['sh', '-c', 'cp older a.chat.json; printf Seen'] } },
    });
    const { read, run, sideFile } = workspace({ 'a.chat.json': older, older });
    const { flags, requests } = await serving([look, 'Done.']);
    const { exitCode, stderr } = await run('run', 'a.chat.json', '--write', '--trust', ...flags);
    expect([read('a.chat.json'), exitCode, requests.length]).toEqual([older, 1, 1]);
    expect(stderr).toContain(sideFile());
    expect(contentsOf(read(sideFile()))).toEqual(['Look.', undefined, 'Seen']);
  });

  test.each([
    ['one line', (chat) => JSON.stringify(chat), 'utf8'],
    ['a list on one line', (chat) => JSON.stringify(chat).replace('{', '{\n  ').replace(/}$/, '\n}'), 'utf8'],
    ['tabs and CRLF', (chat) => JSON.stringify(chat, null, '\t').replaceAll('\n', '\r\n'), 'utf8'],
    ['UTF-16', (chat) => `\uFEFF${JSON.stringify(chat, null, 2)}`, 'utf16le'],
  ])('writes the same bytes in one long run as step by step, in a file with %s', async (_, print, encoding) => {
    const chat = { messages: [user('A'), assistant('B'), user('é')], handlers: { look: { mock: [{ result: '完' }] } } };
    const { flags } = await serving(({ body }) => (body.messages.length < 8 ? look : 'Done.'));
    const bytes = Buffer.from(print(chat), encoding);
    const { at, run } = workspace({ 'a.chat.json': bytes, 'b.chat.json': bytes });
    await run('run', 'a.chat.json', '--write', ...flags);
    for (let step = 0; step < 7; step++) await run('run', 'b.chat.json', '--write', '--step', ...flags);
    const [whole, stepped] = ['a', 'b'].map((name) =>
      fs.readFileSync(at(`${name}.chat.json`), encoding).replace(/\s*"time_ms": \d+,/g, ''),
    );
    expect(whole).toBe(stepped);
    expect(contentsOf(whole.trim()).join('')).toBe('ABé完完完Done.');
  });
});
