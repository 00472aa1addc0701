import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { splitAtTakes } from '../../src/recording/layout';
import { migrateTake } from '../../src/recording/version-1';
import { chatfile, folderWith } from '../support/cli';
import { serving } from '../support/serving';

const chat = (names, more = {}) => ({
  endpoint: 'llamacpp',
  model: 'small',
  messages: [{ role: 'system', content: 'Be brief.' }],
  expect: { contains: 'Paid' },
  cases: names.map((name) => ({ name, user: name })),
  ...more,
});
const otherPrompt = { messages: [{ role: 'system', content: 'Be kind.' }] };
const answering =
  (answers) =>
  ({ body }) =>
    answers[body.messages.at(-1).content];

function project(files) {
  const cwd = folderWith(files);
  const read = (name) => readFileSync(path.join(cwd, name), 'utf8');
  return {
    cwd,
    read,
    takes: () => JSON.parse(read('a.recording.json')).tests,
    write: (name, content) =>
      writeFileSync(path.join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content)),
    /** Runs a command against a model that follows the script. */
    async run(args, script = []) {
      const { flags, requests } = await serving(script);
      const { stdout, stderr, exitCode } = await chatfile([...args.split(' '), ...flags], { cwd });
      return { stdout, stderr, exitCode, requests, ...(args.includes('--json') && JSON.parse(stdout)) };
    },
  };
}

describe('--record', () => {
  const tools = ['status', 'unhandled'].map((name) => ({ name, parameters: { type: 'object' } }));
  const withTools = chat(['a'], { tools, handlers: { status: { mock: [{ result: 'Paid' }] } }, max_steps: 2 });

  test.each([
    ['takes too many steps', { calls: [{ name: 'status', arguments: {} }] }, /max_steps/],
    ['calls a tool with no handler', { calls: [{ name: 'unhandled', arguments: {} }] }, /handler/],
    ['says nothing', { text: '' }, /empty reply/],
    ['is cut off before it begins', { text: '', finish: 'length' }, /token limit/],
  ])('keeps the run of a model that %s', async (_, reply, message) => {
    const { run } = project({ 'a.chat.json': withTools });
    await run('test . --record', ['Paid']);
    expect((await run('test . --record --json', () => reply)).results[0].change).toBe('regressed');
    expect((await run('test . --json')).results[0].failures[0].message).toMatch(message);
  });

  test('fails, and says that it kept the old take, when the server refuses', async () => {
    const { run, takes } = project({ 'a.chat.json': chat(['a']) });
    await run('test . --record', ['Paid']);
    const { exitCode, stdout } = await run('test . --record', [{ status: 401 }]);
    expect([exitCode, takes().a.status, stdout]).toEqual([
      1,
      'passed',
      expect.stringContaining('earlier recording was kept'),
    ]);
  });

  test('keeps a failing run among repeats', async () => {
    const { run, takes } = project({ 'a.chat.json': chat(['a']) });
    await run('test . --record --repeat 3 --jobs 1', ['Paid', 'No', 'Paid']);
    expect(takes().a).toMatchObject({ status: 'failed', turns: [{ user: 'a', answer: 'No' }] });
  });

  test('asks only the judge about a new statement, and the model again when nothing is new', async () => {
    const { run, write, takes } = project({ 'a.chat.json': chat(['a'], { expect: { judge: ['Kept.', 'Dropped.'] } }) });
    const model = ({ body }) => (body.response_format ? '{"pass": true, "reason": "It is."}' : 'Paid');
    await run('test . --record', model);
    write('a.chat.json', chat(['a'], { expect: { judge: ['Kept.', 'Added.'] } }));
    const { requests, stdout } = await run('test . --record', model);
    expect([requests.length, stdout]).toEqual([1, expect.stringContaining('only the judge was asked')]);
    expect(Object.values(takes().a.verdicts)).toMatchObject([
      { statement: 'Kept.' },
      { statement: 'Added.', reason: 'It is.' },
    ]);
    expect((await run('test . --json')).passed).toBe(1);
    expect((await run('test . --record', model)).requests).toHaveLength(3);
  });

  test('still knows the judge that flags named after only that judge was asked', async () => {
    const { run, write } = project({ 'a.chat.json': chat(['a'], { expect: { judge: 'Kept.' } }) });
    const model = ({ body }) => (body.response_format ? '{"pass": true}' : 'Paid');
    await run('test . --record --judge-model large', model);
    write('a.chat.json', chat(['a'], { expect: { judge: ['Kept.', 'Added.'] } }));
    await run('test . --record', model);
    expect((await run('test . --json')).passed).toBe(1);
  });

  test('with --only-stale leaves a good take alone, though it fails', async () => {
    const { run, write } = project({ 'a.chat.json': chat(['good', 'wrong', 'edited']) });
    await run('test . --record', answering({ good: 'Paid', wrong: 'No', edited: 'Paid' }));
    const edited = chat(['good', 'wrong', 'edited', 'added']);
    edited.cases[2].user = 'other';
    write('a.chat.json', edited);
    const { requests, passed, failed } = await run('test . --only-stale --json', () => 'Paid');
    expect([requests.map(({ body }) => body.messages[1].content).sort(), passed, failed]).toEqual([
      ['added', 'other'],
      3,
      1,
    ]);
  });

  test('keeps the run of a model whose bad call the server refuses', async () => {
    const { run } = project({ 'a.chat.json': withTools });
    await run('test . --record', ['Paid']);
    await run('test . --record', [{ status: 400, body: { error: { code: 'tool_use_failed', message: 'No.' } } }]);
    expect((await run('test . --json')).results[0].failures[0].message).toMatch(/bad call/);
  });

  test('does not keep the old pass when the model went wrong before the server failed', async () => {
    const { run } = project({ 'a.chat.json': { ...withTools, expect: { not_calls: ['status'] } } });
    await run('test . --record', ['Paid']);
    await run('test . --record', [{ calls: [{ name: 'status', arguments: {} }] }, { status: 401 }]);
    expect(await run('test .')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('forbidden') });
  });

  describe('of one long test', () => {
    const counting = { command: [process.execPath, '-e', 'fs.appendFileSync("runs", "x"); console.log("Paid")'] };
    const long = {
      ...withTools,
      handlers: { status: counting },
      cases: [{ name: 'a', turns: ['1', '2', '3'].map((user) => ({ user })) }],
    };
    const firstSteps = [{ calls: [{ name: 'status', arguments: {} }] }, 'Paid 1', 'Paid 2'];

    test.each(['SIGKILL', 'SIGINT'])('goes on after %s with no request or call made twice', async (signal) => {
      const { cwd, takes, run, read } = project({ 'a.chat.json': long });
      const { flags } = await serving([...firstSteps, { wait: new Promise(() => {}) }]);
      const running = chatfile(['test', '.', '--record', '--trust', ...flags], { cwd });
      const savedSteps = () =>
        existsSync(path.join(cwd, 'a.recording.json')) && takes()['a (unfinished)'].exchanges.length;
      await vi.waitUntil(() => savedSteps() === 3, 20_000);
      running.kill(signal);
      await running;
      expect(await run('test .')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('cut short') });
      expect((await run('test . --only-stale --trust', ['Paid 3'])).requests).toHaveLength(1);
      expect([read('runs'), Object.keys(takes()), (await run('test . --json')).passed]).toEqual(['x', ['a'], 1]);
    });

    test.each([
      ['--only-stale', 1],
      ['--record', 3],
      ['--only-stale --model large', 3],
    ])('that the server broke off is finished by %s with %i requests', async (flags, count) => {
      const { run } = project({ 'a.chat.json': long });
      await run('test . --record --trust', [...firstSteps, { status: 401 }]);
      const { requests, exitCode } = await run(`test . --trust ${flags}`, () => 'Paid');
      expect([requests.length, exitCode]).toEqual([count, 0]);
    });
  });

  test('has saved finished tests when the process is killed', async () => {
    const { cwd, takes, run } = project({ 'a.chat.json': chat(['a', 'b', 'c']) });
    const { flags } = await serving((_, index) => (index < 2 ? 'Paid' : { wait: new Promise(() => {}) }));
    const running = chatfile(['test', '.', '--record', '--jobs', '1', ...flags], { cwd });
    await vi.waitUntil(() => existsSync(path.join(cwd, 'a.recording.json')) && takes().b, 20_000);
    running.kill('SIGKILL');
    await running;
    expect(await run('test . --json')).toMatchObject({ passed: 2, failed: 1 });
  });
});

describe('a replay', () => {
  test.each([{}, { enable_citations: true }])('survives a blank line in a searched file, with %j', async (more) => {
    const searching = {
      tools: [{ name: 'find', parameters: { type: 'object' } }],
      handlers: { find: { search: 'notes' } },
    };
    const { run, write } = project({
      'a.chat.json': chat(['a'], { ...searching, ...more }),
      'notes/t.md': '# T1\n\nIt is paid.\n',
    });
    await run('test . --record', [{ calls: [{ name: 'find', arguments: { query: 'paid' } }] }, 'Paid']);
    write('notes/t.md', '\n# T1\n\nIt is paid.\n');
    expect((await run('test . --json')).passed).toBe(1);
    write('notes/t.md', '\n# T1\n\nIt is not paid.\n');
    expect((await run('test . --json')).passed).toBe(0);
  });

  test.each([{}, { enable_citations: true }])(
    'survives a move of the file that a document is from, with %j',
    async (more) => {
      const withDocument = (origin, text = 'It is paid.') => chat(['a'], { documents: [{ origin, text }], ...more });
      const { run, write } = project({ 'a.chat.json': withDocument('t.pdf#page=2') });
      await run('test . --record', ['Paid']);
      const passedWith = async (...document) => {
        write('a.chat.json', withDocument(...document));
        return (await run('test . --json')).passed;
      };
      expect(await passedWith('../笔记/new name.pdf#page=2')).toBe(1);
      expect(await passedWith('../t.pdf#page=2', 'It is not paid.')).toBe(0);
      expect(await passedWith('Peru')).toBe(0);
    },
  );

  test('prints one cause of staleness once', async () => {
    const { run, write } = project({ 'a.chat.json': chat(['a', 'b', 'c']) });
    await run('test . --record', () => 'Paid');
    write('a.chat.json', chat(['a', 'b', 'c'], otherPrompt));
    const { stdout } = await run('test .');
    expect([stdout.match(/Be kind/g).length, stdout.match(/for the same reason/g).length]).toEqual([1, 2]);
  });
});

describe('what a change did', () => {
  const names = ['fixed', 'regressed', 'changed', 'same'];
  const before = answering({ fixed: 'No', regressed: 'Paid', changed: 'Paid', same: 'Paid' });
  const after = answering({
    fixed: 'Paid',
    regressed: 'Late | @team',
    changed: 'Paid in full',
    same: 'Paid',
    new: 'Paid',
  });

  test('is told in JSON, in the terminal and in Markdown, though the earlier takes are stale', async () => {
    const { run, write, read } = project({ 'a.chat.json': chat(names) });
    await run('test . --record', before);
    write('a.chat.json', chat([...names, 'new'], otherPrompt));
    const { results } = await run('test . --live --json', after);
    expect(results.map(({ change }) => change)).toEqual([...names, 'new']);
    expect(results[2]).toMatchObject({ answer: 'Paid in full', calls: [] });
    const { stdout } = await run('test . --record --markdown out.md', after);
    expect(stdout).toMatch(/regressed +│ Paid +│ Late[^]*1 fixed, 1 regressed, 1 changed, 1 new, 1 same/);
    expect(read('out.md')).toContain('| Paid<br>✓ passed | Late \\| @<!-- -->team');
  });

  test('holds a stale take to the expectations of today', async () => {
    const { run, write } = project({ 'a.chat.json': chat(['a']) });
    await run('test . --record', ['Paid']);
    write('a.chat.json', chat(['a'], { ...otherPrompt, expect: { contains: 'Thanks' } }));
    expect((await run('test . --live --json', ['Paid. Thanks'])).results[0].change).toBe('fixed');
  });
});

describe('compare', () => {
  test('takes several files, counts regressions, and names twins and ties', async () => {
    const variants = [{ name: 'one' }, { name: 'twin' }, { name: 'large', model: 'large' }];
    const { run } = project({ 'a.chat.json': chat(['a', 'b'], { variants }), 'b.chat.json': chat(['a']) });
    const model = ({ body }) => (body.model === 'large' && body.messages[1].content === 'b' ? 'No' : 'Paid');
    const { files } = await run('compare . --live --repeat 2 --json', model);
    expect(files.map(({ file }) => file)).toEqual(['a.chat.json', 'b.chat.json']);
    expect(files[0].variants).toMatchObject([
      { pass_rate: 1, interval: [expect.closeTo(0.51), 1] },
      { regressions: 0, same_request_as: 'one' },
      { regressions: 1, tie: true, interval: [expect.closeTo(0.15), expect.closeTo(0.85)] },
    ]);
    expect((await run('compare a.chat.json --live', model)).stdout).toContain('"twin" sends the same request as "one"');
  });

  test('does not look complete when it is stopped', async () => {
    const { cwd } = project({ 'a.chat.json': chat(['a', 'b']) });
    const { flags, requests } = await serving((_, index) => (index < 1 ? 'Paid' : { wait: new Promise(() => {}) }));
    const running = chatfile(['compare', '.', '--live', '--markdown', '--jobs', '1', ...flags], { cwd });
    await vi.waitUntil(() => requests.length === 2, 20_000);
    running.kill('SIGINT');
    expect(await running).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('Stopped early: 1 of 2') });
  });
});

// Chatfile 0.2.0 recorded the fixture against a scripted server, and passed all five cases.
describe('a recording of version 1', () => {
  const fixture = path.join(import.meta.dirname, 'fixtures/recorded-by-0.2');

  test('replays with its crashes failing, the same after it has become version 2', async () => {
    const { cwd, run, read } = project({});
    cpSync(fixture, cwd, { recursive: true });
    const outcomes = async () =>
      (await run('test . --json')).results.map(({ failures }) => failures[0]?.message.slice(0, 18));
    const wanted = [undefined, undefined, ...Array(3).fill('The handler failed')];
    expect(await outcomes()).toEqual(wanted);
    const { results } = await run('test . --record --json --filter paid', ['Done at once.']);
    expect([results[0].change, JSON.parse(read('a.recording.json')).version]).toEqual(['changed', 2]);
    expect(await outcomes()).toEqual(wanted);
  });

  test.each([
    ['DoesNotExist: no such order', true],
    ['No such order: T9', undefined],
  ])('knows whether %j was a crash', (error, crashed) => {
    const facts = { recorded: '2026-01-02T09:30:00.000', endpoint: 'llamacpp', type: 'llamacpp', time_ms: 1 };
    const results = [{ call: 0, name: 'status', result: JSON.stringify({ error }) }];
    expect(migrateTake({ ...facts, results, exchanges: [] }).results[0].crashed).toBe(crashed);
  });

  test('is read take by take as it is read whole', () => {
    const bytes = readFileSync(path.join(fixture, 'a.recording.json'));
    const takes = [...splitAtTakes(bytes).takes].map(([name, take]) => [name, JSON.parse(take)]);
    expect(Object.fromEntries(takes)).toEqual(JSON.parse(bytes).tests);
  });
});
