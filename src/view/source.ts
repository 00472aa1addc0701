import type { Chat } from '../chat/types';
import { claimOfCitation, claimsOf, type Claim } from '../citations/claims';
import { isPasted, pastedSourceAt } from '../citations/mark-sources';
import { originalLine } from '../citations/quote';
import { isReported, reportedSourceAt } from '../citations/reported';
import { citationsOf, citedKey, type Citation } from '../citations/resolve';
import { PROSE_KEYS, sourceText, sourceTitle } from '../citations/source-text';
import { hashOfSource, sourceAt, sourceGroups, type Source } from '../citations/sources';
import { citedSources } from '../citations/support';
import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import type { Range } from '../json/parse';
import { toPointer, valueAt } from '../json/path';
import { asString } from '../json/value';
import { head, oneLine } from './clip';
import { rowOf } from './layout';
import { mediaView } from './media';
import type { SourceLink, SourceView } from './types';

const MAX_TEXT = 10_000;
const MAX_TITLE = 80;
const MAX_ADDRESS = 500;
const MAX_CITING_SPANS = 12;

const linksIn = memoize((chat: Chat) => memoize((source: Source) => makeLink(chat, source)));

/** Every answer of a chat may list the same documents. */
export function sourceLink(chat: Chat, source: Source): SourceLink {
  return linksIn(chat)(source);
}

function makeLink(chat: Chat, source: Source): SourceLink {
  const { origin, webPage } = sourceText(source);
  const holder = isReported(source) ? source.reportedBy : isPasted(source) ? source.pastedIn : source.call?.message;
  return {
    key: citedKey(source),
    hash: hashOfSource(source),
    kind: source.call || isReported(source) ? 'result' : holder ? 'pasted' : 'document',
    pointer: toPointer(source.path),
    place: holder ? { list: 'turns', row: rowOf(chat, holder) } : { list: 'documents', row: source.item },
    title: oneLine(titleOf(chat, source), MAX_TITLE),
    origin: originLabel(source),
    webPage: origin || !webPage ? undefined : head(webPage.href, MAX_ADDRESS),
  };
}

/** A link to one passage of a source. */
export function passageLink(chat: Chat, source: Source, passage: Range | undefined): SourceLink {
  return { ...sourceLink(chat, source), origin: originLabel(source, passage) };
}

/** The file that a source was cut from, with the line of a passage where that is known, or else all its lines. */
export function originLabel(source: Source, passage?: Range): string | undefined {
  const { origin, webPage } = sourceText(source);
  if (!origin) return webPage?.host;
  const fileName = origin.file.split('/').at(-1);
  if (origin.page !== undefined) return `${fileName}, p. ${origin.page}`;
  const line = origin.line === origin.endLine ? origin.line : passage && originalLine(source, passage.start);
  return `${fileName}:${line ?? `${origin.line}-${origin.endLine}`}`;
}

export function sourceView(chat: Chat, source: Source): SourceView {
  const media = mediaView(source.value);
  const { title, text } = media ? { title: undefined, text: '' } : sourceText(source);
  const citing = citationsBySource(chat).get(source) ?? [];
  const prose = [source.value, ...PROSE_KEYS.map((key) => valueAt(source.value, [key]))];
  return {
    ...sourceLink(chat, source),
    heading: title
      ? oneLine(title, 4 * MAX_TITLE)
      : isPasted(source) && source.id
        ? oneLine(`[${source.id}]`, MAX_TITLE)
        : undefined,
    media,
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
  return (
    sourceAt(chat, { group, item }) ?? reportedSourceAt(chat, { group, item }) ?? pastedSourceAt(chat, { group, item })
  );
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
function citationId(chat: Chat, citation: Citation): string {
  const { message } = citation;
  if (!ids.has(citation)) citationsOf(chat, [message]).forEach((each, i) => ids.set(each, `${message.index}.${i}`));
  return ids.get(citation)!;
}

const placesOfClaims = memoize((claims: Claim[]) => new Map(claims.map((claim, i) => [claim, i])));

/** An uncited sentence has an `s` before its place among the message's claims. */
export function claimId(claim: Claim): string {
  const { chat, message, citation } = claim;
  return citation
    ? citationId(chat, citation)
    : `${message.index}.s${placesOfClaims(claimsOf(chat, message)).get(claim)}`;
}

export function claimWithId(chat: Chat, id: string): Claim | undefined {
  const [, index, isUncited, nth] = /^(\d+)\.(s?)(\d+)$/.exec(id) ?? [];
  const message = chat.messages.find((one) => one.index === Number(index));
  if (!message) return undefined;
  if (isUncited) return claimsOf(chat, message)[Number(nth)];
  const citation = citationsOf(chat, [message])[Number(nth)];
  return citation && claimOfCitation(chat, citation);
}

/** The titles that several sources of a group have, as the chunks of one file do. */
const sharedTitlesIn = memoize((group: Source[]) => {
  const [seen, shared] = [new Set<string | undefined>(), new Set<string | undefined>()];
  for (const title of group.map(ownTitle)) (seen.has(title) ? shared : seen).add(title);
  return shared;
});

/** Read without laying the source out, since a group may have many thousands. */
function ownTitle({ value }: Source): string | undefined {
  return asString(valueAt(value, ['title']));
}

/** Where a title does not tell a source from its neighbours, the start of its text does. */
function titleOf(chat: Chat, source: Source): string {
  const title = isPasted(source) ? sourceText(source).title : sourceTitle(source);
  const { text, origin } = sourceText(source);
  const start = head(text, MAX_TITLE + 1).replaceAll(/(?<=[\p{L}\p{N}])\n\s*(?=\S+:)/gu, ', ');
  if (title === undefined) return start || `#${source.item}`;
  const group = sourceGroups(chat)[source.group];
  const isShared = title === ownTitle(source) ? group && sharedTitlesIn(group).has(title) : title === origin?.file;
  return isShared || title === source.call?.name ? `${title} · ${start}` : title;
}
