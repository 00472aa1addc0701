import type { Chat, Message } from '../chat/types';
import { groupOfCall, sourceGroups, type Source } from '../citations/sources';
import { valueAt, type Path } from '../json/path';
import { printAsText } from '../json/print';
import { asString, isObject, type Json } from '../json/value';
import type { Part, Piece } from './types';

/** A system or user message's content, from any API's spelling. */
export function partsOf({ content, path }: Message): Part[] {
  const at = [...path, 'content'];
  if (content === undefined || content === null) return [];
  return Array.isArray(content) ? content.map((part, i) => readPart(part, [...at, i])) : [readPart(content, at)];
}

/** A result as text. Text parts give their text; any other value is JSON. */
export function resultPieces({ content = null, path }: Message): Piece[] {
  const at = [...path, 'content'];
  if (!Array.isArray(content) || content.length === 0 || !content.every(isTextPart)) {
    return [{ text: printAsText(content), path: at }];
  }
  return content.map((part, i) => ({
    text: (i > 0 ? '\n' : '') + asString(valueAt(part, ['text'])),
    path: [...at, i, 'text'],
  }));
}

/** The items of a result that can be cited. One that answers no call has none. */
export function resultSources(chat: Chat, { answers }: Message): Source[] {
  return answers ? sourceGroups(chat)[groupOfCall(chat, answers)]! : [];
}

export function isTextPart(part: Json): boolean {
  return isObject(part) && part.size === 2 && part.get('type') === 'text' && typeof part.get('text') === 'string';
}

function readPart(raw: Json, path: Path): Part {
  if (typeof raw === 'string') return { type: 'text', pieces: [{ text: raw, path }] };
  const field = (...steps: string[]): string | undefined => asString(valueAt(raw, steps));
  const type = field('type');
  const text = field('text');
  if (text !== undefined && (type ?? 'text').endsWith('text')) {
    return { type: 'text', pieces: [{ text, path: [...path, 'text'] }] };
  }
  if (!isObject(raw) || type === undefined) return { type: 'text', pieces: [{ text: printAsText(raw), path }] };
  const data = field('source', 'data');
  const url =
    field('image_url', 'url') ??
    field('image_url') ??
    field('url') ??
    field('image') ??
    field('source', 'url') ??
    (data && `data:${field('source', 'media_type')};base64,${data}`);
  if (!type.includes('image') || !url) return { type: 'other', raw, path };
  return { type: 'image', url, detail: field('image_url', 'detail'), path };
}
