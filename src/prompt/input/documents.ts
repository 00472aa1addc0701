import type { Chat, ChatDocument } from '../../chat/types';
import { isObject } from '../../json/value';
import { asItIs, givenList, givenObject, writtenAt } from './given';
import type { Given } from './types';

/** Templates read a document's fields, so a string becomes one. `unwraps` takes off Cohere's `{id, data}`. */
export function givenDocuments(chat: Chat, unwraps: boolean): Given {
  const given = ({ path, value }: ChatDocument): Given => {
    const written = writtenAt(chat, path)!;
    if (!unwraps && isObject(written)) return asItIs(written, path);
    const inner = asItIs(value, written === value ? path : [...path, 'data']);
    return isObject(value) ? inner : givenObject({ text: inner }, path);
  };
  return givenList(chat.documents.map(given), ['documents']);
}
