import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readDocuments } from '../../src/documents/read';
import { folderWith } from '../support/cli';
import { docxOf, row, run } from './docx-file';
import { pdfOf } from './pdf-file';

function read(name, content) {
  const folder = folderWith({ [name]: content });
  return readDocuments(path.join(folder, name), folder);
}

const textsOf = async (name, content) => (await read(name, content)).documents.map(({ text }) => text);

const PRICES = '| Plan | Monthly | Yearly |\n| Pro |  | 120 |\n| Lite | 5 |  |';

describe('HTML', () => {
  test.each([
    ['empty cells', '<tr><th>Plan<th>Monthly<th>Yearly<tr><td>Pro<td><td>120<tr><td>Lite<td>5<td>', PRICES],
    ['an empty corner', '<tr><td><th>A<tr><th>x<td>1', '|  | A |\n| x | 1 |'],
    ['a colspan', '<tr><th>P<th>M<th>Y<th>N<tr><td>Pro<td colspan=2>Free<td>9', 'P | M | Y | N\nPro | Free | Free | 9'],
    [
      'a rowspan',
      '<tr><th>R<th>C<th>N<tr><td rowspan=2>EU<td>Oslo<td>1<tr><td>Rome<td>2',
      'R | C | N\nEU | Oslo | 1\nEU | Rome | 2',
    ],
    ['a rowspan past its group', '<tbody><tr><td rowspan=9>a<td>b</tbody><tbody><tr><td>c<td>d', 'a | b\nc | d'],
    ['a caption and a title row', '<caption>Fees</caption><tr><td colspan=2>2026<tr><td>a<td>b', 'Fees\n2026\na | b'],
    ['blocks and bars in cells', '<tr><td><h3>a</h3><p>b<br>c</p><td>x|y<tr><td><p>1</p><td>2', 'a b c | x\\|y\n1 | 2'],
    [
      'a struck-out cell',
      '<tr><td>a<td>b<td>c<tr><td>1<td style="text-decoration: line-through">2<td>3',
      'a | b | c\n1 |  | 3',
    ],
    ['a hidden column', '<tr><td>a<td hidden>b<td>c<tr><td>1<td style="display:none">2<td>3', 'a | c\n1 | 3'],
  ])('each value keeps its column in a table with %s', async (_, rows, text) => {
    expect(await textsOf('a.html', `<table>${rows}</table>`)).toEqual([text]);
  });

  test('each chunk of a long table has the header and whole rows', async () => {
    const rows = Array.from({ length: 200 }, (_, i) => [`T${i}`, 'Paid. In full.']);
    const html = `<table><tr><th>id<th>status${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('\n')}</table>`;
    const chunks = (await textsOf('a.html', html)).map((text) => text.split('\n'));
    expect(chunks.length).toBeGreaterThan(2);
    expect(new Set(chunks.map(([first]) => first))).toEqual(new Set(['id | status']));
    expect(chunks.flatMap((lines) => lines.slice(1))).toEqual(rows.map((row) => row.join(' | ')));
  });

  test('a table that lays out the page keeps its headings, and the tables in it', async () => {
    const body = `<h1>Fees</h1><p>${'Some words. '.repeat(45)}</p><table><tr><td>a<td>b<tr><td><td>2</table>`;
    const [{ title, text }] = (
      await read('a.html', `<table><tr><td>${body}</td><td></td></tr><tr><td></td></tr></table>`)
    ).documents;
    expect([title, text]).toEqual(['Fees', expect.stringContaining('words.\n\n| a | b |\n|  | 2 |')]);
  });

  test('a table whose spans would fill the memory is refused', async () => {
    const html = `<table><tr><td colspan=1000 rowspan=0>${'x'.repeat(999)}<td>${'<tr><td>'.repeat(999)}</table>`;
    expect((await read('a.html', html)).skipped.problem).toContain('spans too many cells');
  });

  test.each([
    '<del>$50</del>',
    '<s>$50</s>',
    '<span style="color: red; DISPLAY : none !important">$50</span>',
    '<span style="visibility:hidden">$50</span>',
    '<style>/* old */ i, .was { text-decoration: line-through }</style><span class="price was">$50</span>',
    '<span id="old">$50</span><style>#old { display: none } .price { display: block }</style>',
  ])('%s is not current text', async (old) => {
    expect(await textsOf('a.html', `<p>Fee: ${old} $20`)).toEqual(['Fee: $20']);
  });

  test.each([
    '<style>@media print { .tab { display: none } }</style>',
    '<style media="print">.tab { display: none }</style>',
    '<style>.tab { display: none } .tab.open { display: block }</style>',
    '<style>.tab { display: none } .open { display: block }</style>',
    '<body style="display: none">',
  ])('text stays under %s', async (style) => {
    expect(await textsOf('a.html', `${style}<p class="tab open">Shown`)).toEqual(['Shown']);
  });
});

describe('PDF', () => {
  /** Each piece is `[x, line, text]`. */
  const page = (...pieces) => pdfOf([pieces.map(([x, line, text]) => ({ x, y: 700 - 14 * line, text }))]);
  const header = [
    [40, 0, 'Plan'],
    [140, 0, 'Monthly'],
    [240, 0, 'Yearly'],
  ];

  test.each([
    [
      'set to the left',
      [
        [40, 1, 'Pro'],
        [240, 1, '120'],
        [40, 2, 'Lite'],
        [140, 2, '5'],
      ],
    ],
    [
      'set to the right',
      [
        [40, 1, 'Pro'],
        [310, 1, '120'],
        [40, 2, 'Lite'],
        [222, 2, '5'],
      ],
    ],
  ])('figures that are %s keep their columns', async (_, rows) => {
    expect(await textsOf('a.pdf', page([40, -2, 'Prices'], ...header, ...rows, [40, 3, 'End.']))).toEqual([
      `Prices\n${PRICES}\nEnd.`,
    ]);
  });

  test('a cell of several lines stays one cell', async () => {
    const pdf = page(...header, [40, 1, 'Pro for'], [40, 2, 'teams'], [240, 1, '120']);
    expect(await textsOf('a.pdf', pdf)).toEqual(['Plan | Monthly | Yearly\nPro for teams |  | 120']);
  });

  // In Helvetica at 10 points, "Fee: " is 22.8 wide, and "$120" is 22.2.
  const strikeOut =
    '/Annots [<< /Subtype /StrikeOut /Rect [62 757 85 769] /QuadPoints [62.8 769 85 769 62.8 757 85 757] >>]';
  test.each([
    ['a stroked line', { drawing: '0.5 w 62.8 763 m 85 763 l S' }, 'Fee: $99 a year'],
    ['a thin box, scaled', { drawing: 'q 0.5 0 0 0.5 0 0 cm 125.6 1525 44.4 1 re f Q' }, 'Fee: $99 a year'],
    ["a reviewer's annotation", { page: strikeOut }, 'Fee: $99 a year'],
    ['an underline', { drawing: '0.5 w 62.8 758.5 m 85 758.5 l S' }, 'Fee: $120 $99 a year'],
    ['a highlight', { drawing: '62.8 758 22.2 11 re f' }, 'Fee: $120 $99 a year'],
    ["a chart's grid line", { drawing: '0.5 w 20 763 m 400 763 l S' }, 'Fee: $120 $99 a year'],
  ])('text is left out only if it is struck out: %s', async (_, marks, text) => {
    expect(await textsOf('a.pdf', pdfOf([['Fee: $120 $99 a year']], marks))).toEqual([text]);
  });

  test.each([
    [
      'joins a dish to its price',
      [
        [40, 0, 'Pizza'],
        [200, 0, '12.50'],
      ],
      '40 763 m 225 763 l S',
      /Pizza.*12\.50/,
    ],
    ["lies behind a label's background", [[40, 0, 'Pizza']], '38 763 m 66 763 l S 1 g 40 757 24 12 re f', /Pizza/],
  ])('a line that %s strikes nothing out', async (_, pieces, drawing, text) => {
    const placed = pieces.map(([x, line, text]) => ({ x, y: 760 - 12 * line, text }));
    expect(await textsOf('a.pdf', pdfOf([placed], { drawing }))).toEqual([expect.stringMatching(text)]);
  });

  test.each([
    ['a subscript', 'BT /F1 7 Tf 55 756.5 Td (2) Tj ET 0.5 w 55 759 m 59 759 l S', /CO\s*2/],
    ['a watermark', 'BT /F1 30 Tf 38 750 Td (DRAFT) Tj ET 0.5 w 40 759 m 55 759 l S', /DRAFT/],
  ])('an underline that passes through %s strikes nothing out', async (_, drawing, text) => {
    expect(await textsOf('a.pdf', pdfOf([['CO']], { drawing }))).toEqual([expect.stringMatching(text)]);
  });

  test('justified text with wide spaces is no table', async () => {
    const pdf = page(
      [40, 0, 'It ends here.'],
      [115, 0, 'Then the next one starts'],
      [40, 1, 'and it goes on and on.'],
      [155, 1, 'A third one'],
    );
    expect(await textsOf('a.pdf', pdf)).toEqual([
      'It ends here. Then the next one starts\nand it goes on and on. A third one',
    ]);
  });

  test('a list, and a page in two columns, are no tables', async () => {
    const list = page([40, 0, '1.'], [60, 0, 'Apply'], [40, 1, '2.'], [60, 1, 'Wait']);
    expect(await textsOf('a.pdf', list)).toEqual(['1. Apply\n2. Wait']);
    const lines = [40, 300].flatMap((x) => Array.from({ length: 15 }, (_, line) => [x, line, `at ${x}, line ${line}`]));
    expect(await textsOf('a.pdf', page(...lines))).toEqual([lines.map(([, , text]) => text).join('\n')]);
  });
});

describe('DOCX', () => {
  test('gives its headings, text and tables', async () => {
    const heading = `<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>${run('Fees')}</w:p>`;
    const table = `<w:tbl>${row('Plan', 'Monthly', 'Yearly')}${row('Pro', '', '120')}${row('Lite', '5', '')}</w:tbl>`;
    expect((await read('a.docx', await docxOf(heading + table))).documents).toEqual([
      { title: 'Fees', text: `Fees\n\n${PRICES}`, origin: 'a.docx#L1-L5' },
    ]);
  });

  test('leaves out text that is struck out, hidden or deleted', async () => {
    const old = ['<w:strike/>', '<w:dstrike/>', '<w:strike w:val="false"/><w:vanish/>'].map((style) =>
      run('$50 ', style),
    );
    const tracked = `<w:del><w:r><w:delText>$40</w:delText></w:r></w:del><w:ins>${run('$20')}</w:ins>`;
    const body = `<w:p>${run('Fee: ', '<w:vanish w:val="0"/>')}${old.join('')}${tracked}</w:p>`;
    expect(await textsOf('a.docx', await docxOf(body))).toEqual(['Fee: $20']);
  });
});
