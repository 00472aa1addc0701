import type { ChatFile } from '../chat/read';
import type { Message } from '../chat/types';
import { setValue, type TextEdit } from '../json/edit';
import { rangeInString } from '../json/locate';
import { asObject } from '../json/value';
import { basisOf, claimsOf, isPartlyCited, type Claim } from './claims';
import { printRefs } from './refs';
import { citedHashes, citedPassages, type CitedPassage } from './resolve';
import { verdictOn, type KeptVerdicts } from './verdicts';

/** The uncited sentences of a message that the words, or a kept verdict, show to be supported. */
export function citableClaims({ chat }: Pick<ChatFile, 'chat'>, message: Message, kept?: KeptVerdicts): Claim[] {
  return claimsOf(chat, message).filter(
    (claim) => !claim.citation && !isPartlyCited(claim) && verdictOn(claim, kept).support === 'supported',
  );
}

/** Writes tags around a message's `citableClaims`. Its text, and the tags that it has, stay as they are. */
export function editsToAddCitations({ json, chat }: ChatFile, message: Message, kept?: KeptVerdicts): TextEdit[] {
  const claims = citableClaims({ chat }, message, kept);
  const tags = claims.flatMap((claim) => {
    const passage = citedPassages(chat, message).find((one) => one.passage === claim.passage)!;
    const start = writtenOffset(passage, claim.start + 1) - 1;
    const range = rangeInString(json, claim.passage.path, { start, end: writtenOffset(passage, claim.end) });
    return [
      { start: range.start, end: range.start, text: '<co>' },
      { start: range.end, end: range.end, text: `</co: ${printRefs(basisOf(claim))}>` },
    ];
  });
  if (tags.length === 0) return [];
  // A hash that is there stays, since it may be all that shows that a cited source has changed.
  const hashes = new Map([
    ...citedHashes(chat, claims.flatMap(basisOf)),
    ...(asObject(message.meta?.get('cited')) ?? []),
  ]);
  return [...tags, ...setValue(json, [...message.path, 'meta', 'cited'], hashes)];
}

/** Where the first `length` characters of a passage's bare text end in the text as written. */
function writtenOffset({ passage, text, spans, problems }: CitedPassage, length: number): number {
  const tags = [...spans.flatMap(({ opener, closer }) => [opener, closer]), ...problems];
  let removed = 0;
  for (const { start, end } of tags.sort((a, b) => a.start - b.start)) {
    if (start - removed >= length) break;
    // Some broken tags stay in the bare text.
    if (!text.startsWith(passage.text.slice(start, end), start - removed)) removed += end - start;
  }
  return length + removed;
}
