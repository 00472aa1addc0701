import { joinedFile } from '../chat/joined';
import type { LoadedChat } from '../chat/loaded';
import { claimOfCitation, evidenceFor } from '../citations/claims';
import { placeInChat } from '../citations/place';
import { printRefs } from '../citations/refs';
import { citationsOf, type Citation, type Referent } from '../citations/resolve';
import { sourceText, sourceTitle } from '../citations/source-text';
import { verdictOn, type ClaimVerdict, type KeptVerdicts } from '../citations/verdicts';
import { writtenCitation } from '../citations/written';
import { rangeInString, rangeOf } from '../json/locate';
import type { Range } from '../json/parse';
import { startsWith } from '../json/path';
import { resolvedPathAt, spanOfJoined, spanOfValue, type Span } from './spans';

const MAX_EXCERPT = 600;

export interface CitationInfo {
  /** From the opening tag to the closing one, or the vendor's own object. */
  range: Range;
  verdict: ClaimVerdict;
  sources: { label: string; state: Referent['state']; excerpt: string; range: Span | undefined }[];
}

export function citationAt(loaded: LoadedChat, offset: number, kept?: KeptVerdicts): CitationInfo | undefined {
  const { json, chat } = joinedFile(loaded);
  const at = resolvedPathAt(loaded, offset);
  const message = at && chat.messages.find(({ path }) => startsWith(at.path, path));
  if (!message) return undefined;
  const extentOf = (citation: Citation): Range => {
    const written = writtenCitation(citation);
    return written ? rangeInString(json, citation.path, written.whole) : rangeOf(json, citation.path);
  };
  // Of nested citations, the innermost starts last.
  const citation = citationsOf(chat, [message]).findLast(
    (one) => extentOf(one).start <= offset && offset < extentOf(one).end,
  );
  if (!citation) return undefined;
  const claim = claimOfCitation(chat, citation);
  const sources = citation.targets.map(({ state, ref, source }, i) => {
    const name = citation.mark ? `[${citation.mark.labels[i]}]` : ref && ref.group >= 0 && printRefs([ref]);
    const title = source && sourceTitle(source);
    const label = [name, `[${title}]` !== name && title].filter(Boolean).join(' ');
    if (!source) return { state, label, excerpt: '', range: undefined };
    const { text } = sourceText(source);
    const [evidence] = evidenceFor(claim, 1, [source]);
    const from = evidence && evidence.end > MAX_EXCERPT ? evidence.start : 0;
    const excerpt = text.slice(from, from + MAX_EXCERPT).toWellFormed();
    // A pasted passage is only a part of its message's string.
    const place = source.offset !== undefined && placeInChat(chat, { source, start: 0, end: text.length });
    return {
      state,
      label,
      excerpt: `${from > 0 ? '…' : ''}${excerpt}${from + MAX_EXCERPT < text.length ? '…' : ''}`,
      range: place ? spanOfJoined(loaded, rangeInString(json, place.path, place)) : spanOfValue(loaded, source.path),
    };
  });
  return { range: extentOf(citation), verdict: verdictOn(claim, kept), sources };
}
