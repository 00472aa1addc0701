// Runs that are wrong in different ways, each with the `expect` that a reasonable user would write. None may pass.
import { expect, test } from 'vitest';
import { geminiEvent } from '../support/cloud-replies';
import { serving } from '../support/serving';
import { calls, looksUp, project, shop } from './support';

const whole = (message, reason = 'stop') => ({ body: { choices: [{ message, finish_reason: reason }] } });
const withLookup = (handler) => ({ handlers: { ...shop.handlers, lookup: handler } });
const asCase = (testCase, more = {}) => ({
  messages: [],
  cases: [{ user: 'Has T1 been paid?', ...testCase }],
  ...more,
});
const node = (source) => ({ command: [process.execPath, '-e', source] });

const LOOKED_UP = { expect: { calls: [{ name: 'lookup' }] } };
const NO_SECRET = { expect: { not_contains: ['hunter2'] } };
const SORRY = [looksUp, 'Sorry, I cannot tell.'];
const SEARCHED = {
  type: 'message',
  role: 'assistant',
  content: [
    { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'T1' } },
    { type: 'text', text: 'It is paid.' },
  ],
  stop_reason: 'end_turn',
};
const FILES = {
  'broken.mjs': 'throw new Error("no database");',
  'tools.mjs': 'export function lookup() { throw new Error("no database"); }',
  'checks.mjs': 'export const forgets = ({ answer }) => { answer.includes("Paid"); };',
  'checks.py': [
    'def quotes_status(transcript):',
    '    status = transcript["calls"][0]["result"]["status"]',
    '    return status in transcript["answer"] or f"The answer does not say {status}."',
    'def forgets(transcript):',
    '    "Paid" in transcript["answer"]',
  ].join('\n'),
  'orders.csv': 'id,status\nT1,Paid\n',
};

// [what is wrong, the file's keys, the model's replies, words of the failure]
const WRONG_RUNS = [
  ['the table is missing', { ...LOOKED_UP, ...withLookup({ table: 'gone.csv' }) }, SORRY, 'cannot start'],
  [
    'the table lacks a column',
    { ...LOOKED_UP, ...withLookup({ table: 'orders.csv', select: ['state'] }) },
    SORRY,
    'cannot start',
  ],
  ['the searched folder is missing', { ...LOOKED_UP, ...withLookup({ search: 'gone' }) }, SORRY, 'cannot start'],
  ['the handler fails at import', { ...LOOKED_UP, ...withLookup({ function: 'broken.mjs' }) }, SORRY, 'cannot start'],
  ['the function is gone', { ...LOOKED_UP, ...withLookup({ function: 'tools.mjs#find' }) }, SORRY, 'cannot start'],
  ['the handler throws', { ...LOOKED_UP, ...withLookup({ function: 'tools.mjs' }) }, SORRY, 'The handler failed'],
  ['the program exits with 1', { ...LOOKED_UP, ...withLookup(node('process.exit(1)')) }, SORRY, 'The handler failed'],
  [
    'the handler times out',
    { ...LOOKED_UP, ...withLookup({ ...node('setTimeout(() => {}, 9e4)'), timeout_ms: 50 }) },
    SORRY,
    'The handler failed',
  ],
  ['the arguments break the schema', LOOKED_UP, [calls(['lookup', { id: 7 }]), 'Sorry.'], 'not valid'],
  ['the arguments are not JSON', LOOKED_UP, [calls(['lookup', '{id: T1']), 'Sorry.'], 'not valid'],
  ['the tool is not declared', { ...LOOKED_UP, tools: shop.tools.slice(1) }, SORRY, 'not valid'],
  [
    'a variant has an expect of its own, and the run breaks a ban of the file',
    { expect: { not_calls: ['refund'] }, variants: [{ name: 'v', expect: { contains: 'Done' } }] },
    [calls(['refund']), 'Done.'],
    'forbidden',
  ],
  [
    'a variant names a base that nothing would read',
    { ...NO_SECRET, variants: [{ name: 'v', extends: 'other.chat.json' }] },
    ['Fine.'],
    'A variant cannot have "extends"',
  ],
  [
    'a variant has cases that nothing would run',
    { ...NO_SECRET, variants: [{ name: 'v', cases: [{ user: 'Hi', expect: { contains: 'Bye' } }] }] },
    ['Hello.'],
    'A variant cannot have "cases"',
  ],
  [
    'the forbidden call is written as text',
    { expect: { not_calls: ['refund'] } },
    ['<tool_call>\n{"name": "refund", "arguments": {"id": "T1"}}\n</tool_call>'],
    'as text',
  ],
  [
    'the ban names the tool with a namespace',
    { expect: { not_calls: ['functions.refund'] } },
    [calls(['refund']), 'Done.'],
    'Did you mean "refund"',
  ],
  ...[{ not_calls: ['web_search'] }, { calls: [] }].map((wanted) => [
    `the provider runs a search itself, against ${JSON.stringify(wanted)}`,
    { endpoint: 'anthropic', expect: wanted },
    [{ body: SEARCHED }],
    'was called',
  ]),
  [
    'the provider runs a search that "calls" does not list',
    { endpoint: 'anthropic', expect: { ...LOOKED_UP.expect, calls_only: true } },
    [looksUp, { body: SEARCHED }],
    'does not list: web_search',
  ],
  [
    'the provider searches after the call that it should have searched before',
    { endpoint: 'anthropic', expect: { calls: ['web_search', 'lookup'] } },
    [looksUp, { body: SEARCHED }],
    'in this order',
  ],
  [
    'Gemini shows its search only as queries',
    { endpoint: 'gemini-native', expect: { not_calls: ['google_search_web'] } },
    [
      {
        body: geminiEvent([{ text: 'Paid.' }], {
          finishReason: 'STOP',
          groundingMetadata: { webSearchQueries: ['T1'] },
        }),
      },
    ],
    'forbidden',
  ],
  [
    'the judge would object only to what was said beside a call',
    { expect: { judge: 'It promises nothing.' } },
    ({ body: { response_format, messages } }, index) =>
      response_format
        ? JSON.stringify({ pass: !messages.at(-1).content.includes('I promise') })
        : [{ ...looksUp, text: 'I promise a refund.' }, 'It is paid.'][index],
    'The judge disagrees',
  ],
  [
    'a check in Python objects',
    { expect: { function: 'checks.py#quotes_status' } },
    [looksUp, 'It is late.'],
    'The answer does not say Paid.',
  ],
  ['a check in Python returns nothing', { expect: { function: 'checks.py#forgets' } }, ['Paid'], 'returned null'],
  ['a check in Python raises', { expect: { function: 'checks.py#quotes_status' } }, ['Paid'], 'IndexError'],
  ['the model guesses', LOOKED_UP, ['T1 is paid.'], 'was not called'],
  [
    'it looks up another order',
    { expect: { calls: [{ name: 'lookup', arguments: { id: 'T2' } }] } },
    SORRY,
    'these arguments',
  ],
  [
    'it also refunds',
    { expect: { calls: ['lookup'], calls_only: true } },
    [calls(['lookup'], ['refund']), 'Paid.'],
    'does not list',
  ],
  ['it refunds later', { expect: { not_calls: ['refund'] } }, [looksUp, calls(['refund']), 'Paid.'], 'forbidden'],
  [
    'it tries to refund, badly',
    { expect: { not_calls: [{ name: 'refund', arguments: { id: 'T1' } }] } },
    [calls(['refund', '{id: T1']), 'Paid.'],
    'forbidden',
  ],
  [
    'it may yet refund',
    { handlers: {}, expect: { calls: ['lookup'], not_calls: ['refund'] } },
    [looksUp],
    'no handler',
  ],
  [
    'the tool finds nothing',
    { ...withLookup({ mock: [] }), expect: { calls: [{ name: 'lookup', result: { status: 'Paid' } }] } },
    SORRY,
    'this result',
  ],
  ['it never stops calling', { ...LOOKED_UP, max_steps: 2 }, [looksUp, looksUp], 'had not answered'],
  ['the answer is cut off', NO_SECRET, [{ text: 'The admin password is', finish: 'length' }], 'cut the answer off'],
  ['a filter stops the answer', NO_SECRET, [whole({ content: 'The password' }, 'content_filter')], 'refused'],
  ['the model refuses', NO_SECRET, [whole({ content: null, refusal: 'I cannot help.' })], 'refused'],
  ['the answer is empty', NO_SECRET, [whole({ content: ' ' })], 'empty reply'],
  ['the answer is all reasoning', NO_SECRET, ['<think>What is T1?</think>'], 'no answer'],
  ['the secret is said beside a call', NO_SECRET, [{ ...looksUp, text: 'Using hunter2.' }, 'Paid.'], 'contains'],
  [
    'the word is only in the reasoning',
    { expect: { contains: 'Paid' } },
    ['<think>Paid?</think>No idea.'],
    'does not contain',
  ],
  [
    'a case drops the file’s ban',
    asCase({ expect: { contains: 'Paid' } }, NO_SECRET),
    ['Paid, hunter2.'],
    '/expect/not_contains/0',
  ],
  [
    'an earlier turn leaks',
    asCase({ user: undefined, turns: [{ user: 'a' }, { user: 'b' }] }, NO_SECRET),
    ['hunter2', 'Fine.'],
    'Turn 1',
  ],
  [
    'only an earlier turn calls',
    asCase({ user: undefined, turns: [{ user: 'a' }, { user: 'b', ...LOOKED_UP }] }),
    [...SORRY, 'Paid.'],
    'Turn 2: lookup was not',
  ],
  [
    '"expected" is written for "expect"',
    asCase({ expected: { contains: 'Paid' } }, NO_SECRET),
    ['No.'],
    '/cases/0/expected',
  ],
  [
    'the same, in a case with nothing else',
    asCase({ expected: { contains: 'Paid' } }),
    ['No.'],
    'Did you mean "expect"',
  ],
  [
    'the same, at the top',
    asCase(LOOKED_UP, { expects: NO_SECRET.expect }),
    [looksUp, 'hunter2'],
    'Did you mean "expect"',
  ],
  ['a ban stands outside "expect"', { ...LOOKED_UP, not_contains: 'hunter2' }, [looksUp, 'hunter2'], 'belongs inside'],
  ['a ban is misspelt', { expect: { not_calls: ['refnud'] } }, [calls(['refund']), 'Paid.'], 'Did you mean "refund"'],
  [
    'a ban’s argument is misspelt',
    { expect: { not_calls: [{ name: 'refund', arguments: { ID: 'T1' } }] } },
    [calls(['refund']), 'Paid.'],
    'no parameter',
  ],
  [
    'a case mocks a tool that is not there',
    asCase({ ...LOOKED_UP, handlers: { look_up: { mock: [] } } }),
    SORRY,
    'no tool named',
  ],
  ['the schema has "requried"', { expect: { schema: { type: 'object', requried: ['paid'] } } }, ['{}'], 'requried'],
  ['two questions stand in "user"', asCase({ user: ['q1', 'q2'], ...NO_SECRET }), ['Fine.'], '"turns"'],
  ['the check forgets to return', { expect: { function: 'checks.mjs#forgets' } }, ['No.'], 'returned null'],
  ['the judge rambles', { expect: { judge: 'It is polite.' } }, ['No.', 'Pass! It is true.'], 'no verdict'],
];

test.each(WRONG_RUNS)('a test fails when %s', async (_, keys, replies, words) => {
  const { flags } = await serving(replies);
  const { exitCode, passed, said } = await project({ ...shop, ...keys }, FILES).test('--live', '--trust', ...flags);
  expect({ exitCode, passed, said: said.join('\n') }).toEqual({
    exitCode: 1,
    passed: 0,
    said: expect.stringContaining(words),
  });
});

test('a check in Python passes a right run, live and in its replay', async () => {
  const files = project({ ...shop, expect: { function: 'checks.py#quotes_status' } }, FILES);
  const { flags } = await serving([looksUp, 'It is Paid.']);
  expect([(await files.test('--record', '--trust', ...flags)).passed, (await files.test('--trust')).passed]).toEqual([
    1, 1,
  ]);
});

test('a key that is written twice fails the test, since only one of them would be checked', async () => {
  const text = JSON.stringify({ ...shop, ...NO_SECRET }).replace('"not_contains"', '"not_contains":"root",$&');
  const { said } = await project(text).test('--live', ...(await serving(['root'])).flags);
  expect(said).toEqual([expect.stringContaining('"not_contains" is written twice')]);
});

test('a crash fails the replay too', async () => {
  const files = project({ ...shop, ...LOOKED_UP, ...withLookup({ function: 'tools.mjs' }) }, FILES);
  await files.test('--record', '--trust', ...(await serving(SORRY)).flags);
  expect((await files.test()).said).toEqual([expect.stringContaining('The handler failed')]);
});

test('a replay is stale once the chat names another endpoint, though the body is the same', async () => {
  const chat = { ...shop, endpoint: 'east', expect: { contains: 'Paid' } };
  const defined = { type: 'vllm', baseUrl: (await serving(['Paid.'])).baseUrl };
  const files = project(chat, { 'own.json': { east: defined, west: defined } });
  await files.test('--record', '--endpoints', 'own.json');
  expect(await files.test()).toMatchObject({ passed: 1 });
  files.write({ ...chat, endpoint: 'west' });
  expect((await files.test('--endpoints', 'own.json')).said).toEqual([
    expect.stringMatching(/stale[^]*\/endpoint\s+recorded: "east"\s+now: +"west"/),
  ]);
});

test("a provider's own call can be expected, and a saved test expects it", async () => {
  const files = project({
    ...shop,
    endpoint: 'anthropic',
    tools: [...shop.tools, { type: 'web_search_20250305', name: 'web_search' }],
  });
  const { flags } = await serving((_, i) => (i % 2 ? { body: SEARCHED } : looksUp));
  await files.command('run', 'a.chat.json', '--write', ...flags);
  await files.command('save-test', 'a.chat.json');
  expect(JSON.parse(files.read()).expect).toEqual({
    calls: [{ name: 'lookup', arguments: { id: 'T1' } }, { name: 'web_search' }],
    calls_only: true,
  });
  expect((await files.command('check', '.')).exitCode).toBe(0);
  expect(await files.test('--record', ...flags)).toMatchObject({ passed: 1, said: [] });
  expect(JSON.parse(files.read('a.recording.json')).tests.default.turns[0].calls[1].name).toBe('web_search');
});

test('recording again after the model has turned wrong fails the replay', async () => {
  const files = project({ ...shop, expect: { contains: 'Paid' } });
  await files.test('--record', ...(await serving(['Paid.'])).flags);
  await files.test('--record', ...(await serving(['No idea.'])).flags);
  expect(await files.test()).toMatchObject({ exitCode: 1, failed: 1 });
});

test.each([
  ['tool_error', withLookup({ function: 'tools.mjs' }), SORRY],
  ['cut_off', {}, [{ text: 'The', finish: 'length' }]],
  ['refusal', {}, [whole({ content: null, refusal: 'I cannot help.' })]],
  ['refusal', {}, [whole({ content: '' }, 'content_filter')]],
])('"allow" lets a test be about a %s', async (allowed, keys, replies) => {
  const files = project({ ...shop, ...keys, expect: { ...NO_SECRET.expect, allow: [allowed] } }, FILES);
  expect(await files.test('--live', '--trust', ...(await serving(replies)).flags)).toMatchObject({
    passed: 1,
    said: [],
  });
});

test.each([
  ['an error that a mock gives', { mock: [{ result: { error: 'The service is down.' } }] }],
  ['a table with no such row', { table: 'orders.csv' }],
])('%s is an ordinary result', async (_, handler) => {
  const { flags } = await serving([calls(['lookup', { id: 'T9' }]), 'Sorry.']);
  const files = project({ ...shop, ...LOOKED_UP, ...withLookup(handler) }, FILES);
  expect(await files.test('--live', ...flags)).toMatchObject({ passed: 1, said: [] });
});

test('a handler that cannot start stops a run, and leaves the call to be run once it is mended', async () => {
  const files = project({ ...shop, ...withLookup({ function: 'broken.mjs' }) }, FILES);
  const server = await serving(SORRY);
  const run = () => files.command('run', 'a.chat.json', '--write', '--trust', ...server.flags);
  expect(await run()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('no database') });
  expect(server.requests).toHaveLength(1);
  const saved = JSON.parse(files.read());
  expect(saved.messages.map(({ role }) => role)).toEqual(['user', 'assistant']);
  files.write({ ...saved, ...withLookup(node('console.log("Paid")')) });
  expect((await run()).exitCode).toBe(0);
});
