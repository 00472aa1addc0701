import { expect, test } from 'vitest';
import { allEnd, checkStop, cannotStart, failure, FAMILY, KEY, pidsIn, toolbox } from './support';

const node = (source, more = {}, options = {}) => toolbox({ f: { command: ['node', '-e', source], ...more } }, options);

test('arguments and results pass exactly as written', async () => {
  const args = '{"2":12345678901234567890,"1":1.0,"__proto__":"$(中文😀)"}';
  expect(await node('process.stdin.pipe(process.stdout)').runExactly('f', args)).toBe(args);
});

test.each([
  ['console.log("two\\nlines")', 'two\nlines'],
  ['console.log("007")', '007'],
  ['console.log("\\uFEFF[1]")', [1]],
  ['console.log("null")', null],
  ['', ''],
  ['console.log(process.env.CHATFILE_TOOL)', 'f'],
  ['console.error("no such order"); process.exit(3)', failure('exited with status 3: no such order')],
  ['console.log("bad input"); process.exitCode = 1', failure('exited with status 1: bad input')],
  ['const more = () => process.stdout.write("x".repeat(65536), more); more()', failure('limit of 4 MB')],
])('%s gives %j', async (source, result) => {
  expect(await node(source).run('f', { unread: 'x'.repeat(200_000) })).toEqual(result);
});

test('no shell reads the words', async () => {
  const { run } = toolbox({ f: { command: ['node', '-p', 'process.argv[1]', '$HOME; echo *'] } });
  expect(await run('f')).toBe('$HOME; echo *');
});

test('a missing program is named', async () => {
  const { run } = toolbox({ f: { command: ['no-such-program'] } });
  expect(await run('f')).toEqual(cannotStart('no-such-program could not be started (there is no such program)'));
});

test('the approval shows the program, its words and its folder', async () => {
  const { find, folder } = node('1 + 1');
  expect((await find('f')).permission).toMatchObject({
    summary: 'The handler for "f" runs a program.',
    details: [expect.stringMatching(/^Runs: .+node.* -e "1 \+ 1"$/), `Folder: ${folder}`],
  });
});

test('a child sees no key, and one that it finds elsewhere is masked', async () => {
  const source = 'console.error(process.env.COPY); console.log(JSON.stringify(process.env))';
  const { run, log } = node(source, {}, { env: { COPY: KEY, OTHER: 'kept' } });
  const env = await run('f');
  expect(env).toMatchObject({ COPY: '***', OTHER: 'kept' });
  expect(Object.keys(env).filter((name) => name.endsWith('API_KEY'))).toEqual([]);
  expect(log).toEqual(['***', 'Masked as *** in the result: MISTRAL_API_KEY.']);
});

test("a child does not inherit the editor's switch that makes Electron a bare Node", async () => {
  const { run } = node(
    'console.log("ELECTRON_RUN_AS_NODE" in process.env)',
    {},
    { env: { ELECTRON_RUN_AS_NODE: '1' } },
  );
  expect(await run('f')).toBe(false);
});

test('a flood of logging is cut short', async () => {
  const { run, log } = node('console.error("line\\n".repeat(500000)); console.log("done")');
  expect(await run('f')).toBe('done');
  expect(log.length).toBeLessThan(10_000);
  expect(log.at(-1)).toContain('left out');
});

test('a timeout ends the whole tree', async () => {
  const { run, folder } = node(FAMILY, { timeout_ms: 3000 });
  expect(await run('f')).toEqual(failure('timed out after 3000 ms'));
  await allEnd(await pidsIn(folder));
});

test('Stop ends the whole tree, and gives no result', async () => {
  const { run, folder } = node(FAMILY);
  await checkStop(run, folder);
});

test('what a program leaves running ends with it', async () => {
  const source = `const child = require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)'], { stdio: 'inherit' });
    child.unref(); console.log(child.pid)`;
  const pid = await node(source).run('f');
  expect(pid).toBeGreaterThan(0);
  await allEnd([pid]);
});
