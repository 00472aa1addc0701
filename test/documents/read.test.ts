import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseOrigin } from '../../src/citations/origin';
import { outlineHtml } from '../../src/documents/html/outline';
import { excerptDocuments, readDocuments } from '../../src/documents/read';
import { unitEnds } from '../../src/documents/size';
import { folderWith } from '../support/cli';
import { ENCRYPTED_PDF, pdfOf, UNEMBEDDED_CJK_PDF } from './pdf-file';

function read(name, content) {
  const folder = folderWith({ [name]: content });
  return readDocuments(path.join(folder, name), folder);
}

const documentsIn = async (name, content) => (await read(name, content)).documents;
const sentences = (count) => 'Dr. Lee said that this sentence has just ten words. '.repeat(count).trim();

const GUIDE = `# Guide\n\n## Leave\n\n${sentences(12)}\n\n\`\`\`sh\n# no heading\n\`\`\`\n\nPay\n---\n\n${sentences(12)}\n`;

test('cuts Markdown at its headings, and names the lines', async () => {
  expect((await documentsIn('docs/a b.md', GUIDE)).map(({ title, origin }) => [title, origin])).toEqual([
    ['Guide › Leave', 'docs/a b.md#L1-L9'],
    ['Guide › Pay', 'docs/a b.md#L11-L14'],
  ]);
});

test('a byte-order mark and CRLF change nothing', async () => {
  expect(await documentsIn('A.MD', `\uFEFF${GUIDE.replaceAll('\n', '\r\n')}`)).toEqual(
    await documentsIn('A.MD', GUIDE),
  );
});

test('joins short sections, and takes a title from front matter', async () => {
  const text = '---\ntitle: "FAQ"\n---\n## A\nOne.\n## B\nTwo.';
  expect(await documentsIn('a.md', text)).toEqual([{ title: 'FAQ › A, B', text, origin: 'a.md#L1-L7' }]);
});

test.each([
  ['English', sentences(95), /words\.$/],
  ['Chinese', '员工每年享有二十五天带薪年假，须提前申请。'.repeat(50), /。$/],
])('cuts long %s text between sentences', async (_, text, ending) => {
  const documents = await documentsIn('a.txt', text);
  expect(documents.length).toBeGreaterThan(2);
  for (const one of documents) {
    expect(one.text).toMatch(ending);
    expect(unitEnds(one.text).length).toSatisfy((size) => size >= 100 && size <= 400);
  }
});

test('loses no text, keeps within the limit, and names the lines that each chunk is on', () => {
  const piece = fc.oneof(
    fc.constantFrom('\n', '\n\n', '\n# A\n', '\n### B\n', '\n```\n', '\n===\n', '. ', '😀'),
    fc
      .tuple(fc.constantFrom('word ', 'An end. ', '字', '𠮷。', 'x'), fc.nat(600))
      .map(([unit, count]) => unit.repeat(count)),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      const text = pieces.join('');
      const documents = excerptDocuments(text, '/a.md', 1, '/');
      expect(
        documents
          .map((one) => one.text)
          .join('')
          .replace(/\s/g, ''),
      ).toBe(text.replace(/\s/g, ''));
      for (const one of documents) {
        const { line, endLine } = parseOrigin(one.origin);
        expect(
          text
            .split('\n')
            .slice(line - 1, endLine)
            .join('\n'),
        ).toContain(one.text);
        expect([one.text.isWellFormed(), unitEnds(one.text).length <= 400]).toEqual([true, true]);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('reads HTML as a reader sees it', async () => {
  const html = `<html><head><title>Shop &amp; Co</title><style>p {}</style></head>\n<body><nav>Home</nav><script>x()</script>
    <h1>Prices</h1><p>Tea is <b>un</b>sweet,\n 5&nbsp;&euro;.<p hidden>No<table><tr><th>a<th>b<tr><td>1<td>2</table><pre> x\n y</pre>`;
  const text = 'Prices\n\nTea is unsweet, 5\u00a0€.\n\na | b\n1 | 2\n\n x\n y';
  expect(await documentsIn('a.html', `<!doctype html>${html}`)).toEqual([
    { title: 'Shop & Co › Prices', text, origin: 'a.html#L3-L5' },
  ]);
});

test('keeps the words of any nesting of HTML tags', () => {
  const part = fc.constantFrom(
    '<p>',
    '</p>',
    '<h2>',
    '</h2>',
    '<b>',
    '</b>',
    '<td>',
    '<br>',
    '<pre>',
    '</div>',
    '\n',
    ' ',
    'w',
    '&amp;',
  );
  fc.assert(
    fc.property(fc.array(part), (parts) => {
      const { text, sections } = outlineHtml(parts.join(''));
      expect(text.replace(/[\s|]/g, '')).toBe(parts.join('').replace(/<.*?>|\s|amp;/g, ''));
      expect(sections.map(({ start }) => start)).toEqual(sections.map(({ start }) => start).sort((a, b) => a - b));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['a.csv', 'Payments\nid;sum\n007;1.50\n\nT2;3\n', 'Payments\nid: 007; sum: 1.50\nid: T2; sum: 3', 'L1-L5'],
  ['a.jsonl', '{"id": 12345678901234567890}\n\n{"id": 2}', 'id: 12345678901234567890\nid: 2', 'L1-L3'],
  ['a.json', '[\n{"q": "Why?", "a": 1.0},\n{"__proto__": "x"}\n]', 'q: Why?\na: 1.0\n\n__proto__: x', 'L2-L3'],
])('reads the records of %s', async (name, content, text, lines) => {
  expect(await documentsIn(name, content)).toEqual([{ title: name, text, origin: `${name}#${lines}` }]);
});

test('never cuts a row of a long table', async () => {
  const rows = Array.from({ length: 300 }, (_, i) => `T${i},Paid`);
  const documents = await documentsIn('a.csv', ['id,status', ...rows].join('\n'));
  expect(documents.flatMap(({ text }) => text.split('\n'))).toEqual(rows.map((_, i) => `id: T${i}; status: Paid`));
  expect(documents[1].origin).toBe('a.csv#L27-L51');
});

test('reads a PDF page by page, and names a page that has no text', async () => {
  expect(await read('a.pdf', pdfOf([['First.'], [], ['Third,', 'and last.']]))).toEqual({
    documents: [
      { title: 'a.pdf', text: 'First.', origin: 'a.pdf#page=1' },
      { title: 'a.pdf', text: 'Third,\nand last.', origin: 'a.pdf#page=3' },
    ],
    skipped: expect.objectContaining({ problem: expect.stringContaining('page 2') }),
  });
});

test.each([
  ['scanned.pdf', 'scanned', pdfOf([[]])],
  ['locked.pdf', 'encrypted', ENCRYPTED_PDF],
  ['cut.pdf', 'corrupt', pdfOf([['Text']]).slice(0, 60)],
  ['font.pdf', 'CJK font', UNEMBEDDED_CJK_PDF],
  ['zeros.txt', 'binary', new Uint8Array(9)],
  ['image.md', 'not UTF-8', new Uint8Array([0x89, 0x50, 0xff])],
  ['memo.rtf', 'RTF', '{\\rtf1 Text}'],
  ['memo.txt', 'RTF', '{\\rtf1 Text}'],
  ['memo.doc', 'save it as DOCX', new Uint8Array([0xd0, 0xcf])],
  ['memo.docx', 'not a Word file', 'Text'],
  ['sheet.xlsx', 'workbook', 'PK'],
  ['empty.md', 'no text', ' \n'],
  ['broken.json', 'line 2', '[\n1 2]'],
])('skips %s as %s', async (name, reason, content) => {
  expect(await read(name, content)).toMatchObject({
    documents: [],
    skipped: { problem: expect.stringContaining(reason) },
  });
});
