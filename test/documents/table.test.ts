import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { parseTable, rowsOf } from '../../src/documents/table';
import { toPlain } from '../../src/json/value';

function read(text, name = 'a.csv') {
  const table = parseTable(text, name);
  return table.ok ? toPlain(rowsOf(table.value)) : table.message;
}

const CLEAN = [
  { id: '007', name: '张三', total: '1.50' },
  { id: '8', name: 'Lee, Jo', total: '' },
];

test.each([
  ['clean', 'id,name,total\n007,张三,1.50\n8,"Lee, Jo",\n'],
  ['a byte-order mark and CRLF', '\uFEFF"id",name,total\r\n007,张三,1.50\r\n8,"Lee, Jo",\r\n'],
  ['mixed line ends', 'id,name,total\r007,张三,1.50\r\n8,"Lee, Jo",\n'],
  ['semicolons', 'id;name;total\n007;张三;1.50\n8;Lee, Jo;'],
  ['tabs', 'id\tname\ttotal\n007\t张三\t1.50\n8\tLee, Jo'],
  ["Excel's sep line", 'sep=;\nid;name;total\n007;张三;1.50\n8;Lee, Jo;'],
  ['spaces', ' id , name , total \n007, 张三, 1.50\n8, "Lee, Jo", '],
  ['empty rows', '\n,,\nid,name,total\n\n007,张三,1.50\n , ,\n8,"Lee, Jo",\n,,\n'],
  ['empty columns', ',id,name,,total,,\n,007,张三,,1.50,,\n,8,"Lee, Jo",,,,'],
  ['a title', 'Payments\nExported on May 1, 2026\n\nid,name,total\n007,张三,1.50\n8,"Lee, Jo",'],
  ['a title that a spreadsheet padded', 'Payments, by id;;\nMonth;May;\n;;\nid;name;total\n007;张三;1.50\n8;Lee, Jo;'],
  ['a repeated header', 'id,name,total\n007,张三,1.50\nid,name,total\n8,"Lee, Jo",'],
])('%s gives the clean rows', (_, text) => {
  expect(read(text)).toEqual(CLEAN);
});

test.each([
  ['a.csv', 'id\n1\n2', [{ id: '1' }, { id: '2' }]],
  [
    'a.csv',
    'Notes\nid;note\n1;\n2;',
    [
      { id: '1', note: '' },
      { id: '2', note: '' },
    ],
  ],
  [
    'a.csv',
    'id,tags\n1,a;b;c\n2,d;e;f',
    [
      { id: '1', tags: 'a;b;c' },
      { id: '2', tags: 'd;e;f' },
    ],
  ],
  [
    'a.csv',
    ',id\n0,a\n1,b',
    [
      { 'column 1': '0', id: 'a' },
      { 'column 1': '1', id: 'b' },
    ],
  ],
  ['a.csv', 'item,size\nscreen,27" wide', [{ item: 'screen', size: '27" wide' }]],
  ['a.json', '\uFEFF[{"id": 1},]', [{ id: 1 }]],
  ['a.JSON', '{"count": 1, "rows": [{"id": 1}]}', [{ id: 1 }]],
  [
    'a.json',
    '{"id": [1, 2], "paid": [true, null]}',
    [
      { id: 1, paid: true },
      { id: 2, paid: null },
    ],
  ],
  ['a.jsonl', '// Orders\n{\n  "id": 1\n}\n{"id": 2}', [{ id: 1 }, { id: 2 }]],
  ['a.jsonl', '{"id": 1}\r\n\r\n{"id": 2}\r\n', [{ id: 1 }, { id: 2 }]],
])('%s holding %j', (name, text, rows) => {
  expect(read(text, name)).toEqual(rows);
});

test.each([
  ['a.csv', ' \n', 'it is empty'],
  ['a.csv', 'id,name\n1,"a\nb"\n2,Lee, Jo', 'line 4 has 3 cells, but the header on line 1 has 2'],
  ['a.csv', 'id,name\n1,Lee, Jo\n2,Kim, Al\n3,Wu, Di', 'line 2 has 3 cells, but the header on line 1 has 2'],
  ['a.csv', 'id,name\n1,a\n2,"b\n3,c', 'a quoted cell on line 3 is not closed'],
  ['a.csv', 'id,id\n1,2', 'two columns named "id"'],
  ['a.json', '[\n{"id": 1}\n{"id": 2}]', 'line 3: A comma is missing'],
  ['a.jsonl', '[\n  {"id": 1}\n]', 'its name should end in .json'],
  ['a.json', '[{"id": 1}, 2]', 'row 2 is not an object'],
  ['a.json', '{"a": [1], "b": [1, 2]}', 'not a list of objects'],
])('%s holding %j says why not', (name, text, problem) => {
  expect(read(text, name)).toContain(problem);
});

test('rows know their lines', () => {
  expect(parseTable('Title\n\nid,note\n1,"a\r\nb"\n\n2,c', 'a.csv').value).toMatchObject({
    headerLine: 3,
    lines: [4, 7],
  });
});

test('what a spreadsheet writes is read back', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a7 ,;\t|"\n中😀'), maxLength: 6 }).map((text) => text.trim());
  const rows = fc.array(fc.record({ id: fc.nat().map(String), name: cell, note: cell }), { minLength: 1 });
  const property = fc.property(rows, fc.constantFrom(',', ';', '\t'), (written, delimiter) => {
    expect(read(Papa.unparse(written, { delimiter }))).toEqual(written);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('any text gives a table or a problem', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1 ,;\t"\r\n[]{}:') });
  const property = fc.property(text, fc.constantFrom('a.csv', 'a.json', 'a.jsonl'), (source, name) => {
    expect(read(source, name)).toBeDefined();
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('too many rows are refused', () => {
  expect(read('1\n'.repeat(1_200_000))).toBe('it has more than 1,100,000 rows');
});
