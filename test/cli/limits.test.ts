// What docs/limits.md promises, through every command that reads a chat.
import { truncateSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { docxOf } from '../documents/docx-file';
import { RECORDINGS } from '../fuzz/samples';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { chatfile, folderWith, projectRoot } from '../support/cli';
import { serving } from '../support/serving';

const ECHO = '{{ tools|tojson }}{% for message in messages %}{{ message|tojson }}{% endfor %}';

/** Each command's status and output for one file, against a model that makes one call and then answers. */
async function throughEveryCommand(cwd, file, modelCall = undefined) {
  const server = await serving(({ body }) => (body.messages.at(-1).role === 'user' ? { calls: [modelCall] } : 'Done.'));
  const commands = {
    check: ['--json'],
    render: ['--template', 'echo.jinja'],
    run: ['--json', ...server.flags],
    citations: ['--json'],
    test: ['--live', ...server.flags],
    convert: [],
  };
  const outcomes = {};
  for (const [name, flags] of Object.entries(commands)) {
    const { exitCode, stdout, stderr } = await chatfile([name, file, ...flags], { cwd });
    expect(stderr, name).not.toMatch(/^\s+at /m);
    outcomes[name] = { exitCode, stdout, said: stdout + stderr };
  }
  return outcomes;
}

const statusesOf = (outcomes) => Object.values(outcomes).map(({ exitCode }) => exitCode);

describe('past a limit', () => {
  test('of XML, a small Word file is skipped', async () => {
    const cwd = folderWith({ 'a.docx': await docxOf('<w:p/>'.repeat(3_400_000), 'DEFLATE') });
    const { stderr } = await chatfile(['documents', 'a.docx'], { cwd });
    expect(stderr).toContain('unpacks to more than the limit of 20 MB');
  });

  test('of size, a trace is refused', async () => {
    const cwd = folderWith({ 'a.har': '{"log": {"entries": [' });
    truncateSync(path.join(cwd, 'a.har'), 101 * 2 ** 20);
    const { exitCode, stderr } = await chatfile(['convert', 'a.har'], { cwd });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('larger than the limit of 100 MB')]);
  });

  test('of what it unpacks to, a take counts as damaged', async () => {
    const id = (level) => `@${String(level).padStart(14, '0')}`;
    const doubling = Array.from({ length: 60 }, (_, i) => [id(i), i ? [id(i - 1), id(i - 1)] : 'a'.repeat(1000)]);
    const take = { ...RECORDINGS[1].tests.default, results: [{ call: 0, name: 'status', result: id(59) }] };
    const cwd = folderWith({
      'a.chat.json': { messages: [user('Hi')], expect: { contains: 'Paid' } },
      'a.recording.json': { version: 2, tests: { default: take }, shared: Object.fromEntries(doubling) },
    });
    const { exitCode, stdout } = await chatfile(['test', 'a.chat.json'], { cwd });
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('is damaged. Record it again.')]);
  });

  test('of size, every command refuses', async () => {
    const cwd = folderWith({ 'a.chat.json': '', 'a.jsonl': '', 'echo.jinja': ECHO });
    for (const name of ['a.chat.json', 'a.jsonl']) truncateSync(path.join(cwd, name), 101 * 2 ** 20);
    const outcomes = await throughEveryCommand(cwd, 'a.chat.json');
    for (const { said } of Object.values(outcomes)) expect(said).toContain('larger than the limit of 100 MB');
    expect(statusesOf(outcomes)).toEqual([2, 2, 2, 2, 1, 2]);
    expect((await chatfile(['check', 'a.jsonl'], { cwd })).stderr).toContain('one record is larger than the limit');
  });

  test('of nesting, every command refuses', async () => {
    const text = `{"messages": [{"role": "tool", "content": ${'['.repeat(100_000)}${']'.repeat(100_000)}}]}`;
    const outcomes = await throughEveryCommand(folderWith({ 'a.chat.json': text, 'echo.jinja': ECHO }), 'a.chat.json');
    for (const { said } of Object.values(outcomes)) expect(said).toContain('nested more than 256');
    expect(statusesOf(outcomes)).toEqual([1, 2, 2, 2, 1, 2]);
  });

  test.skipIf(process.platform === 'win32').each([
    ['echo []', 0, 'has no citations'],
    ['yes', 2, 'larger than the limit of 100 MB'],
  ])('a pipe from `%s` is read as a file is', async (source, exitCode, message) => {
    const line = `${source} | "$0" dist/cli/main.js citations /dev/stdin`;
    expect(await execa('sh', ['-c', line, process.execPath], { cwd: projectRoot, reject: false })).toMatchObject({
      exitCode,
      stderr: expect.stringContaining(message),
    });
  });
});

test.each([
  ['a catastrophic pattern', { type: 'string', pattern: '^(a+)+$' }],
  ['a $ref cycle', { $ref: '#/properties/id' }],
])('%s hangs no command', async (_, schema) => {
  const args = { id: `${'a'.repeat(60)}!` };
  const chat = {
    messages: [
      user('One.'),
      calling(call('call_1', 'f', args)),
      result('call_1', 'ok'),
      assistant('Ok.'),
      user('Two.'),
    ],
    tools: [tool('f', { id: schema })],
    handlers: { f: { mock: [{ result: 'ok' }] } },
    expect: { contains: 'Done.' },
  };
  const cwd = folderWith({ 'a.chat.json': chat, 'echo.jinja': ECHO });
  const { check, ...others } = await throughEveryCommand(cwd, 'a.chat.json', { name: 'f', arguments: args });
  expect([check.exitCode <= 1, ...statusesOf(others)]).toEqual([true, 0, 0, 0, 0, 0]);
});

describe.each(['__proto__', 'constructor'])('the name %s', (name) => {
  // As long as the name, so that columns agree.
  const ordinary = 'z'.repeat(name.length);
  const chat = {
    messages: [
      user('One.'),
      calling(call('NAME', 'NAME', { NAME: 'x' })),
      result('NAME', { NAME: { polluted: 7 } }),
      assistant('<co>7</co: 1:[0]>', { meta: { NAME: 1 } }),
      user('Two.'),
    ],
    tools: [tool('NAME', { NAME: { type: 'string' } })],
    documents: [{ NAME: 'A text.' }],
    handlers: { NAME: { mock: [{ when: { NAME: 'x' }, result: { NAME: 1 } }] } },
    rules: { NAME: 'off' },
    chat_template_kwargs: { NAME: { polluted: 1 } },
    NAME: { polluted: 2 },
    cases: [{ name: 'NAME', user: 'Three.', expect: { calls: [{ name: 'NAME', arguments: { NAME: 'x' } }] } }],
    variants: [{ name: 'NAME' }],
  };

  async function outcomesWith(word, file) {
    const spell = (value) => JSON.stringify(value).replaceAll('NAME', word);
    const cwd = folderWith({ 'a.chat.json': spell(file), 'echo.jinja': `${ECHO}{{ ${word} }}{{ polluted }}` });
    const modelCall = JSON.parse(spell({ name: 'NAME', arguments: { NAME: 'x' } }));
    const outcomes = await throughEveryCommand(cwd, 'a.chat.json', modelCall);
    return Object.values(outcomes).map(({ exitCode, stdout }) => [
      exitCode,
      stdout.replaceAll(word, 'NAME').replace(/"time\w*": [^,}]+/g, ''),
    ]);
  }

  test.each([
    ['a tool, property, handler, rule, case or variable', chat],
    ['a role', { messages: [{ role: 'NAME', content: 'Hello.' }] }],
    ['an endpoint', { endpoint: 'NAME', messages: [user('Hello.')], expect: { NAME: 1 } }],
  ])('is like any other as %s', async (_, file) => {
    const [actual, expected] = await Promise.all([outcomesWith(name, file), outcomesWith(ordinary, file)]);
    expect(actual).toEqual(expected);
  });
});

test('a huge word, a huge number and citations nested without end hang no command', async () => {
  const cited = `<co>${'a'.repeat(200_000)}</co: 0:[0]> ${'<co>x '.repeat(20_000)}${'</co: 0:[0]>'.repeat(20_000)}`;
  const messages = [user('1'.repeat(1_000_000)), assistant(cited)];
  const cwd = folderWith({ 'a.chat.json': { messages, documents: ['a'.repeat(2_000_000)] } });
  expect(JSON.parse((await chatfile(['citations', 'a.chat.json', '--json'], { cwd })).stdout)).toHaveLength(1 + 16);
  expect((await chatfile(['convert', 'a.chat.json', '--to', 'markdown'], { cwd })).exitCode).toBe(0);
});

test('standard input has the limit of a file', async () => {
  const { exitCode, stderr } = await chatfile(['convert', '-'], { input: Buffer.alloc(101 * 2 ** 20) });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('larger than the limit of 100 MB')]);
});
