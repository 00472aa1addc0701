import path from 'node:path';

const EXTENSIONS = {
  markdown: ['.md', '.markdown', '.mdx'],
  text: ['.txt', '.text', '.rst', '.adoc'],
  html: ['.html', '.htm', '.xhtml'],
  pdf: ['.pdf'],
  docx: ['.docx'],
  table: ['.csv', '.tsv', '.jsonl', '.ndjson'],
  json: ['.json', '.jsonc'],
};

export type Format = keyof typeof EXTENSIONS;

const FORMATS = new Map(
  Object.entries(EXTENSIONS).flatMap(([format, extensions]) =>
    extensions.map((one) => [one, format as Format] as const),
  ),
);

export function formatOf(file: string): Format | undefined {
  return FORMATS.get(path.extname(file).toLowerCase());
}

/** Formats that people keep documents in and that we do not read, with the way to one that we do. */
const UNREAD: [extensions: RegExp, reason: string][] = [
  [/\.rtf$/i, 'it is RTF, which is not read; save it as DOCX or PDF'],
  [/\.(doc|odt|pages)$/i, "it is in a word processor's format that is not read; save it as DOCX or PDF"],
  [/\.(xls[xmb]?|ods|numbers)$/i, 'it is a workbook; save the sheet as CSV UTF-8'],
  [/\.(pptx?|odp)$/i, 'it is a presentation, which is not read; save it as PDF'],
  [/\.epub$/i, 'it is an EPUB book, which is not read; convert it to PDF or HTML'],
  [/\.(mht|mhtml|webarchive)$/i, 'it is a web archive, which is not read; save the page as HTML'],
];

export function whyFormatIsUnread(file: string): string | undefined {
  return UNREAD.find(([extensions]) => extensions.test(file))?.[1];
}
