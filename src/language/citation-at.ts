import { joinedFile } from '../chat/joined';
import type { LoadedChat } from '../chat/loaded';
import { printRefs } from '../citations/refs';
import { citationsOf, type Citation, type Target } from '../citations/resolve';
import { sourceText, sourceTitle } from '../citations/source-text';
import { supportOf } from '../citations/support';
import { writtenCitation } from '../citations/written';
import { rangeInString, rangeOf } from '../json/locate';
import type { Range } from '../json/parse';
import { startsWith } from '../json/path';
import { resolvedPathAt, spanOfValue, type Span } from './spans';

const MAX_EXCERPT = 600;

export interface CitationInfo {
  /** From the opening tag to the closing one, or the vendor's own object. */
  range: Range;
  support: ReturnType<typeof supportOf>;
  sources: { label: string; state: Target['state']; excerpt: string; range: Span | undefined }[];
}

export function citationAt(loaded: LoadedChat, offset: number): CitationInfo | undefined {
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
  const sources = citation.targets.map(({ state, ref, source }) => {
    const text = source ? sourceText(source).text : '';
    return {
      state,
      label: [ref && printRefs([ref]), source && sourceTitle(source)].filter(Boolean).join(' '),
      excerpt: text.length > MAX_EXCERPT ? `${text.slice(0, MAX_EXCERPT).toWellFormed()}…` : text,
      range: source && spanOfValue(loaded, source.path),
    };
  });
  return { range: extentOf(citation), support: supportOf(citation), sources };
}
