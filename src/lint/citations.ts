import type { Chat, Message } from '../chat/types';
import { mayHoldMark } from '../citations/marks';
import { printRefs } from '../citations/refs';
import { citedPassages, type Citation, type CitedPassage, type Referent } from '../citations/resolve';
import { supportOf } from '../citations/support';
import { isOpen, type KeptVerdicts } from '../citations/verdicts';
import { writtenCitation } from '../citations/written';
import type { TextEdit } from '../json/edit';
import { rangeInString } from '../json/locate';
import type { JsonDocument } from '../json/parse';
import { memoizeLast } from './memo';
import type { Finding, Fix } from './types';

/** The passages that may hold citations. Most cite nothing, and telling so is far cheaper than parsing them. */
export const citingPassages = memoizeLast((chat: Chat): CitedPassage[] =>
  chat.messages.some(mayCite) ? chat.messages.filter(mayCite).flatMap((message) => citedPassages(chat, message)) : [],
);

export const citationsIn = memoizeLast((chat: Chat): Citation[] =>
  citingPassages(chat).flatMap(({ citations }) => citations),
);

export function hasOpenCitation(chat: Chat): boolean {
  return citationsIn(chat).map(supportOf).some(isOpen);
}

/** A recording that cannot be read has none to show. Asking the judge, or a test, says what is wrong with it. */
export async function readVerdictsOf(chatPath: string): Promise<KeptVerdicts> {
  const { Recording } = await import('../recording/recording');
  const recording = await Recording.beside(chatPath);
  return recording.ok ? recording.value.claimVerdicts() : new Map();
}

function mayCite({ role, raw, content, passages }: Message): boolean {
  return (
    role === 'assistant' &&
    (raw.has('citations') ||
      Array.isArray(content) ||
      passages.some(({ text }) => text.includes('<') || mayHoldMark(text)))
  );
}

/** The closing tag or the mark, which holds the numbers, or the vendor's own citation object. */
export function placeOfCitation(citation: Citation): Pick<Finding, 'path' | 'at'> {
  const written = writtenCitation(citation);
  return { path: citation.path, at: written && { within: written.reference } };
}

/** The cited words, or the vendor's own citation object. */
export function placeOfCitedText(citation: Citation): Pick<Finding, 'path' | 'at'> {
  const written = writtenCitation(citation);
  return { path: citation.path, at: written && { within: written.words } };
}

/** Takes the references in one state out of a tag. If none is left, the tags go and the text stays. */
export function dropReferences({ path, tag, targets }: Citation, state: Referent['state']): Fix[] {
  if (!tag) return [];
  const kept = printRefs(targets.flatMap((target) => (target.state === state ? [] : target.ref!)));
  const edits = (json: JsonDocument): TextEdit[] =>
    (kept ? [tag.closer] : [tag.opener, tag.closer]).map((range) => ({
      ...rangeInString(json, path, range),
      text: kept && `</co: ${kept}>`,
    }));
  return [{ title: kept ? `Cite only ${kept}` : 'Remove the citation and keep its text', safe: false, edits }];
}
