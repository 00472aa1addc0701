import type { Chat } from '../chat/types';
import { isReported, reportedSourceAt } from '../citations/reported';
import { citationsOf, citedKey, type Citation } from '../citations/resolve';
import { PROSE_KEYS, sourceText, sourceTitle } from '../citations/source-text';
import { sourceAt, type Source } from '../citations/sources';
import { citedSources } from '../citations/support';
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { toPointer, valueAt } from '../json/path';
import { head, oneLine } from './clip';
import { rowOf } from './layout';
import type { SourceLink, SourceView } from './types';

const MAX_TEXT = 10_000;
const MAX_TITLE = 80;
const MAX_CITING_SPANS = 12;

const links = new WeakMap<Source, SourceLink>();

/** Every answer of a chat may list the same documents. */
export function sourceLink(chat: Chat, source: Source): SourceLink {
  if (!links.has(source)) links.set(source, makeLink(chat, source));
  return links.get(source)!;
}

function makeLink(chat: Chat, source: Source): SourceLink {
  const { origin } = sourceText(source);
  const fileName = origin?.file.split('/').at(-1);
  const holder = isReported(source) ? source.reportedBy : source.call?.message;
  return {
    key: citedKey(source),
    pointer: toPointer(source.path),
    place: holder ? { list: 'turns', row: rowOf(chat, holder) } : { list: 'documents', row: source.item },
    title: oneLine(titleOf(source), MAX_TITLE),
    origin: origin && (origin.page === undefined ? `${fileName}:${origin.line}` : `${fileName}, p. ${origin.page}`),
  };
}

export function sourceView(chat: Chat, source: Source): SourceView {
  const { title, text } = sourceText(source);
  const citing = citationsBySource(chat).get(source) ?? [];
  const prose = [source.value, ...PROSE_KEYS.map((key) => valueAt(source.value, [key]))];
  return {
    ...sourceLink(chat, source),
    heading: title && oneLine(title, 4 * MAX_TITLE),
    text: head(text, MAX_TEXT),
    isData: !prose.some((value) => typeof value === 'string' && text.includes(value.slice(0, 20))),
    isCut: text.length > MAX_TEXT,
    citedCount: citing.length,
    citedBy: citing.slice(-MAX_CITING_SPANS).map((citation) => ({
      id: citationId(chat, citation),
      row: rowOf(chat, citation.message),
      text: oneLine(citation.text.replace(/\*+(?=\S)|(?<=\S)\*+|`/g, ''), MAX_TITLE),
    })),
  };
}

export function sourceWithKey(chat: Chat, key: string): Source | undefined {
  const [group = NaN, item = NaN] = key.split(':').map(Number);
  return sourceAt(chat, { group, item }) ?? reportedSourceAt(chat, { group, item });
}

export const citationsBySource = memoize((chat: Chat) => {
  const index = new Map<Source, Citation[]>();
  for (const citation of citationsOf(chat)) {
    for (const source of citedSources(citation)) addToGroup(index, source, citation);
  }
  return index;
});

const ids = new WeakMap<Citation, string>();

/** The message's index and the citation's place in it, so that typing in the text changes no id. */
export function citationId(chat: Chat, citation: Citation): string {
  const { message } = citation;
  if (!ids.has(citation)) citationsOf(chat, [message]).forEach((each, i) => ids.set(each, `${message.index}.${i}`));
  return ids.get(citation)!;
}

export function citationWithId(chat: Chat, id: string): Citation | undefined {
  const [index, nth = NaN] = id.split('.').map(Number);
  const messages = chat.messages.filter((message) => message.index === index);
  return citationsOf(chat, messages)[nth];
}

/** A tool's name is the same for all its items, so the start of the text tells them apart. */
function titleOf(source: Source): string {
  const title = sourceTitle(source);
  const start = head(sourceText(source).text, MAX_TITLE + 1).replaceAll(/(?<=[\p{L}\p{N}])\n\s*(?=\S+:)/gu, ', ');
  if (title === undefined) return start || `#${source.item}`;
  return title === source.call?.name ? `${title} · ${start}` : title;
}
