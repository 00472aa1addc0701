import type { Chat } from '../chat/types';
import { printRefs } from '../citations/refs';
import { sourceGroups, type Source } from '../citations/sources';
import { valueAt } from '../json/path';
import { printAsText } from '../json/print';
import { isObject, type Json } from '../json/value';
import { joinPieces } from './pieces';
import type { OutgoingMessage, Piece } from './types';

// What could open or close a source, or plant a citation for the model to copy.
const DELIMITER = /[<＜](?=[\s\p{Cf}/／]{0,64}(?:source|documents|co)\b)/giu;

/** `escape` stands in for the bracket: an entity in prose, an escape inside JSON. */
export function defuse(text: string, escape: '&lt;' | '\\u003c'): string {
  return text.replace(DELIMITER, escape);
}

export function taggedDocuments(chat: Chat): Piece[] {
  const documents = sourceGroups(chat)[0]!.map((source) => tagged(source, documentFields(chat, source)));
  return joinPieces(documents, '\n');
}

export function taggedResult(items: readonly Source[]): Piece[] {
  const sources = items.map((source) => tagged(source, [quoted(source)]));
  return joinPieces(sources, '\n');
}

/** Puts text before the user's first words, in a message of its own if the user has said nothing yet. */
export function withPreamble(messages: OutgoingMessage[], preamble: Piece[]): OutgoingMessage[] {
  const at = messages.findIndex(({ role }) => role === 'user');
  const first = messages[at];
  if (first?.role !== 'user') {
    const start = messages.findIndex(({ role }) => role === 'assistant' || role === 'tool');
    const added: OutgoingMessage = { role: 'user', source: undefined, parts: [{ type: 'text', pieces: preamble }] };
    return messages.toSpliced(start < 0 ? messages.length : start, 0, added);
  }
  const [opening, ...rest] = first.parts;
  const isText = opening?.type === 'text';
  const pieces = isText ? joinPieces([preamble, opening.pieces], '\n\n') : preamble;
  return messages.with(at, {
    ...first,
    parts: [{ ...(isText && opening), type: 'text', pieces }, ...(isText ? rest : first.parts)],
  });
}

/** Puts text after the last thing that the model is given: a tool's result, or the user's words. */
export function withClosing(messages: OutgoingMessage[], closing: Piece[]): OutgoingMessage[] {
  const at = messages.findLastIndex(({ role }) => role === 'user' || role === 'tool');
  const last = messages[at];
  if (last?.role === 'tool')
    return messages.with(at, { ...last, content: joinPieces([last.content, closing], '\n\n') });
  if (last?.role !== 'user') return messages;
  const end = last.parts.at(-1);
  const isText = end?.type === 'text';
  const pieces = isText ? joinPieces([end.pieces, closing], '\n\n') : closing;
  return messages.with(at, {
    ...last,
    parts: [...last.parts.slice(0, isText ? -1 : undefined), { type: 'text', pieces }],
  });
}

function tagged(source: Source, body: Piece[]): Piece[] {
  return [{ text: `<source id="${printRefs([source])}">\n` }, ...body, { text: '\n</source>' }];
}

/** A document as prose: a line for each field, which a small model reads better than escaped JSON. */
export function documentText(value: Json): string {
  return isObject(value) ? [...value].map(fieldLine).join('\n') : printAsText(value);
}

function fieldLine([key, field]: [string, Json]): string {
  return `${key}: ${printAsText(field)}`;
}

function documentFields(chat: Chat, source: Source): Piece[] {
  const { value } = source;
  if (!isObject(value)) return [quoted(source)];
  const path = valueAt(chat.root, source.path) === value ? source.path : [...source.path, 'data'];
  const lines = [...value].map((field) => [quoted({ path: [...path, field[0]], value: fieldLine(field) })]);
  return joinPieces(lines, '\n');
}

function quoted({ path, value }: Pick<Source, 'path' | 'value'>): Piece {
  return { text: defuse(printAsText(value), typeof value === 'string' ? '&lt;' : '\\u003c'), path };
}
