import { splitDataUrl } from '../chat/media';
import { asString, type JsonLike } from '../json/value';
import type { Adjustments } from '../outgoing/adjustments';
import { textOf } from '../outgoing/pieces';
import type { MediaPart, OutgoingResult, Part } from '../outgoing/types';
import type { Profile } from '../profiles/types';

/** A user's or system message's content in the form that OpenAI, Mistral and Cohere share. */
export function chatContent(parts: Part[], profile: Profile, adjustments: Adjustments): JsonLike {
  const isJoined = parts.length <= 1 || profile.joinsTextParts;
  const isMarked = profile.cacheMarks && parts.some(({ cache }) => cache);
  if (isJoined && !isMarked && parts.every((part) => part.type === 'text'))
    return parts.map(({ pieces }) => textOf(pieces)).join('\n');
  return parts.flatMap((part): JsonLike[] => {
    const cache = profile.cacheMarks && part.cache;
    if (part.type === 'text') return [{ type: 'text', text: textOf(part.pieces), cache_control: cache }];
    if (part.type === 'image')
      return [{ type: 'image_url', image_url: { url: part.url, detail: part.detail }, cache_control: cache }];
    if (part.type === 'file') return filePart(part, profile.otherParts, adjustments);
    return otherPart(part, profile.otherParts, adjustments);
  });
}

/** A file goes as written to an API that knows its spelling, and in their own spelling to the others. */
function filePart(part: MediaPart & { type: 'file' }, kinds: readonly string[], adjustments: Adjustments): JsonLike[] {
  const { raw, url, name } = part;
  if (!kinds.includes(asString(raw.get('type')) ?? '')) {
    if (kinds.includes('document_url')) return [{ type: 'document_url', document_url: url, document_name: name }];
    if (kinds.includes('file') && splitDataUrl(url))
      return [{ type: 'file', file: { filename: name ?? 'document.pdf', file_data: url } }];
  }
  return otherPart(part, kinds, adjustments);
}

/** A part that Chatfile does not read goes as written to the API that knows its kind. */
export function otherPart(
  { raw, path }: Pick<MediaPart, 'raw' | 'path'>,
  kinds: readonly string[],
  adjustments: Adjustments,
): JsonLike[] {
  const kind = asString(raw.get('type')) ?? '';
  if (kinds.includes(kind)) return [raw];
  adjustments.content(path, `A message's "${kind}" part was left out: this endpoint cannot take it as it is written.`);
  return [];
}

/** For an API whose parts have no `type`. A chat file gives them one, to tell them from text. */
export function untypedPart(
  part: Pick<MediaPart, 'raw' | 'path'>,
  kinds: readonly string[],
  adjustments: Adjustments,
): JsonLike[] {
  const isOwn = part.raw.has(asString(part.raw.get('type')) ?? '');
  const untyped = new Map([...part.raw].filter(([key]) => key !== 'type' && key !== 'cache_control'));
  return otherPart(part, isOwn ? kinds : [], adjustments).map(() => untyped);
}

/** A result's text, without the mentions of the images and files that are sent inside the same result. */
export function textBesideMedia({ content, media }: OutgoingResult): string {
  const mentions = new Set(media.map(({ path }) => path.join('/')));
  return textOf(content.filter(({ path }) => !path || !mentions.has(path.join('/')))).trim();
}
