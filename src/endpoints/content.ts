import { asString, type JsonLike } from '../json/value';
import { textOf } from '../outgoing/pieces';
import type { Part } from '../outgoing/types';
import type { Profile } from '../profiles/types';

/** A user's or system message's content in the form that OpenAI, Mistral and Cohere share. */
export function chatContent(parts: Part[], profile: Profile, notes: string[]): JsonLike {
  // Ollama makes a message of each part.
  const isJoined = parts.length <= 1 || profile.name === 'ollama';
  if (isJoined && parts.every((part) => part.type === 'text'))
    return parts.map(({ pieces }) => textOf(pieces)).join('\n');
  return parts.flatMap((part): JsonLike[] => {
    if (part.type === 'text') return [{ type: 'text', text: textOf(part.pieces) }];
    if (part.type === 'image') return [{ type: 'image_url', image_url: { url: part.url, detail: part.detail } }];
    return otherPart(part, profile.otherParts, notes);
  });
}

/** A part that Chatfile does not read goes as written to the API that knows its kind. */
export function otherPart({ raw }: Part & { type: 'other' }, kinds: readonly string[], notes: string[]): JsonLike[] {
  const kind = asString(raw.get('type')) ?? '';
  if (kinds.includes(kind)) return [raw];
  notes.push(`A message's "${kind}" part was left out: this endpoint cannot take it as it is written.`);
  return [];
}
