import { expect, test } from 'vitest';
import { cannotStart, failure, toolbox } from './support';

const always = (result) => ({ mock: [{ result }] });

test('a mock gives its first entry that matches', async () => {
  const mock = [
    { when: { city: 'Oslo', days: 1 }, result: 'rain' },
    { when: { city: 'Oslo' }, result: null },
  ];
  const { run } = toolbox({ weather: { mock } });
  expect(await run('weather', '{"days": 1.0, "city": "Oslo", "unit": "C"}')).toBe('rain');
  expect(await run('weather', { city: 'Oslo' })).toBeNull();
  expect(await run('weather', { city: 'Lima' })).toEqual(failure('No mock matches the arguments {"city": "Lima"}'));
});

test('* serves only the declared tools that have no handler of their own', async () => {
  const { run, find } = toolbox({ '*': always('any'), own: always('own') }, { declared: ['own', 'other'] });
  expect([await run('own'), await run('other')]).toEqual(['own', 'any']);
  for (const name of ['undeclared', '*', 'constructor', '__proto__']) expect(await find(name)).toBeUndefined();
});

test.each([
  [{}, 'exactly one of'],
  ['tools.py', 'exactly one of'],
  [{ mock: [], table: 'a.csv' }, 'exactly one of'],
  [{ mock: { result: 1 } }, 'must be a list'],
  [{ ...always(1), timeout_ms: 0 }, 'above 0'],
  [{ table: 'a.csv', select: 'status' }, 'list of column names'],
  [{ function: 'tools.rb#f' }, 'tools.py#lookup'],
  [{ function: 'tools.js#f' }, 'Cannot read tools.js: there is no such file'],
  [{ command: 'ls -l' }, 'list of words'],
  [{ http: { url: 'file:///a.txt' } }, 'http:// or https://'],
  [{ mcp: {} }, 'either a "command" or a "url"'],
])('the definition %j cannot start', async (definition, words) => {
  expect(await toolbox({ f: definition }).run('f')).toEqual(cannotStart(words));
});

test.each([
  [always(1), false, false],
  [{ table: 'a.csv' }, false, false],
  [{ table: '.secret.csv' }, false, true],
  [{ table: '../a.csv' }, false, true],
  [{ function: 'a.js#f' }, true, true],
  [{ command: ['node'] }, true, true],
  [{ http: { url: 'https://example.test/' } }, true, true],
  [{ mcp: { command: ['node'] } }, true, true],
  [{ mcp: { url: 'https://example.test/' } }, true, true],
])('%j: has effects %s, needs approval %s', async (definition, hasEffects, needsApproval) => {
  const handler = await toolbox({ f: definition }).find('f');
  expect([handler.hasEffects, handler.permission !== undefined]).toEqual([hasEffects, needsApproval]);
});

test('an approval lapses when the handler or its folder changes', async () => {
  const { folder } = toolbox({});
  const fingerprint = async (f, options = { folder }) =>
    (await toolbox({ f }, options).find('f')).permission.fingerprint;
  const approved = await fingerprint({ command: ['node', 'a.js'] });
  expect(await fingerprint({ command: ['node', 'a.js'] })).toBe(approved);
  expect(await fingerprint({ command: ['node', 'b.js'] })).not.toBe(approved);
  expect(await fingerprint({ command: ['node', 'a.js'], timeout_ms: 5 })).not.toBe(approved);
  expect(await fingerprint({ command: ['node', 'a.js'] }, {})).not.toBe(approved);
});

test("a mock's result stays as the file has it", async () => {
  const { run } = toolbox({ f: always('KEY=sk-1234') }, { env: { MISTRAL_API_KEY: 'sk-1234' } });
  expect(await run('f')).toBe('KEY=sk-1234');
});
