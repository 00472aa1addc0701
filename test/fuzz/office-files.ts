// Word and PDF files, damaged inside and as bytes.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { readDocuments } from '../../src/documents/read';
import { docxOf, row, run } from '../documents/docx-file';
import { pdfOf } from '../documents/pdf-file';
import { writeFiles } from '../support/files';
import { mutationsOf } from './mutations';

const merged = (how) => `<w:tr><w:tc><w:tcPr>${how}</w:tcPr><w:p>${run('Both')}</w:p></w:tc></w:tr>`;
const BODY = [
  `<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>${run('Plans')}</w:p>`,
  `<w:p>${run('Old', '<w:strike/>')}${run('Hidden', '<w:vanish/>')}<w:ins>${run('New 月')}</w:ins></w:p>`,
  `<w:tbl>${row('Plan', 'Price')}${merged('<w:gridSpan w:val="2"/>')}${merged('<w:vMerge/>')}</w:tbl>`,
].join('');

const CELLS = ['Plan', 'Price', 'Pro', '120'].map((text, i) => ({
  x: 40 + 99 * (i % 2),
  y: 700 - 14 * (i >> 1),
  text,
}));
const PDF = pdfOf([['Old price', 'New price', ...CELLS]], { drawing: 'q 1 0 0 1 0 0 cm 40 763 m 80 763 l S Q' });

export const OFFICE_TARGETS = {
  Word: {
    texts: mutationsOf([BODY], ['<w:p/>', '<w:tbl/>', '<w:tr/>', '<w:tc/>', '999', '&amp;']),
    check: async (body) => checkFile('a.docx', await docxOf(body)),
  },
  'Word archives': {
    texts: mutationsOf([(await docxOf(BODY)).toString('latin1')], ['PK', '\xff']),
    check: (text) => checkFile('a.docx', Buffer.from(text, 'latin1')),
  },
  PDF: {
    texts: mutationsOf([PDF], [' re f ', ' q ', ' Q ', ' cm ', ' 0 R', '999']),
    check: (text) => checkFile('a.pdf', Buffer.from(text, 'latin1')),
  },
};

/** A file gives documents, or a reason that is ours and no exception's. */
async function checkFile(name, bytes) {
  const folder = mkdtempSync(path.join(tmpdir(), 'chatfile-'));
  try {
    writeFiles(folder, { [name]: bytes });
    const { documents, skipped } = await readDocuments(path.join(folder, name), folder);
    assert(documents.length > 0 || skipped);
    if (skipped) assert.match(skipped.problem, /^(?:it|its|pages?) /);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
