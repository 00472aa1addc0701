// Looking for each claim's figures in every source would be quadratic in a long chat, so an index picks the sources to read.
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import type { Folded } from './fold';
import { figureIndexOf, foldedSource, keysThatMayHold, spellingsOf } from './lookup';
import type { Source } from './sources';
import type { Wording } from './wording';

const digitRunsIn = (text: string): string[] => text.match(/\d+/g) ?? [];

/** A source can hold a figure only by having one of its values, or by spelling it, and then it has its digits. */
const cluesIn = memoize((folded: Folded) => {
  const { certain, possible } = figureIndexOf(folded);
  return new Set([...certain.keys(), ...possible, ...digitRunsIn(folded.text)]);
});

/** Gives a look-up from a claim to the sources that may hold one of its figures. The others surely hold none. */
export function figureHolders<Of extends Pick<Source, 'value'>>(
  sources: readonly Of[],
): (claim: Wording) => readonly Of[] {
  const byClue = new Map<string, Of[]>();
  for (const source of sources) for (const clue of cluesIn(foldedSource(source))) addToGroup(byClue, clue, source);
  return ({ text, figures }) => {
    const spellings = figures.flatMap(({ start, end }) => spellingsOf(text.slice(start, end)));
    if (spellings.some((spelling) => !/\d/.test(spelling))) return sources;
    const clues = [...figures.flatMap(keysThatMayHold), ...spellings.flatMap(digitRunsIn)];
    return [...new Set([...new Set(clues)].flatMap((clue) => byClue.get(clue) ?? []))];
  };
}
