import { sourceText } from '../../citations/source-text';
import { MAX_SIZE, MIN_SIZE, unitEnds } from '../../documents/size';
import { fieldToSplit, splitDocument } from '../../documents/split';
import type { Rule } from '../types';

// The recommendation is rough, and a chunk's other keys count too.
const LIMIT = 1.25 * MAX_SIZE;

export const longDocument: Rule = {
  id: 'long-document',
  severity: 'hint',
  summary: 'A document is much longer than models cite well.',
  explanation: `Cohere recommends documents of about ${MIN_SIZE} to ${MAX_SIZE} words (characters, in Chinese, Japanese and
Korean). A citation of a long document also tells its reader little about where to look. The hint appears above ${LIMIT}.
The fix cuts the document at headings and sentences, and renumbers the citations.`,
  example: {
    documents: [{ title: 'Terms', text: 'These terms apply to every order. '.repeat(90).trim() }],
    messages: [{ role: 'user', content: 'Which orders do the terms apply to?' }],
  },
  *check(file) {
    for (const document of file.chat.documents) {
      const { text } = sourceText(document);
      const size = text.length > LIMIT ? unitEnds(text).length : 0;
      if (size <= LIMIT) continue;
      // Splitting a shared document would move the citations of every other chat that has it.
      const field = file.placeOf(document.path).file === file.source ? fieldToSplit(file, document) : undefined;
      yield {
        path: document.path,
        message: `This document has about ${size} words. Models cite documents of ${MIN_SIZE} to ${MAX_SIZE} best.`,
        fixes: field && [
          { title: 'Split the document', safe: false, edits: () => splitDocument(file, document, field) },
        ],
      };
    }
  },
};
