import {
  getLanguageService,
  TextDocument,
  type FormattingOptions,
  type MarkupContent,
  type Range as LineRange,
} from 'vscode-json-languageservice';
import schema from '../chat/generated/file.schema.json';
import type { ChatFile } from '../chat/read';
import type { TextEdit } from '../json/edit';
import { memoize } from '../common/memo';
import type { Range } from '../json/parse';
import type { Completion } from './completion';

// The engine of VS Code's own JSON server, asked only for completion, hover and formatting. Through the server itself,
// syntax errors and repeated keys would be reported a second time, in other words, with no way to turn that off.

const URI = 'chatfile:/open.chat.json';

const service = getLanguageService({});
service.configure({
  schemas: [{ uri: 'chatfile:/schema.json', fileMatch: ['*'], schema }],
});

const documentOf = memoize(({ json }: ChatFile) => TextDocument.create(URI, 'jsonc', 1, json.text));
const treeOf = memoize((document: TextDocument) => service.parseJSONDocument(document));

const PROPERTY_KIND = 10;

/** Their `text` is a snippet. */
export async function schemaCompletionsAt(
  file: ChatFile,
  offset: number,
): Promise<(Completion & { filter?: string })[]> {
  const document = documentOf(file);
  const list = await service.doComplete(document, document.positionAt(offset), treeOf(document));
  return (list?.items ?? []).map(({ label, insertText = label, filterText, textEdit, kind, documentation }) => ({
    ...(textEdit && 'range' in textEdit ? offsetsOf(document, textEdit.range) : { start: offset, end: offset }),
    label,
    text: textEdit?.newText ?? insertText,
    filter: filterText,
    isKey: kind === PROPERTY_KIND,
    documentation: (documentation as MarkupContent | undefined)?.value ?? (documentation as string | undefined),
  }));
}

export async function schemaHoverAt(
  file: ChatFile,
  offset: number,
): Promise<(Range & { markdown: string }) | undefined> {
  const document = documentOf(file);
  const hover = await service.doHover(document, document.positionAt(offset), treeOf(document));
  const markdown = (hover?.contents as string[] | undefined)?.join('\n\n');
  return markdown ? { ...offsetsOf(document, hover!.range!), markdown } : undefined;
}

export function format(file: ChatFile, range: Range | undefined, options: FormattingOptions): TextEdit[] {
  const document = documentOf(file);
  const lines = range && { start: document.positionAt(range.start), end: document.positionAt(range.end) };
  return service
    .format(document, lines, options)
    .map((edit) => ({ ...offsetsOf(document, edit.range), text: edit.newText }));
}

function offsetsOf(document: TextDocument, { start, end }: LineRange): Range {
  return { start: document.offsetAt(start), end: document.offsetAt(end) };
}
