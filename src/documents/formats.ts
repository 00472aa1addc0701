import path from 'node:path';

const EXTENSIONS = {
  markdown: ['.md', '.markdown', '.mdx'],
  text: ['.txt', '.text', '.rst', '.adoc'],
  html: ['.html', '.htm', '.xhtml'],
  pdf: ['.pdf'],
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
