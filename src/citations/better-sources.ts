import type { Chat } from '../chat/types';
import { holds, isMissing, sourcesByFigure, unfoundIn } from './missing-figures';
import { foldedSource } from './lookup';
import type { Citation } from './resolve';
import { isBefore, type Source } from './sources';
import { checkText, citedSources } from './support';
import { Wording } from './wording';
import { findWord } from './words';

const MAX_CANDIDATES = 20;

/**
 * For an `unmatched` citation: for each earlier item that holds what is missing, what the citation should cite
 * instead. That is the item alone, or with those cited now if they hold the span's other figures. The best come first.
 */
export function betterSources(chat: Chat, citation: Citation, count: number): Source[][] {
  const claim = new Wording(citation.text);
  const cited = citedSources(citation);
  const missing = unfoundIn(claim, cited).filter((figures) => isMissing(claim, figures, cited));
  const holders = missing
    .map(([first]) => sourcesByFigure(chat).get(first!.key) ?? [])
    .sort((a, b) => a.length - b.length)[0];
  const countWordsIn = (sources: Source[]): number =>
    claim.tokens.filter(({ text }) => sources.some((source) => findWord(foldedSource(source), text, 1).length > 0))
      .length;
  return (holders ?? [])
    .filter((source) => isBefore(source, citation.message) && missing.every((figures) => holds(source, figures)))
    .slice(-MAX_CANDIDATES)
    .map((source) => (checkText(citation.text, [source]).support === 'unmatched' ? [...cited, source] : [source]))
    .map((sources) => ({ sources, words: countWordsIn(sources) }))
    .sort((a, b) => a.sources.length - b.sources.length || b.words - a.words)
    .slice(0, count)
    .map(({ sources }) => sources);
}
