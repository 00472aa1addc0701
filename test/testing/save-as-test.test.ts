import { expect, test } from 'vitest';
import { assistant, call, calling, result, user } from '../support/chat';
import { serving } from '../support/serving';
import { calls, looksUp, project, shop } from './support';

const written = (message, meta = {}) => ({ ...message, meta: { finish_reason: 'stop', ...meta } });
const lookUp = (id, status, meta = {}) => [
  user(`Has ${id} been paid?`),
  written(calling(call(id, 'lookup', { id })), meta),
  result(id, { status }),
  written(assistant(`It is ${status}.`)),
];
const refund = [
  user('Refund it.'),
  written(calling(call('r', 'refund', { id: 'T1' }))),
  result('r', 'Done.'),
  written(assistant('Done.')),
];

/** Saves the chat as a test, and runs that against a model that does what `replies` says. */
async function saved(chat, replies, ...flags) {
  const files = project(chat);
  expect(await files.command('save-test', 'a.chat.json', ...flags)).toMatchObject({ exitCode: 0 });
  const after = JSON.parse(files.read());
  const filter = after.cases ? ['--filter', after.cases.at(-1).name] : [];
  expect(await files.test('--live', ...filter, ...(await serving(replies)).flags)).toMatchObject({
    passed: 1,
    said: [],
  });
  expect((await files.command('check', 'a.chat.json')).exitCode).toBe(0);
  return after;
}

async function refusal(chat, ...flags) {
  const files = project(chat);
  const before = files.read();
  const { exitCode, stderr } = await files.command('save-test', 'a.chat.json', ...flags);
  expect([exitCode, files.read()]).toEqual([2, before]);
  return stderr;
}

test('a case takes the last 100 turns, and earlier ones stay as its history', async () => {
  const messages = Array.from({ length: 102 }, (_, i) => [user(`Question ${i}`), written(assistant('Yes.'))]).flat();
  const files = project({ messages });
  await files.command('save-test', 'a.chat.json', '--force');
  const after = JSON.parse(files.read());
  expect([after.messages, after.cases[0].turns.length]).toEqual([messages.slice(0, 4), 100]);
});

test.each([
  ['one turn', []],
  ['several turns', refund],
])('a call with fewer arguments does not hide the mock of a later call, in %s', async (_, later) => {
  const wide = {
    ...shop.tools[0],
    function: { name: 'lookup', description: 'Looks up.', parameters: { type: 'object', properties: {} } },
  };
  const asked = [{ id: 'T1' }, { id: 'T1', full: true }, { id: 'T1' }];
  const steps = asked.flatMap((args, i) => [
    written(calling(call(`c${i}`, 'lookup', args))),
    result(`c${i}`, args.full ? 'long' : 'short'),
  ]);
  const files = project({
    ...shop,
    tools: [wide, shop.tools[1]],
    handlers: undefined,
    messages: [user('T1?'), ...steps, written(assistant('Paid.')), ...later],
  });
  await files.command('save-test', 'a.chat.json', '--force');
  const after = JSON.parse(files.read());
  expect((after.cases?.[0] ?? after).handlers.lookup.mock).toEqual([
    { when: { id: 'T1', full: true }, result: 'long' },
    { when: { id: 'T1' }, result: 'short' },
  ]);
});

test('a tool that was polled gives its results in their order again', async () => {
  const [question, ...first] = lookUp('T1', 'Pending').slice(0, 3);
  const again = [written(calling(call('again', 'lookup', { id: 'T1' }))), result('again', { status: 'Paid' })];
  const messages = [question, ...first, ...again, written(assistant('It is Paid.'))];
  await saved({ ...shop, messages, handlers: undefined }, ({ text }) =>
    text.includes('Paid') ? 'It is Paid.' : looksUp,
  );
});

test('one turn becomes the file’s expect, with mocks where a tool has no handler', async () => {
  const messages = lookUp('T1', 'Paid');
  expect(await saved({ ...shop, messages, handlers: undefined }, [looksUp, 'It is Paid.'])).toMatchObject({
    messages,
    handlers: { lookup: { mock: [{ when: { id: 'T1' }, result: { status: 'Paid' } }] } },
    expect: { calls: [{ name: 'lookup', arguments: { id: 'T1' } }], calls_only: true, contains: ['Paid'] },
  });
});

test('a cited answer must stay cited', async () => {
  const answer = 'It is <co>Paid</co: 0:[0]>.';
  const { expect: made } = await saved({ ...shop, messages: lookUp('T1', 'Paid').with(3, assistant(answer)) }, [
    looksUp,
    answer,
  ]);
  expect(made).toMatchObject({ cited: ['Paid'], grounded: true });
});

test('what the user expects stays, and goes only with their consent', async () => {
  const chat = { ...shop, messages: lookUp('T1', 'Paid'), expect: { contains: 'is Paid', not_contains: ['sorry'] } };
  expect((await saved(chat, [looksUp, 'It is Paid.'])).expect).toMatchObject(chat.expect);
  const outdated = { ...chat, expect: { ...chat.expect, contains: 'Unpaid' } };
  expect(await refusal(outdated)).toContain('"contains": "Unpaid"');
  expect((await saved(outdated, [looksUp, 'It is Paid.'], '--force')).expect).toMatchObject({
    contains: ['Paid'],
    not_contains: ['sorry'],
  });
});

test('several turns become a case, and an expect that was saved a turn ago stays with its turn', async () => {
  const chat = {
    ...shop,
    messages: [...lookUp('T1', 'Paid'), ...refund],
    expect: { calls: ['lookup'], matches: 'Paid' },
  };
  expect(await refusal(chat)).toContain('The last 8 messages');
  const after = await saved(chat, [looksUp, 'It is Paid.', calls(['refund']), 'Done.'], '--force');
  expect(after).toMatchObject({
    messages: [],
    cases: [{ turns: [{ expect: chat.expect }, { user: 'Refund it.', expect: { calls: [{ name: 'refund' }] } }] }],
  });
  expect(after.expect).toBeUndefined();
});

test('typed turns stay as the history', async () => {
  const messages = [user('Hi'), assistant('Hello.'), ...lookUp('T1', 'Paid')];
  expect((await saved({ ...shop, messages }, [looksUp, 'It is Paid.'])).messages).toEqual(messages);
});

test.each([
  ['a mock', shop.handlers],
  ['a real handler', { lookup: { command: ['never-run'] } }],
])('a typed result becomes the case’s own mock, and %s stays as it is', async (_, handlers) => {
  const cases = [{ name: 'Has T1 been paid?', user: 'Hi', expect: { calls: [] } }];
  const chat = { ...shop, handlers, cases, messages: lookUp('T1', 'Lost', { answered: ['T1'] }) };
  expect(await saved(chat, [looksUp, 'It is Lost.'])).toMatchObject({
    handlers,
    messages: [],
    cases: [cases[0], { name: 'Has T1 been paid? (2)', handlers: { lookup: { mock: expect.any(Array) } } }],
  });
});

test.each([
  ['typed', { answered: ['T1'] }],
  ['edited', { edited: ['T1'] }],
])('a call that was %s leaves the other calls of its tool their results', async (_, meta) => {
  const handlers = { lookup: { table: 'orders.json' } };
  const messages = [...lookUp('T1', 'Lost', meta), ...lookUp('T2', 'Paid')];
  const replies = ({ body }) => {
    const last = body.messages.at(-1);
    if (last.role === 'user') return calls(['lookup', { id: /T\d/.exec(last.content)[0] }]);
    return `It is ${JSON.parse(last.content).status}.`;
  };
  const files = project({ ...shop, handlers, messages }, { 'orders.json': [{ id: 'T2', status: 'Paid' }] });
  await files.command('save-test', 'a.chat.json', '--force');
  expect(await files.test('--live', ...(await serving(replies)).flags)).toMatchObject({ passed: 1, said: [] });
});

test('edited arguments are not expected of the model', async () => {
  const chat = { ...shop, messages: lookUp('T9', 'Paid', { edited: ['T9'] }) };
  const { cases } = await saved(chat, [looksUp, 'It is Paid.'], '--force');
  expect(cases[0].expect.calls).toEqual([{ name: 'lookup' }]);
});

test('a bare list becomes an object', async () => {
  const messages = [user('Hi'), assistant('Hello.')];
  const { stdout } = await project(messages).command('save-test', 'a.chat.json', '--print');
  expect(JSON.parse(stdout)).toEqual({ messages, expect: { contains: ['Hello.'] } });
});

test.each([
  ['has no answer', shop, 'Run the chat'],
  ['was cut off', { messages: [user('Hi'), written(assistant('He'), { finish_reason: 'length' })] }, 'cut the answer'],
  [
    'got two results for one call, which no mock can give,',
    { ...shop, messages: [...lookUp('T1', 'Lost', { answered: ['T1'] }), ...lookUp('T1', 'Paid')] },
    'lookup gave different results',
  ],
  [
    'breaks a ban of the file',
    { ...shop, messages: refund, cases: [{ user: 'a' }], expect: { not_calls: ['refund'] } },
    'forbidden',
  ],
])('a run that %s is not saved', async (_, chat, words) => {
  expect(await refusal(chat, '--force')).toContain(words);
});
