import { asString, type JsonLike } from '../json/value';
import type { Adjustments } from '../outgoing/adjustments';
import { textOf } from '../outgoing/pieces';
import type { Part } from '../outgoing/types';
import type { Profile } from '../profiles/types';

/** A user's or system message's content in the form that OpenAI, Mistral and Cohere share. */
export function chatContent(parts: Part[], profile: Profile, adjustments: Adjustments): JsonLike {
  const isJoined = parts.length <= 1 || profile.joinsTextParts;
  if (isJoined && parts.every((part) => part.type === 'text'))
    return parts.map(({ pieces }) => textOf(pieces)).join('\n');
  return parts.flatMap((part): JsonLike[] => {
    if (part.type === 'text') return [{ type: 'text', text: textOf(part.pieces) }];
    if (part.type === 'image') return [{ type: 'image_url', image_url: { url: part.url, detail: part.detail } }];
    return otherPart(part, profile.otherParts, adjustments);
  });
}

/** A part that Chatfile does not read goes as written to the API that knows its kind. */
export function otherPart(
  { raw, path }: Part & { type: 'other' },
  kinds: readonly string[],
  adjustments: Adjustments,
): JsonLike[] {
  const kind = asString(raw.get('type')) ?? '';
  if (kinds.includes(kind)) return [raw];
  adjustments.content(path, `A message's "${kind}" part was left out: this endpoint cannot take it as it is written.`);
  return [];
}
