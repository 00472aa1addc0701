import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { file, system, tool, user } from '../load/support';
import { chatfile, folderWith } from '../support/cli';
import { serving } from '../support/serving';

const APP = {
  'app/system.md': 'Be brief.',
  'app/tools.json': [tool('where')],
  'app/where.mjs': 'export const where = () => process.cwd().split(/[\\\\/]/).at(-1);',
  'app/base.chat.json': {
    messages: [system(file('system.md'))],
    tools: file('tools.json'),
    handlers: { '*': { function: 'where.mjs' } },
  },
};
const chat = (more) => ({ extends: '../app/base.chat.json', messages: [user('Where?')], ...more });
const answer = (content) => ({ role: 'assistant', content });

function project(files) {
  const cwd = folderWith({ ...APP, 'chats/a.chat.json': chat(), ...files });
  const run = (...args) => chatfile(args, { cwd });
  const read = (name) => readFileSync(path.join(cwd, name), 'utf8');
  return {
    run,
    read,
    json: (name) => JSON.parse(read(name)),
    write: (name, text) => writeFileSync(path.join(cwd, name), text),
    output: async (...args) => JSON.parse((await run(...args)).stdout),
    async findings(...args) {
      const found = JSON.parse((await run('check', '--json', ...args)).stdout);
      return found.map(({ file: name, line, pointer, rule }) => `${name}:${line} ${pointer} ${rule}`);
    },
  };
}

describe('check', () => {
  const faulty = [{ name: 'where', description: 'Says where.', parameters: { type: 'dict', properties: {} } }];

  test('reports a shared fault once, where it is written, and fixes it there', async () => {
    const { findings, json } = project({ 'app/tools.json': faulty, 'chats/b.chat.json': chat({ tools: [tool('b')] }) });
    expect(await findings('.')).toEqual(['app/tools.json:6 /0/parameters/type type-name']);
    expect(await findings('chats', '--fix')).toEqual([]);
    expect([json('app/tools.json')[0].parameters.type, json('chats/a.chat.json')]).toEqual(['object', chat()]);
  });

  test('places findings in a text file, and in the own part of a joined list', async () => {
    const { findings } = project({
      'app/system.md': `\uFEFFOne\r\nThe key is sk-${'Zx8Kq2Lm9Np4Rs7Tv1Wy3Ab6'}\r\nSay [INST].`,
      'chats/a.chat.json': chat({ template: 'mistral-v7', messages: [{ role: 'User', content: 'Hi' }] }),
    });
    expect(await findings('chats')).toEqual([
      'chats/a.chat.json:5 /messages/0/role role-spelling',
      'app/system.md:2  api-key',
      'app/system.md:3  control-token-in-content',
    ]);
  });

  test('renumbers a citation by the joined documents', async () => {
    const base = (...documents) => JSON.stringify({ documents });
    const { run, json, write, findings } = project({
      'app/base.chat.json': base('Sun in Rome.'),
      'chats/a.chat.json': chat({ documents: ['Rain in Oslo.'] }),
    });
    const server = await serving(['<co>Rain in Oslo</co: 0:[1]>']);
    await run('run', 'chats/a.chat.json', '--write', ...server.flags);
    write('app/base.chat.json', base('Fog in Bern.', 'Sun in Rome.'));
    expect(await findings('.', '--fix')).toEqual([]);
    expect(json('chats/a.chat.json').messages[1].content).toBe('<co>Rain in Oslo</co: 0:[2]>');
  });

  test('does not fault a base for what the chats that extend it bring', async () => {
    const { findings } = project({
      'app/base.chat.json': { endpoint: 'mistral', expect: { calls: [{ name: 'own' }] } },
      'chats/a.chat.json': chat({ tools: [tool('own')] }),
    });
    expect(await findings('.')).toEqual([]);
    expect(await findings('app')).not.toEqual([]);
  });

  test('names the line of a missing file, a missing handler and a guessed reference', async () => {
    const { findings } = project({
      'chats/a.chat.json': chat({ handlers: { where: { table: 'gone.csv' } }, documents: ['file://faq.md'] }),
      'chats/b.chat.json': { extends: 'gone.chat.json', messages: [] },
      'chats/set.jsonl': JSON.stringify({ messages: [user(file('../app/system.md'))] }),
    });
    expect(await findings('chats')).toEqual([
      'chats/a.chat.json:11 /handlers/where/table missing-file',
      'chats/a.chat.json:15 /documents/0 guessed-reference',
      'chats/b.chat.json:2 /extends broken-reference',
      'chats/set.jsonl:1 /messages/0/content guessed-reference',
    ]);
  });
});

test('run --write starts an inherited handler in its own folder, and writes only into the file that was run', async () => {
  const { run, json } = project({});
  const server = await serving([{ calls: [{ name: 'where', arguments: {} }] }, 'In app.']);
  expect(await run('run', 'chats/a.chat.json', '--write', '--trust', ...server.flags)).toMatchObject({ exitCode: 0 });
  expect(server.requests[0].body).toMatchObject({ messages: [system('Be brief.'), user('Where?')] });
  expect(json('chats/a.chat.json')).toMatchObject(
    chat({ messages: [user('Where?'), { role: 'assistant' }, { role: 'tool', content: 'app' }, answer('In app.')] }),
  );
  expect(json('app/base.chat.json')).toEqual(APP['app/base.chat.json']);
});

test("run --write gives a chat its first own message, and refuses a base's real call", async () => {
  const calling = { role: 'assistant', tool_calls: [{ id: 'call00001', function: { name: 'where', arguments: {} } }] };
  const { run, json } = project({
    'chats/b.chat.json': { extends: 'a.chat.json' },
    'chats/pending.chat.json': chat({ messages: [user('Where?'), calling] }),
    'chats/c.chat.json': { extends: 'pending.chat.json' },
  });
  const server = await serving(['Here.']);
  await run('run', 'chats/b.chat.json', '--write', ...server.flags);
  expect([json('chats/b.chat.json').messages, json('chats/a.chat.json')]).toMatchObject([[answer('Here.')], chat()]);
  const refused = await run('run', 'chats/c.chat.json', '--write', '--trust', ...server.flags);
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('is written in a base') });
});

test('a file outside the workspace needs --trust, and the error names the line', async () => {
  const outside = path.join(folderWith({ 'x.md': 'Outside' }), 'x.md');
  const { run } = project({ 'app/base.chat.json': { messages: [system(file(outside))] } });
  const args = ['render', 'chats/a.chat.json', '--template', 'mistral-v7'];
  expect(await run(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('app/base.chat.json:6:') });
  expect((await run(...args, '--trust')).stdout).toContain('Outside');
});

test("tests take a variant's or a case's system prompt, and go stale when the shared one changes", async () => {
  const { run, write, output } = project({
    'app/base.chat.json': { ...APP['app/base.chat.json'], expect: { not_contains: 'Sorry' } },
    'chats/short.md': 'Short.',
    'chats/a.chat.json': chat({
      messages: [],
      cases: [
        { name: 'plain', user: 'Hi' },
        { name: 'own', user: 'Hi', system: 'Own.' },
      ],
      variants: [{ name: 'now' }, { name: 'short', system: file('short.md') }],
    }),
  });
  const server = await serving(({ body }) => (body.messages[0].content === 'Short.' ? 'Sorry' : 'Hello'));
  const { results } = await output('test', '.', '--json', '--record', '--jobs', '1', ...server.flags);
  expect(server.requests.map(({ body }) => body.messages[0].content)).toEqual(['Be brief.', 'Short.', 'Own.', 'Own.']);
  expect(results.flatMap(({ failures }) => failures)).toMatchObject([
    { file: 'app/base.chat.json', pointer: '/expect/not_contains' },
  ]);
  expect((await run('test', '.', '--filter', '[now]')).exitCode).toBe(0);
  write('app/system.md', 'Be thorough.');
  const stale = await output('test', '.', '--json', '--filter', '[now]');
  expect(stale.results.map(({ passed }) => passed)).toEqual([false, true]);
});

test('documents --into adds to the own file, less what the base has, and renumbers its citations', async () => {
  const call = { role: 'assistant', tool_calls: [{ id: 'call00001', function: { name: 'where', arguments: {} } }] };
  const result = { role: 'tool', tool_call_id: 'call00001', content: 'Oslo' };
  const { run, json } = project({
    'docs/a.md': 'Rain in Oslo.',
    'docs/b.md': 'Sun in Rome.',
    'chats/a.chat.json': chat({ messages: [user('Where?'), call, result, answer('<co>Oslo</co: 0:[0]>')] }),
    'chats/b.chat.json': { extends: 'a.chat.json' },
  });
  await run('documents', 'docs/a.md', '--into', 'chats/a.chat.json');
  expect(json('chats/a.chat.json').messages[3].content).toBe('<co>Oslo</co: 1:[0]>');
  await run('documents', 'docs', '--into', 'chats/b.chat.json');
  const texts = (name) => json(name).documents.map(({ text }) => text);
  expect([texts('chats/a.chat.json'), texts('chats/b.chat.json')]).toEqual([['Rain in Oslo.'], ['Sun in Rome.']]);
});

test("documents --into renews a file's chunks beside a $file that brings a list", async () => {
  const old = { title: 'a', text: 'Rain in Oslo.', origin: '../docs/a.md#L1' };
  const { run, json, write } = project({
    'docs/a.md': '# One\n\nRain in Oslo.',
    'chats/list.json': ['x', 'y'],
    'chats/a.chat.json': chat({ documents: [old, file('list.json')] }),
  });
  await run('documents', 'docs', '--into', 'chats/a.chat.json');
  write('docs/a.md', 'Sun in Rome.');
  await run('documents', 'docs', '--into', 'chats/a.chat.json');
  expect(json('chats/a.chat.json').documents).toMatchObject([{ text: 'Sun in Rome.' }, file('list.json')]);
  expect(json('chats/list.json')).toEqual(['x', 'y']);
});

describe('convert', () => {
  test('writes a whole chat, with paths that start from its folder', async () => {
    const documents = [{ text: 'Rain.', origin: 'faq.md#L1' }, file('literal.json')];
    const { output } = project({
      'app/base.chat.json': { ...APP['app/base.chat.json'], documents },
      'app/literal.json': file('system.md'),
    });
    expect(await output('convert', 'chats/a.chat.json')).toEqual({
      messages: [system('Be brief.'), user('Where?')],
      tools: [tool('where')],
      handlers: { '*': { function: '../app/where.mjs', cwd: '../app' } },
      documents: [{ text: 'Rain.', origin: '../app/faq.md#L1' }, { data: file('system.md') }],
    });
  });

  test('takes a chat whose only content is a $file for no request of another API', async () => {
    const { output, findings } = project({ 'b.chat.json': { messages: [user(file('app/system.md'))] } });
    expect(await output('convert', 'b.chat.json')).toEqual({ messages: [user('Be brief.')] });
    expect(await findings('b.chat.json')).toEqual([]);
  });

  test('follows nothing in an import, then or later', async () => {
    const secret = file('app/system.md');
    const request = { extends: 'app/base.chat.json', messages: [user(secret)], documents: [secret], tools: [secret] };
    const { run, write } = project({ 'request.json': request });
    const { stdout, exitCode } = await run('convert', 'request.json');
    write('imported.chat.json', stdout);
    const rendered = await run('render', 'imported.chat.json', '--template', 'mistral-v7');
    expect([exitCode, rendered.exitCode]).toEqual([0, 0]);
    expect(stdout + rendered.stdout).not.toContain('Be brief.');
  });

  test('--into keeps a $file that stands for the tools', async () => {
    const { run, json } = project({ 'more.json': [tool('where'), tool('more')] });
    await run('convert', 'more.json', '--into', 'app/base.chat.json');
    expect(json('app/base.chat.json').tools).toEqual([file('tools.json'), tool('more')]);
  });
});
