import { readMedia, type Media } from '../chat/media';
import type { Chat, Message } from '../chat/types';
import { groupOfCall, sourceGroups, type Source } from '../citations/sources';
import { valueAt, type Path } from '../json/path';
import { printAsText } from '../json/print';
import { asArray, asString, isObject, type Json } from '../json/value';
import { mentionOf } from './media';
import type { CacheMark, MediaPart, Part, Piece } from './types';

/** A system or user message's content, from any API's spelling. The message's own cache mark goes on its last part. */
export function partsOf(message: Message): Part[] {
  const parts = writtenParts(message).map(([raw, path]): Part => {
    const cache = markOn(raw);
    return cache ? { ...readPart(raw, path), cache } : readPart(raw, path);
  });
  const cache = markOn(message.raw);
  return cache && parts.length > 0 ? parts.with(-1, { ...parts.at(-1)!, cache }) : parts;
}

/** The images and files in a result or an assistant's message. */
export function mediaOf(message: Message): MediaPart[] {
  return writtenParts(message).flatMap(([raw, path]) => {
    const media = readMedia(raw);
    return media && isObject(raw) ? { ...media, raw, path } : [];
  });
}

/** The cache mark on a message or on one of its parts. */
export function cacheMarkOf({ raw, content }: Message): CacheMark | undefined {
  const isPart = (value: Json): boolean => isTextPart(value) || readMedia(value) !== undefined;
  return markOn(raw) ?? asArray(content)?.filter(isPart).map(markOn).findLast(Boolean);
}

/** A result as text. Text parts give their text, and images and files are mentioned. Any other value is JSON. */
export function resultPieces(message: Message): Piece[] {
  const parts = writtenParts(message);
  const isList = Array.isArray(message.content);
  const hasMedia = parts.some(([part]) => readMedia(part));
  if (!hasMedia && !(isList && parts.length > 0 && parts.every(([part]) => isTextPart(part)))) {
    return [{ text: printAsText(message.content ?? null), path: [...message.path, 'content'] }];
  }
  return parts.map(([part, path], i) => {
    const separator = i > 0 ? '\n' : '';
    if (isTextPart(part)) return { text: separator + asString(valueAt(part, ['text'])), path: [...path, 'text'] };
    const media = readMedia(part);
    return { text: separator + (media ? mentionOf(media) : printAsText(part)), path };
  });
}

/** The items of a result that can be cited, with a mention for an image or a file. One that answers no call has none. */
export function resultSources(chat: Chat, { answers, content }: Message): Source[] {
  const sources = answers ? sourceGroups(chat)[groupOfCall(chat, answers)]! : [];
  if (typeof content === 'string') return sources;
  return sources.map((source) => {
    if (isTextPart(source.value)) return { ...source, value: valueAt(source.value, ['text'])! };
    const media = readMedia(source.value);
    return media ? { ...source, value: mentionOf(media) } : source;
  });
}

export function isTextPart(part: Json): boolean {
  if (!isObject(part) || part.size !== (part.has('cache_control') ? 3 : 2)) return false;
  return part.get('type') === 'text' && typeof part.get('text') === 'string';
}

function writtenParts({ content, path }: Message): [Json, Path][] {
  if (content === undefined || content === null) return [];
  if (!Array.isArray(content)) return [[content, [...path, 'content']]];
  return content.map((part, i) => [part, [...path, 'content', i]]);
}

function markOn(value: Json): CacheMark | undefined {
  return (isObject(value) && value.get('cache_control')) || undefined;
}

function readPart(raw: Json, path: Path): Part {
  if (typeof raw === 'string') return { type: 'text', pieces: [{ text: raw, path }] };
  const field = (key: string): string | undefined => asString(valueAt(raw, [key]));
  const type = field('type');
  const text = field('text');
  if (text !== undefined && (type ?? 'text').endsWith('text')) {
    return { type: 'text', pieces: [{ text, path: [...path, 'text'] }] };
  }
  if (!isObject(raw) || type === undefined) return { type: 'text', pieces: [{ text: printAsText(raw), path }] };
  const media = readMedia(raw) ?? (type.includes('image') ? looseImage(raw) : undefined);
  return media ? { ...media, raw, path } : { type: 'other', raw, path };
}

/** The spellings of transformers and the AI SDK. In a result they could be the user's own data. */
function looseImage(part: Json): Media | undefined {
  const places = [['image_url', 'url'], ['image_url'], ['url'], ['image'], ['source', 'url']];
  const url = places.map((place) => asString(valueAt(part, place))).find(Boolean);
  return url === undefined ? undefined : { type: 'image', url, detail: undefined };
}
