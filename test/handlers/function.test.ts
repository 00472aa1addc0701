import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { allEnd, eventually, cannotStart, failure, FAMILY, pidsIn, toolbox } from './support';

const TOOLS = `
import fs from 'node:fs';
let calls = 0;
export const echo = (input) => input;
export const count = async () => ++calls;
export const text = () => '{"a": 1}';
export const nothing = () => {};
export const collections = () => [new Map([[2, 'b'], [1, new Set([1n])]]), new Date(0), NaN];
export const noisy = () => { console.log('{"result": "fake"}'); console.error('careful'); return 'real'; };
export const crash = () => process.exit(7);
export const flood = () => 'x'.repeat(5e6);
export const keys = () => Object.keys(process.env).filter((name) => name.endsWith('API_KEY'));
export const spin = () => { for (;;); };
export function meet({ me, other }) {
  fs.writeFileSync(me, '');
  while (!fs.existsSync(other));
  return me;
}
export const byName = { first: () => 1, second() { return this.first() + 1; } };
`;

function tools(more = {}) {
  const declared = [...TOOLS.matchAll(/^export \w+ (\w+)/gm)].map(([, name]) => name);
  return toolbox({ '*': { function: 'tools.mjs' }, ...more }, { files: { 'tools.mjs': TOOLS }, declared });
}

test('values are stored as returned', async () => {
  const { run, runExactly } = tools();
  const args = '{"b":12345678901234567890,"a":[-0.5,"中文😀\u2028"],"__proto__":{"x":1}}';
  expect(await runExactly('echo', args)).toBe(args);
  expect(await run('text')).toBe('{"a": 1}');
  expect(await run('nothing')).toBeNull();
  expect(await runExactly('collections')).toBe('[{"2":"b","1":[1]},"1970-01-01T00:00:00.000Z",null]');
  expect(await run('keys')).toEqual([]);
});

test('prints go to the log', async () => {
  const { run, log } = tools();
  expect(await run('noisy')).toBe('real');
  await eventually(() => expect(log.toSorted()).toEqual(['careful', '{"result": "fake"}']));
});

test('the process stays warm, and is replaced after a crash, a flood or a timeout', async () => {
  const { run } = tools({ spin: { function: 'tools.mjs#spin', timeout_ms: 500 } });
  const faults = { crash: 'exited with status 7', flood: 'limit of 4 MB', spin: 'timed out' };
  for (const [name, words] of Object.entries(faults)) {
    expect([await run('count'), await run('count')]).toEqual([1, 2]);
    expect(await run(name)).toEqual(failure(words));
  }
});

test('slow calls run together, and one that crashes harms no other', async () => {
  const { run } = tools();
  const results = [run('meet', { me: 'a', other: 'b' }), run('crash'), run('meet', { me: 'b', other: 'a' })];
  expect(await Promise.all(results)).toEqual(['a', failure('status 7'), 'b']);
});

test('a thousand calls at once each get their own result', async () => {
  const { run } = tools();
  const inputs = Array.from({ length: 1000 }, (_, n) => ({ n }));
  expect(await Promise.all(inputs.map((input) => run('echo', input)))).toEqual(inputs);
});

test('* may name an object of functions', async () => {
  const options = { files: { 'tools.mjs': TOOLS }, declared: ['second', 'third', 'constructor'] };
  const { run } = toolbox({ '*': { function: 'tools.mjs#byName' } }, options);
  expect(await run('second')).toBe(2);
  for (const name of ['third', 'constructor']) expect(await run(name)).toEqual(cannotStart(`no entry for "${name}"`));
});

test.each([
  ['a.js', { 'a.js': 'module.exports = { f: () => require("./b").n }', 'b.js': 'exports.n = 1' }, 'b.js'],
  ['a.mjs', { 'a.mjs': 'export const f = () => 1' }, 'a.mjs'],
  ['a.cts', { 'a.cts': 'export const f = (): number => 1' }, 'a.cts'],
  [
    'a.ts',
    {
      'a.ts': 'import { N, type T } from "./b"; export const f = (): T => N.x',
      'b.ts': 'export enum N { x = 1 }; export type T = N',
    },
    'b.ts',
  ],
  [
    '我的 工具.mts',
    {
      '我的 工具.mts': 'export { f } from "./b.js"',
      'b.ts': 'import n from "./n.json"; export const f = () => n',
      'n.json': '1',
    },
    'n.json',
  ],
])('%s reloads when its code changes', async (file, files, changed) => {
  const { run, folder } = toolbox({ f: { function: `${file}#f` } }, { files });
  expect(await run('f')).toBe(1);
  writeFileSync(path.join(folder, changed), files[changed].replace('1', '2'));
  expect(await run('f')).toBe(2);
});

test.each([
  [
    'interface A {\n  a: 1;\n}\nexport function f(): A {\n  throw new RangeError("too far");\n}',
    failure('RangeError: too far'),
    5,
  ],
  ['\nthrow new Error("at load")', cannotStart('Error: at load'), 2],
  ['\n\nexport const = 1', cannotStart('SyntaxError'), 3],
])('a fault in %j is reported, and the log links to its line', async (source, outcome, line) => {
  const { run, log, folder } = toolbox({ f: { function: '我的 a.ts#f' } }, { files: { '我的 a.ts': source } });
  expect(await run('f')).toEqual(outcome);
  expect(log.join('\n')).toContain(`${path.join(folder, '我的 a.ts')}:${line}:`);
  expect(log.join('\n')).not.toContain('entry.js');
});

test('a missing export is named', async () => {
  expect(await tools({ f: { function: 'tools.mjs#gone' } }).run('f')).toEqual(cannotStart('does not export "gone"'));
});

test.each(['Stop', 'dispose'])('%s ends the whole tree', async (how) => {
  const files = { 'a.cjs': `exports.f = () => new Promise(() => {${FAMILY}})` };
  const { run, folder, dispose } = toolbox({ f: { function: 'a.cjs#f' } }, { files });
  const stopper = new AbortController();
  const running = run('f', {}, stopper.signal).catch(() => {});
  const pids = await pidsIn(folder);
  await (how === 'Stop' ? stopper.abort() : dispose());
  await running;
  await allEnd(pids);
});

test('an error that quotes a file URL which is no path is a result like any other', async () => {
  const files = { 'a.mjs': 'export function f() { throw new Error("file:///100%:1"); }' };
  expect(await toolbox({ f: { function: 'a.mjs' } }, { files }).run('f')).toEqual({ error: 'Error: file:///100%:1' });
});
