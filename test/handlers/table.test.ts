import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { cannotStart, failure, toolbox } from './support';

const CSV = 'id,amount,paid\n007,125.50,TRUE\n7,3,FALSE\n12345678901234567890,3.0,\n12345678901234567891,0,\n';

const lookUp = (args, spec = { select: ['id'] }, text = CSV, table = 'a.csv') =>
  toolbox({ f: { table, ...spec } }, { files: { [table]: text } }).run('f', args);

test.each([
  ['{"id": "007"}', ['007']],
  ['{"id": 7}', ['7']],
  ['{"id": "7"}', ['7']],
  ['{"id": 12345678901234567890}', ['12345678901234567890']],
  ['{"amount": 125.5}', ['007']],
  ['{"amount": 3}', ['7', '12345678901234567890']],
  ['{"amount": 3, "paid": false}', ['7']],
  ['{"amount": 3, "paid": null}', ['12345678901234567890']],
  ['{}', ['007', '7', '12345678901234567890', '12345678901234567891']],
])('%s finds %j', async (args, ids) => {
  expect(await lookUp(args)).toEqual(ids.map((id) => ({ id })));
});

test('text matches in any case and width', async () => {
  const rows = await lookUp({ status: 'Paid' }, { select: ['id'] }, 'id,status\na,Paid\nb,Unpaid\nc,PAID\nd,Ｐａｉｄ');
  expect(rows).toEqual([{ id: 'a' }, { id: 'c' }, { id: 'd' }]);
});

test('`where` names the arguments that count, and skips those that are not given', async () => {
  const where = { id: 'payment', paid: 'settled' };
  expect(await lookUp({ payment: '7', why: 'x' }, { where })).toEqual([{ id: '7', amount: '3', paid: 'FALSE' }]);
});

test('a header in another case or with spaces gives the same result', async () => {
  const rows = await lookUp({ order_id: 1.5 }, { select: ['paid_on'] }, 'Order ID;PAID ON\n1,5;May\n', '销售 表.csv');
  expect(rows).toEqual([{ paid_on: 'May' }]);
});

test("a JSON table's numbers and key order survive", async () => {
  const row = '{"2":1.0,"1":12345678901234567890,"__proto__":"x"}';
  const { runExactly } = toolbox({ f: { table: 'a.json' } }, { files: { 'a.json': `[${row}]` } });
  expect(await runExactly('f', '{"__proto__": "x"}')).toBe(`[${row}]`);
});

test.each([
  [{ id: '8' }, CSV, 'No row has id = "8".'],
  [{ colour: 'red' }, CSV, 'a.csv has no column "colour". Its header, on line 1, has ["id", "amount", "paid"].'],
  [{ n: 1250 }, 'id;n\na;1\nb;1,250', 'On line 3, "n" is not a plain number'],
  [{ on: '2026-02-01' }, 'id,on\na,01/02/2026', 'On line 2, "on" is not written as YYYY-MM-DD'],
  [{ id: 'a' }, 'id,n\n', 'a.csv has no rows'],
  [{ a_b: 1 }, 'A B,ab,id\n1,2,3', 'could mean any of'],
])('%j gives an error that names the cause', async (args, text, words) => {
  expect(await lookUp(args, {}, text)).toEqual(failure(words));
});

test.each([
  [
    {},
    Buffer.from('id\ncaf\xe9', 'latin1'),
    'it is not UTF-8 text; save it as UTF-8, or set the handler\'s "encoding"',
  ],
  [{}, 'id\n"open', 'is not closed'],
  [{ select: ['colour'] }, CSV, 'a.csv has no column "colour"'],
  [{ where: { key: 'id' } }, CSV, 'a.csv has no column "key"'],
])('a handler with %j that no call could use does not start', async (spec, text, words) => {
  expect(await lookUp({ id: '1' }, spec, text)).toEqual(cannotStart(words));
});

test('a table is read again when it changes', async () => {
  const { run, folder } = toolbox({ f: { table: 'a.csv' } });
  expect(await run('f')).toEqual(cannotStart('there is no such file'));
  for (const id of ['1', '22']) {
    writeFileSync(path.join(folder, 'a.csv'), `id\n${id}`);
    expect(await run('f')).toEqual([{ id }]);
  }
});

test.each(['Paid, due, or lost\nid,status\nT1,Paid', 'Month,May\nid,status\nT1,Paid'])(
  'the columns that are asked for tell a title from the header in %j',
  async (text) => {
    expect(await lookUp({ id: 'T1' }, {}, text)).toEqual([{ id: 'T1', status: 'Paid' }]);
  },
);

test.each([
  '1250.50',
  '1,250.50',
  '1250,5',
  '1.250,50',
  '1\u00a0250,50',
  '1.2505E3',
  '1250.50 €',
  '1.250,50\u00a0€',
  '$1,250.50',
])('1250.5 matches the cell %s', async (cell) => {
  expect(await lookUp({ n: 1250.5 }, {}, `id;n\na;${cell}\nb;1`)).toEqual([{ id: 'a', n: cell }]);
});

describe('a large table', () => {
  const large = CSV + Array.from({ length: 100_000 }, (_, i) => `row ${i},1,\n`).join('');

  test('gives what a small one does', async () => {
    const { run } = toolbox({ f: { table: 'a.csv' } }, { files: { 'a.csv': large } });
    expect(await run('f', '{"id": 12345678901234567891}')).toEqual([
      { id: '12345678901234567891', amount: '0', paid: '' },
    ]);
    expect(await run('f', { id: '8' })).toEqual({ error: 'No row has id = "8".' });
    expect(await run('f', {})).toEqual(failure('larger than the limit'));
  });

  test('is read on another thread, so its timeout can end the wait', async () => {
    expect(await lookUp({ id: '7' }, { timeout_ms: 30 }, large)).toEqual(failure('timed out'));
  });
});
