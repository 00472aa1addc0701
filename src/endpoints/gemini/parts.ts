import { splitDataUrl } from '../../chat/media';
import { valueAt } from '../../json/path';
import { asString, type JsonLike } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import { textOf } from '../../outgoing/pieces';
import type { MediaPart, Part } from '../../outgoing/types';
import type { Profile } from '../../profiles/types';
import { untypedPart } from '../content';
import { mediaTypeOf, typeOfFormat } from '../media-types';

/** A part of a user's message. Empty text is refused. */
export function geminiPart(part: Part, profile: Profile, adjustments: Adjustments): JsonLike[] {
  if (part.type === 'text') return textOf(part.pieces) ? [{ text: textOf(part.pieces) }] : [];
  if (part.type !== 'other') return [geminiMedia(part)];
  const [data, format] = ['data', 'format'].map((key) => asString(valueAt(part.raw, ['input_audio', key])));
  if (data && format) return [{ inlineData: { mimeType: typeOfFormat(format) ?? `audio/${format}`, data } }];
  return untypedPart(part, profile.otherParts, adjustments);
}

export function geminiMedia(part: MediaPart): Record<string, JsonLike> {
  const inline = splitDataUrl(part.url);
  if (inline) return { inlineData: { mimeType: inline.mediaType, data: inline.data } };
  // Vertex requires a type, and reads any image under the type of another.
  const mimeType = mediaTypeOf(part) ?? (part.type === 'image' ? 'image/jpeg' : undefined);
  return { fileData: { mimeType, fileUri: part.url } };
}
