import type { ChatFile } from '../chat/read';
import type { Message } from '../chat/types';
import { setValue, type TextEdit } from '../json/edit';
import { rangeInString } from '../json/locate';
import { asObject } from '../json/value';
import { basisOf, claimsOf, isPartlyCited, type Claim } from './claims';
import { isPasted, labelFor } from './mark-sources';
import { printRefs } from './refs';
import { citedHashes, citedPassages } from './resolve';
import { verdictOn, type KeptVerdicts } from './verdicts';
import { writtenRange } from './written';

/** The uncited sentences of a message that the words, or a kept verdict, show to be supported. */
export function citableClaims({ chat }: Pick<ChatFile, 'chat'>, message: Message, kept?: KeptVerdicts): Claim[] {
  return claimsOf(chat, message).filter(
    (claim) =>
      !claim.citation &&
      !isPartlyCited(claim) &&
      verdictOn(claim, kept).support === 'supported' &&
      markFor(claim) !== '',
  );
}

/** No tag can name a pasted passage, so a claim that rests on one gets the app's own mark. It is empty if none can either. */
function markFor(claim: Claim): string | undefined {
  const sources = basisOf(claim);
  if (!sources.some(isPasted)) return undefined;
  const labels = sources.map((source) => labelFor(claim.chat, claim.message, source));
  return labels.includes(undefined) ? '' : labels.map((label) => `[${label}]`).join('');
}

/** Writes tags around a message's `citableClaims`. Its text, and the tags that it has, stay as they are. */
export function editsToAddCitations({ json, chat }: ChatFile, message: Message, kept?: KeptVerdicts): TextEdit[] {
  const claims = citableClaims({ chat }, message, kept);
  const tags = claims.flatMap((claim) => {
    const passage = citedPassages(chat, message).find((one) => one.passage === claim.passage)!;
    const mark = markFor(claim);
    // After the last bar of a table's row, a mark would not be shown.
    const end = claim.end - ((mark && / ?\|$/.exec(claim.text)?.[0].length) || 0);
    const range = rangeInString(json, claim.passage.path, writtenRange(passage, { start: claim.start, end }));
    if (mark) return [{ start: range.end, end: range.end, text: JSON.stringify(` ${mark}`).slice(1, -1) }];
    return [
      { start: range.start, end: range.start, text: '<co>' },
      { start: range.end, end: range.end, text: `</co: ${printRefs(basisOf(claim))}>` },
    ];
  });
  const tagged = claims.filter((claim) => !markFor(claim));
  if (tagged.length === 0) return tags;
  // A hash that is there stays, since it may be all that shows that a cited source has changed.
  const hashes = new Map([
    ...citedHashes(chat, tagged.flatMap(basisOf)),
    ...(asObject(message.meta?.get('cited')) ?? []),
  ]);
  return [...tags, ...setValue(json, [...message.path, 'meta', 'cited'], hashes)];
}
