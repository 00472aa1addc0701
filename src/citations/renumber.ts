import { afterEdits } from '../chat/joined';
import type { ChatFile } from '../chat/read';
import type { Chat, Message } from '../chat/types';
import { hasOwnMessages, variantFile, variantsOf, wholeFileOf } from '../chat/variants';
import type { TextEdit } from '../json/edit';
import { rangeOf } from '../json/locate';
import type { Range } from '../json/parse';
import type { JsonObject } from '../json/value';
import { memoize } from '../common/memo';
import { countAtOrBelow } from '../common/sorted';
import { matchingPassage } from './highlight';
import type { SourceRef } from './refs';
import { citationsOf, followMark, pinKey, type Citation } from './resolve';
import { retarget, type Retargeting } from './retarget';
import { hashOfSource, sourceAt, sourceGroups, type Source } from './sources';
import { checkText } from './support';

/**
 * Takes edits that add, split, move or remove documents, calls or results, and gives them back with those that keep
 * every citation pointing at the same text. A citation whose sources are all removed loses its tags.
 */
export function withRenumbering(file: ChatFile, edits: readonly TextEdit[]): TextEdit[] {
  const before = wholeFileOf(file);
  const after = afterEdits(before, edits);
  const changes = changesOf(edits);
  const variantsAfter = variantsOf(after.chat);
  const inVariants = variantsOf(before.chat).flatMap((variant, i) =>
    hasOwnMessages(variant)
      ? renumbering(variantFile(before, variant), variantFile(after, variantsAfter[i]!), changes)
      : [],
  );
  return [...edits, ...renumbering(before, after, changes), ...inVariants];
}

function renumbering(file: ChatFile, after: ChatFile, changes: Changes): TextEdit[] {
  const successors = successorsOf(file, after, changes);
  const missing = (ref: SourceRef): SourceRef => {
    const shift = Number(after.chat.documents.length > 0) - Number(file.chat.documents.length > 0);
    const moved = { group: Math.max(0, ref.group + shift), item: ref.item };
    // What pointed at nothing must not come to point at a stranger.
    return sourceAt(after.chat, moved) ? { ...moved, item: sourceGroups(after.chat)[moved.group]!.length } : moved;
  };
  const source = (old: Source, { text }: Citation): Source[] => piecesFor(text, successors.get(old) ?? [old]);
  const messagesAfter = memoize(
    ({ chat, json }: ChatFile) => new Map(chat.messages.map((one) => [rangeOf(json, one.path).start, one])),
  );
  const pinsOf = (message: Message): JsonObject => {
    const marked = citationsOf(file.chat, [message]).filter(({ mark }) => mark);
    const now =
      marked.length > 0 && messagesAfter(after).get(changes.place(rangeOf(file.json, message.path).start) as number);
    return new Map(now ? marked.flatMap((citation) => pinsFor(citation, after.chat, now, source)) : []);
  };
  return file.chat.messages
    .flatMap((message) => retarget(file, message, { source, missing, pins: pinsOf(message) }))
    .filter(({ start, end }) => !changes.overlaps({ start, end }));
}

/** A mark stays as it is written. Where it would name another source after the edit, it is pinned to the one that it meant. */
function pinsFor(
  citation: Citation,
  after: Chat,
  message: Message,
  successorsOf: Retargeting['source'],
): [string, string][] {
  return citation.mark!.labels.flatMap((label, i): [string, string][] => {
    const { source } = citation.targets[i]!;
    if (!source) return [];
    const meant = successorsOf(source, citation).map(hashOfSource);
    const { source: named } = followMark(after, message, label);
    return named && meant.includes(hashOfSource(named)) ? [] : [[pinKey(label), meant[0] ?? hashOfSource(source)]];
  });
}

/** Of the pieces of a split document, those that a span rests on; all of them where words cannot tell. */
function piecesFor(span: string, pieces: Source[]): Source[] {
  if (pieces.length <= 1) return pieces;
  const isEnough = (some: Source[]): boolean => checkText(span, some).support === 'supported';
  const whole = pieces.filter((piece) => isEnough([piece]));
  const quoted = whole.filter((piece) => matchingPassage(span, piece).length === 1);
  if (whole.length > 0) return quoted.length > 0 ? quoted : whole;
  const matching = pieces.filter((piece) => matchingPassage(span, piece).length > 0);
  return isEnough(matching) ? matching : pieces;
}

interface Changes {
  /** Where an offset is afterwards. One that an edit replaces gives the range of the replacement. */
  place: (offset: number) => number | Range;
  overlaps: (range: Range) => boolean;
}

function changesOf(edits: readonly TextEdit[]): Changes {
  const sorted = edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const ends = sorted.map(({ end }) => end);
  const shifts = [0];
  for (const { start, end, text } of sorted) shifts.push(shifts.at(-1)! + text.length - (end - start));
  return {
    place(offset) {
      const passed = countAtOrBelow(ends, offset);
      const edit = sorted[passed];
      if (!edit || offset < edit.start) return offset + shifts[passed]!;
      const start = edit.start + shifts[passed]!;
      return { start, end: start + edit.text.length };
    },
    overlaps: ({ start, end }) => (sorted[countAtOrBelow(ends, start)]?.start ?? Infinity) < end,
  };
}

/** What becomes of each source: it stays, its equal is added elsewhere, or new ones are written in its place. */
function successorsOf(before: ChatFile, after: ChatFile, changes: Changes): Map<Source, Source[]> {
  const startOf = ({ json }: ChatFile, { path }: Source): number => rangeOf(json, path).start;
  // The items inside one JSON string share its offset.
  const keyOf = (start: number, { path, item }: Source): string => `${start}:${path.at(-1) === 'content' ? item : ''}`;
  const added = new Map(
    sourceGroups(after.chat).flatMap((group) => group.map((one) => [keyOf(startOf(after, one), one), one])),
  );
  const successors = new Map<Source, Source[]>();
  const replaced: [Source, Range | undefined][] = [];
  for (const source of sourceGroups(before.chat).flat()) {
    const place = changes.place(startOf(before, source));
    const key = typeof place === 'number' ? keyOf(place, source) : '';
    if (added.has(key)) successors.set(source, [added.get(key)!]);
    else replaced.push([source, typeof place === 'number' ? undefined : place]);
    added.delete(key);
  }
  if (replaced.length === 0) return successors;
  const byHash = new Map([...added.values()].reverse().map((one) => [hashOfSource(one), one]));
  const unclaimed = new Set(added.values());
  for (const [source] of replaced) unclaimed.delete(byHash.get(hashOfSource(source))!);
  for (const [source, range] of replaced) {
    const equal = byHash.get(hashOfSource(source));
    const isInPlace = (one: Source): boolean => startOf(after, one) >= range!.start && startOf(after, one) < range!.end;
    const first = equal || !range || range.start === range.end ? undefined : [...unclaimed].find(isInPlace);
    const pieces = equal ? [equal] : [];
    for (
      let next = first;
      next && unclaimed.delete(next);
      next = sourceAt(after.chat, { ...next, item: next.item + 1 })
    ) {
      pieces.push(next);
    }
    successors.set(source, pieces);
  }
  return successors;
}
