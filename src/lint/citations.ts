import type { Chat, Message } from '../chat/types';
import { printRefs } from '../citations/refs';
import { citedPassages, type Citation, type CitedPassage, type Target } from '../citations/resolve';
import type { TextEdit } from '../json/edit';
import { rangeInString } from '../json/locate';
import { memoize } from '../json/memo';
import type { JsonDocument } from '../json/parse';
import type { Finding, Fix } from './types';

/** Most messages cite nothing, and telling so is far cheaper than parsing them. */
export function passagesWithCitations(chat: Chat, message: Message): CitedPassage[] {
  const mayCite =
    message.raw.has('citations') ||
    Array.isArray(message.content) ||
    message.passages.some(({ text }) => /<\/?co/.test(text));
  return mayCite ? citedPassages(chat, message) : [];
}

export const citationsIn = memoize((chat: Chat): Citation[] =>
  chat.messages.flatMap((message) => passagesWithCitations(chat, message)).flatMap(({ citations }) => citations),
);

/** The closing tag, which holds the numbers, or the vendor's own citation object. */
export function placeOfCitation({ path, tag }: Citation): Pick<Finding, 'path' | 'at'> {
  return { path, at: tag && { within: tag.closer } };
}

/** Takes the references in one state out of a tag. If none is left, the tags go and the text stays. */
export function dropReferences({ path, tag, targets }: Citation, state: Target['state']): Fix[] {
  if (!tag) return [];
  const kept = printRefs(targets.flatMap((target) => (target.state === state ? [] : target.ref!)));
  const edits = (json: JsonDocument): TextEdit[] =>
    (kept ? [tag.closer] : [tag.opener, tag.closer]).map((range) => ({
      ...rangeInString(json, path, range),
      text: kept && `</co: ${kept}>`,
    }));
  return [{ title: kept ? `Cite only ${kept}` : 'Remove the citation and keep its text', safe: false, edits }];
}
