import type { ChatFile } from '../chat/read';
import type { ChatDocument } from '../chat/types';
import { printOrigin } from '../citations/origin';
import { withRenumbering } from '../citations/renumber';
import { sourceText } from '../citations/source-text';
import { insertItems, setValue, type TextEdit } from '../json/edit';
import { valueAt, withValueAt, type Path } from '../json/path';
import { isObject, type Json } from '../json/value';
import { chunksOf } from './chunk';
import { outlineMarkdown } from './prose';
import { MAX_SIZE, unitEnds } from './size';

interface Field {
  path: Path;
  text: string;
}

/** The text that makes a document long, if a single one does. */
export function fieldToSplit({ chat }: ChatFile, { path }: ChatDocument): Field | undefined {
  const [longest] = textsIn(valueAt(chat.root, path)!, []).sort((a, b) => b.text.length - a.text.length);
  return longest && unitEnds(longest.text).length > MAX_SIZE ? longest : undefined;
}

/** Each piece keeps the document's other keys, with an id of its own and its own lines in the origin. */
export function splitDocument(file: ChatFile, document: ChatDocument, field: Field): TextEdit[] {
  const { json, chat } = file;
  const { origin } = sourceText(document);
  const outline = outlineMarkdown(field.text, origin?.line);
  // Line numbers can be worked out only while the text is as it was in the file.
  const hasItsLines = origin?.endLine === outline.place({ start: 0, end: field.text.length }).endLine;
  const written = valueAt(chat.root, document.path)!;
  const originPath = written === document.value ? ['origin'] : ['data', 'origin'];
  const ids = new Set(chat.documents.map(({ id }) => id));
  let count = 0;
  const nextId = (): string => (ids.has(`${document.id}-${++count}`) ? nextId() : `${document.id}-${count}`);
  const [first, ...others] = chunksOf(outline).map((chunk) => {
    let piece = withValueAt(written, field.path, field.text.slice(chunk.start, chunk.end));
    if (document.id !== undefined) piece = withValueAt(piece, ['id'], nextId());
    return hasItsLines ? withValueAt(piece, originPath, printOrigin({ ...origin!, ...outline.place(chunk) })) : piece;
  });
  const next = Number(document.path.at(-1)) + 1;
  return withRenumbering(file, [
    ...setValue(json, document.path, first!),
    ...insertItems(json, ['documents'], others, next),
  ]);
}

function textsIn(value: Json, path: Path): Field[] {
  if (typeof value === 'string') return [{ path, text: value }];
  const members = isObject(value) || Array.isArray(value) ? [...value.entries()] : [];
  return members.flatMap(([key, member]) => textsIn(member, [...path, key]));
}
