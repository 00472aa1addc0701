import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { chatfile, folderWith } from '../support/cli';
import { paymentCases, paymentChat, paymentModel } from '../support/payment-chat';
import { serving } from '../support/serving';

const single = {
  ...paymentChat,
  expect: { calls: [{ name: 'payment_status', arguments: { id: 'T1001' } }], contains: ['Paid'] },
};
const withCases = (count, more = {}) => ({
  ...paymentChat,
  messages: [],
  cases: Array.from({ length: count }, (_, i) => ({
    name: `case ${i}`,
    user: `And T${i}?`,
    expect: { contains: 'Unpaid' },
  })),
  ...more,
});

function suite(files) {
  const cwd = folderWith(files);
  const at = (name) => path.join(cwd, name);
  const start = (args, env) => chatfile(['test', '.', '--json', ...args], { cwd, env });
  return {
    cwd,
    start,
    read: (name) => readFileSync(at(name), 'utf8'),
    write: (name, content) => writeFileSync(at(name), typeof content === 'string' ? content : JSON.stringify(content)),
    async run(args = [], env = {}) {
      const { exitCode, stdout, stderr } = await start(args, env);
      return { exitCode, stderr, ...JSON.parse(stdout || '{}') };
    },
  };
}

async function recorded(chat, more = {}, flags = []) {
  const files = suite({ 'a.chat.json': chat, ...more });
  const server = await serving(paymentModel);
  expect(await files.run(['--record', ...server.flags, ...flags], { CHATFILE_API_KEY: 'sk-secret-key' })).toMatchObject(
    { exitCode: 0, failed: 0 },
  );
  return { ...files, server };
}

test('a suite that passes prints nothing on stderr', async () => {
  const cwd = folderWith({ 'a.chat.json': { ...paymentChat, messages: [], cases: paymentCases(3) } });
  const { flags } = await serving(paymentModel);
  expect(await chatfile(['test', '.', '--live', ...flags], { cwd })).toMatchObject({ exitCode: 0, stderr: '' });
});

describe('recordings', () => {
  test.each(['openai', 'mistral', 'cohere', 'anthropic'])(
    'replay on %s with no key, address or request',
    async (endpoint) => {
      const files = suite({ 'a.chat.json': { ...single, endpoint } });
      const server = await serving([
        { calls: [{ name: 'payment_status', arguments: { id: 'T1001' } }] },
        { text: ['Paid, says sk-secret-key, or sk-', 'secret', '-key.'] },
      ]);
      expect((await files.run(['--record', ...server.flags], { CHATFILE_API_KEY: 'sk-secret-key' })).passed).toBe(1);
      expect(files.read('a.recording.json')).not.toMatch(/sk-secret|"secret|authorization|127\.0\.0\.1/i);
      expect(JSON.parse(files.read('a.recording.json'))).toMatchObject({
        version: 2,
        tests: { default: { endpoint, exchanges: [{}, {}] } },
      });
      expect(await files.run()).toMatchObject({ exitCode: 0, passed: 1, failed: 0 });
      expect(await files.run(server.flags)).toMatchObject({ passed: 1 });
      expect(server.requests).toHaveLength(2);
    },
  );

  test('remember an endpoint and a model that only flags or this machine named', async () => {
    const endpoints = { 'mine.json': { mine: { type: 'vllm', model: 'own' } } };
    const byFlags = await recorded({ ...single, endpoint: undefined, model: undefined }, {}, ['--model', 'flagged']);
    const byDefinition = await recorded({ ...single, endpoint: 'mine', model: undefined }, endpoints, [
      '--endpoints',
      'mine.json',
    ]);
    expect([(await byFlags.run()).passed, (await byDefinition.run()).passed]).toEqual([1, 1]);
  });

  test.each([
    ['prompt', { messages: [{ role: 'user', content: 'Is T1001 settled?' }] }, '/messages/0/content'],
    [
      'tool',
      { tools: [{ type: 'function', function: { ...single.tools[0].function, description: 'New.' } }] },
      '/tools/0/function/description',
    ],
    ['result', { handlers: { payment_status: { mock: [{ result: 'Paid twice' }] } } }, '/messages/2/content'],
    ['model', { model: 'large' }, '/model'],
  ])('go stale when the %s changes, and never ask the model', async (_, change, pointer) => {
    const { run, write, server } = await recorded(single);
    write('a.chat.json', { ...single, ...change });
    const { exitCode, results } = await run(server.flags);
    expect([exitCode, server.requests.length]).toEqual([1, 2]);
    expect(results[0].failures[0].message).toMatch(new RegExp(`stale[^]*${pointer}\\n  recorded: [^]*--record`));
  });

  test.each([['is refused', [{ status: 401 }]]])('are kept when a new one %s', async (_, script) => {
    const { run, read } = await recorded(single);
    const before = read('a.recording.json');
    expect((await run(['--record', ...(await serving(script)).flags])).exitCode).toBe(1);
    expect(read('a.recording.json')).toBe(before);
  });

  test('replay the results of real handlers, which run only when asked', async () => {
    const command = [
      process.execPath,
      '-e',
      'require("fs").appendFileSync("ran", "x"); console.log(\'{"status": "Paid", "n": 1.0}\')',
    ];
    const { run, read } = await recorded({ ...single, handlers: { payment_status: { command } } }, {}, ['--trust']);
    expect([(await run()).passed, read('ran')]).toEqual([1, 'x']);
    expect([(await run(['--run-handlers'])).passed, read('ran')]).toEqual([0, 'x']);
    expect([(await run(['--run-handlers', '--trust'])).passed, read('ran')]).toEqual([1, 'xx']);
  });

  test('keep other tests when some are recorded again, and drop those that are gone', async () => {
    const { run, read, write, server } = await recorded(withCases(3));
    write('a.chat.json', withCases(2));
    await run(['--record', '--filter', 'case 1', ...server.flags]);
    expect(Object.keys(JSON.parse(read('a.recording.json')).tests)).toEqual(['case 0', 'case 1']);
    expect((await run()).passed).toBe(2);
  });

  test('hold for a template that prints the time, in any zone', async () => {
    const { run } = suite({
      'a.chat.json': { ...single, endpoint: 'vllm-raw', template: 'now.jinja', expect: { contains: 'Paid' } },
      'now.jinja': '{{ strftime_now("%d %b %Y %H:%M:%S.%f") }} {{ messages[0].content }}',
    });
    const server = await serving(['Paid']);
    expect((await run(['--record', ...server.flags], { TZ: 'Asia/Shanghai' })).passed).toBe(1);
    expect((await run([], { TZ: 'America/Los_Angeles' })).passed).toBe(1);
  });

  test('hold for variants that change the endpoint, and `run --replay` takes the one that changes nothing', async () => {
    const variants = [
      { name: 'other', endpoint: 'mistral', model: 'large' },
      { name: 'same', model: single.model },
    ];
    const { cwd, run } = await recorded({ ...single, variants });
    expect((await run()).passed).toBe(2);
    expect((await chatfile(['run', 'a.chat.json', '--replay'], { cwd })).exitCode).toBe(0);
  });

  test('keep apart cases whose names clash', async () => {
    const chat = withCases(3);
    ['a', 'a', 'a (2)'].forEach((name, i) => (chat.cases[i].name = name));
    expect((await (await recorded(chat)).run()).passed).toBe(3);
  });

  test('keep what another shard has recorded in the meantime', async () => {
    const { run } = suite({ 'a.chat.json': withCases(2) });
    const quick = await serving(paymentModel);
    const slow = await serving(async (request, index) => {
      if (index === 0) await run(['--record', '--shard', '2/2', ...quick.flags]);
      return paymentModel(request);
    });
    await run(['--record', '--shard', '1/2', ...slow.flags]);
    expect((await run()).passed).toBe(2);
  });

  test('say that a reply is damaged, and blame no server', async () => {
    const { run, read, write } = await recorded(single);
    write('a.recording.json', read('a.recording.json').replaceAll('data: {', 'data: {{'));
    expect((await run()).results[0].failures[0].message).toMatch(/^The recorded reply is damaged/);
  });

  test('survive other line ends and layouts', async () => {
    const { run, read, write } = await recorded(withCases(2));
    write(
      'a.recording.json',
      `\uFEFF${JSON.stringify(JSON.parse(read('a.recording.json')), null, '\t').replaceAll('\n', '\r\n')}`,
    );
    expect((await run()).passed).toBe(2);
  });

  test.each([
    [undefined, /no recording/],
    ['{"version": 3, "tests": {}}', /version 3; update/],
    ['{"version": 1, "tests": {"default": {', /not a whole JSON object/],
    ['{"version": 1, "tests": {"default": {}}}', /damaged/],
    ['{"version": 1, "tests": {"default": null}}', /damaged/],
    ['{"version": 1, "tests": {"default": {"exchanges": [], "results": 1}}}', /damaged/],
  ])('that are missing or unreadable say so: %s', async (text, message) => {
    const { results } = await suite({ 'a.chat.json': single, ...(text && { 'a.recording.json': text }) }).run();
    expect(results[0].failures[0].message).toMatch(message);
  });

  test('serve `run --replay`, a step at a time too', async () => {
    const { cwd, read } = await recorded(single);
    for (let step = 0; step < 3; step++) {
      const { exitCode, stderr } = await chatfile(['run', 'a.chat.json', '--replay', '--step', '--write'], { cwd });
      expect([exitCode, stderr]).toEqual([
        0,
        expect.stringContaining('replayed from a.recording.json (small on llamacpp'),
      ]);
    }
    expect(JSON.parse(read('a.chat.json')).messages[3].content).toBe('It is <co>Paid</co: 0:[0]>.');
  });
});

describe('a suite', () => {
  test('shows expected against actual at the line of the expectation, in JSON and JUnit', async () => {
    const { run, read } = suite({ 'a.chat.json': { ...single, expect: { contains: ['Paid', '<Late>'] } } });
    const { results } = await run(['--live', '--junit', 'new/out.xml', ...(await serving(paymentModel)).flags]);
    const line =
      read('a.chat.json')
        .split('\n')
        .findIndex((text) => text.includes('<Late>')) + 1;
    expect(results[0].failures).toMatchObject([
      { line, pointer: '/expect/contains/1', expected: '<Late>', actual: 'It is Paid.' },
    ]);
    expect(read('new/out.xml')).toMatch(/tests="1" failures="1"[^]*expected: &#60;Late&#62;/);
  });

  test('does not pass or pay for a test that asserts nothing', async () => {
    const server = await serving(paymentModel);
    const result = await suite({ 'a.chat.json': { ...single, expect: { contains: [] } } }).run([
      '--live',
      ...server.flags,
    ]);
    expect([result, server.requests.length]).toMatchObject([
      { exitCode: 1, passed: 0, failed: 0, results: [{ status: 'empty' }] },
      0,
    ]);
  });

  test('goes on after a broken file', async () => {
    const result = await suite({ 'a.chat.json': '{', 'b.chat.json': single }).run([
      '--live',
      ...(await serving(paymentModel)).flags,
    ]);
    expect(result).toMatchObject({
      exitCode: 1,
      passed: 1,
      failed: 1,
      results: [{ file: 'a.chat.json' }, { file: 'b.chat.json' }],
    });
  });

  test('finds a file that is a link, and follows no link to a folder', async () => {
    const { cwd, run } = suite({ 'elsewhere.json': single, 'folder.chat.json/notes.txt': '' });
    symlinkSync('elsewhere.json', path.join(cwd, 'a.chat.json'));
    symlinkSync('.', path.join(cwd, 'circle'));
    expect((await run()).results).toMatchObject([{ file: 'a.chat.json' }]);
  });

  test('does not look green when its reader goes away', async () => {
    const running = chatfile(['test', '.'], { cwd: suite({ 'a.chat.json': withCases(2000) }).cwd });
    running.stdout.destroy();
    expect((await running).exitCode).toBe(1);
  });

  test('runs each case under each variant, and a flag beats both', async () => {
    const { run } = suite({
      'a.chat.json': withCases(1, { variants: [{ name: 'same' }, { name: 'big', model: 'large' }] }),
    });
    const server = await serving(paymentModel);
    const { results } = await run(['--live', '--jobs', '1', ...server.flags]);
    await run(['--live', '--model', 'flag', ...server.flags]);
    expect(results.map(({ name }) => name)).toEqual(['case 0 [same]', 'case 0 [big]']);
    expect(server.requests.map(({ body }) => body.model).join(' ')).toBe('small small large large flag flag flag flag');
  });

  test('keeps within --jobs', async () => {
    let [open, most] = [0, 0];
    const server = await serving(async (request) => {
      most = Math.max(most, ++open);
      await new Promise((resolve) => setTimeout(resolve, 50));
      open--;
      return paymentModel(request);
    });
    const { passed } = await suite({ 'a.chat.json': withCases(5), 'b.chat.json': withCases(4) }).run([
      '--live',
      '--jobs',
      '3',
      ...server.flags,
    ]);
    expect([passed, most]).toEqual([9, 3]);
  });

  test('backs off together after a 429', async () => {
    const times = [];
    const server = await serving((request, index) => {
      times.push(Date.now());
      return index === 0
        ? { status: 429, headers: { 'retry-after': '1' } }
        : { ...paymentModel(request), wait: index === 1 ? 300 : 0 };
    });
    const { passed } = await suite({ 'a.chat.json': withCases(2) }).run(['--live', '--jobs', '2', ...server.flags]);
    expect([passed, times[2] - times[0] >= 950]).toEqual([2, true]);
  });

  test('gives a pass rate with --repeat', async () => {
    const server = await serving(['Paid', 'No', 'Paid', 'Paid']);
    const result = await suite({ 'a.chat.json': { ...single, expect: { contains: 'Paid' } } }).run([
      '--live',
      '--repeat',
      '4',
      ...server.flags,
    ]);
    expect(result).toMatchObject({
      failed: 1,
      results: [{ runs: 4, passes: 3 }],
      stderr: expect.stringContaining('75%'),
    });
  });

  test('is split by --shard into parts that hold each test once', async () => {
    const { run } = await recorded(withCases(5), { 'b.chat.json': single });
    const shards = await Promise.all(['1/3', '2/3', '3/3'].map((shard) => run(['--shard', shard])));
    expect(shards.map(({ passed }) => passed)).toEqual([2, 2, 2]);
    expect(new Set(shards.flatMap(({ results }) => results.map(({ file, name }) => file + name))).size).toBe(6);
  });

  test('keeps finished results and their recordings after Ctrl-C', async () => {
    const { start, read } = suite({ 'a.chat.json': withCases(5) });
    const server = await serving((request, index) =>
      index < 4 ? paymentModel(request) : { wait: new Promise(() => {}) },
    );
    const running = start(['--record', '--jobs', '1', ...server.flags]);
    await vi.waitUntil(() => server.requests.length === 5, 20_000);
    running.kill('SIGINT');
    const { exitCode, stdout } = await running;
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([1, { passed: 2, failed: 0, stopped: true }]);
    expect(Object.keys(JSON.parse(read('a.recording.json')).tests)).toEqual(['case 0', 'case 1']);
  });

  test.each([
    [['--shard', '4/3']],
    [['--jobs', '0']],
    [['--record', '--live']],
    [['--filter', 'nothing']],
    [['a.chat.json/b']],
  ])('refuses %j', async (flags) => {
    expect((await suite({ 'a.chat.json': single }).run(flags)).exitCode).toBe(2);
  });
});

describe('chatfile compare', () => {
  test('prints recorded variants side by side', async () => {
    const { cwd } = await recorded(withCases(2, { variants: [{ name: '小' }, { name: 'big', model: 'large' }] }));
    const { exitCode, stdout } = await chatfile(['compare', 'a.chat.json'], { cwd });
    expect([exitCode, stdout]).toEqual([
      0,
      expect.stringMatching(/│ 小 +│ big\n[^]*Pass rate +│ 100% +│ 100%\n[^]*It is Unpaid\. +│ It is Unpaid\./),
    ]);
  });

  test('compares grounding modes with no edit, and keeps an answer as text in Markdown', async () => {
    const { cwd } = suite({ 'a.chat.json': { ...single, endpoint: 'cohere', documents: ['T1001 is paid.'] } });
    const server = await serving(() => 'a | b ![x](http://x.test) @team');
    const { stdout } = await chatfile(
      ['compare', 'a.chat.json', '--grounding', '--markdown', '--jobs', '1', ...server.flags],
      { cwd },
    );
    expect(server.requests.map(({ body }) => 'documents' in body)).toEqual([true, false]);
    expect(stdout).toMatch(/^\| {2}\| native \| inline \|\n/);
    expect(stdout).toContain('a \\| b \\!\\[x\\](http:<!-- -->//x.test) @<!-- -->team');
  });
});
