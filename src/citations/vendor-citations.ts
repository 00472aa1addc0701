import { readId } from '../chat/messages';
import type { Chat, Message, Passage } from '../chat/types';
import { memoize } from '../common/memo';
import type { Range } from '../json/parse';
import { startsWith, valueAt, withValueAt, type Path } from '../json/path';
import { asArray, asNumber, asString, toJson, type Json } from '../json/value';
import { reportedSources } from './reported';
import type { Citation } from './resolve';
import { hashOfSource, namesOf, sourceFinder, type Source } from './sources';
import { parseTags } from './tags';
import { claimBefore, locateQuote } from './vendor-spans';

/** A citation in a vendor's own form, as a pasted request holds them. An id that names nothing gives `undefined`. */
export interface VendorCitation extends Range {
  passage: Passage;
  path: Path;
  sources: (Source | undefined)[];
}

export function vendorCitations(chat: Chat, message: Message): VendorCitation[] {
  return [...cohereCitations(chat, message), ...mistralReferences(chat, message)];
}

/** Which of a message's texts a Cohere citation's `type` means. */
export function cohereCitedKind(type: unknown): Passage['kind'] {
  return type === 'PLAN' ? 'plan' : type === 'THINKING_CONTENT' ? 'reasoning' : 'content';
}

// An item's own id replaces the positional one whole.
const cohereId = ({ id, call, item }: Source): string => id ?? `${call ? call.id : 'doc'}:${item}`;
const findByCohereId = sourceFinder((source) => [cohereId(source)]);

const findByPosition = sourceFinder(({ item }) => [String(item)]);
const findByName = sourceFinder(namesOf);

/** Mistral's ids are keys of a tool's result, and do not say of which. */
function findByMistralId(chat: Chat, message: Message, written: Json): Source | undefined {
  const id = readId(written) ?? '';
  return findByPosition(chat, message, id) ?? findByName(chat, message, id);
}

const bareTextOf = memoize((passage: Passage) => parseTags(passage.text).text);

function cohereCitations(chat: Chat, message: Message): VendorCitation[] {
  return (asArray(message.raw.get('citations')) ?? []).flatMap((raw, i) => {
    const field = (key: string): Json | undefined => valueAt(raw, [key]);
    const candidates = message.passages.filter(({ kind }) => kind === cohereCitedKind(field('type')));
    const block = [...message.path, 'content', asNumber(field('content_index')) ?? 0];
    const passage = candidates.find(({ path }) => startsWith(path, block)) ?? candidates[0];
    const offsets = { start: asNumber(field('start')) ?? 0, end: asNumber(field('end')) ?? 0 };
    const range = passage && locateQuote(bareTextOf(passage), offsets, asString(field('text')));
    if (!range) return [];
    const sources = (asArray(field('sources')) ?? []).map(
      (entry) =>
        reportedSources(message).get(entry) ?? findByCohereId(chat, message, readId(valueAt(entry, ['id'])) ?? ''),
    );
    return [{ ...range, passage, path: [...message.path, 'citations', i], sources }];
  });
}

function mistralReferences(chat: Chat, message: Message): VendorCitation[] {
  const citations: VendorCitation[] = [];
  asArray(message.content)?.forEach((part, i) => {
    const ids = asArray(valueAt(part, ['reference_ids']));
    if (!ids) return;
    const depth = message.path.length + 1;
    const passage = message.passages.findLast(({ kind, path }) => kind === 'content' && Number(path[depth]) < i);
    if (!passage) return;
    const sources = ids.map((id) => findByMistralId(chat, message, id));
    const previous = citations.at(-1);
    if (previous?.passage === passage) return void previous.sources.push(...sources);
    const text = bareTextOf(passage);
    const range = claimBefore(text, text.length, 0);
    if (range) citations.push({ ...range, passage, path: [...message.path, 'content', i], sources });
  });
  return citations;
}

/** A list in the file that names sources in a vendor's way, and how to name another source in it. */
interface VendorIdList {
  citation: Citation;
  path: Path;
  sources: (Source | undefined)[];
  withId: (written: Json, from: Source, to: Source) => Json;
}

export function vendorIdLists(chat: Chat, message: Message, citations: Citation[]): VendorIdList[] {
  const depth = message.path.length;
  const listAt = (path: Path): Json[] | undefined => asArray(valueAt(message.raw, path.slice(depth)));
  return citations.flatMap((citation): VendorIdList[] => {
    if (citation.tag) return [];
    if (citation.path[depth] === 'citations') {
      const path = [...citation.path, 'sources'];
      const sources = listAt(path)?.map((raw) => findByCohereId(chat, message, readId(valueAt(raw, ['id'])) ?? ''));
      return sources ? [{ citation, path, sources, withId: withCohereId }] : [];
    }
    // References that stand side by side are one citation.
    const lists: VendorIdList[] = [];
    for (let part = Number(citation.path.at(-1)); ; part++) {
      const path = [...message.path, 'content', part, 'reference_ids'];
      const sources = listAt(path)?.map((id) => findByMistralId(chat, message, id));
      if (!sources) return lists;
      lists.push({ citation, path, sources, withId: withMistralId });
    }
  });
}

function withMistralId(written: Json, from: Source, to: Source): Json {
  const id = readId(written)!;
  const stillFits = id === String(from.item) ? from.item === to.item : namesOf(to).includes(id);
  return stillFits ? written : to.item;
}

/** Cohere's citation also holds a copy of its source, which is kept only while it is true. */
function withCohereId(written: Json, from: Source, to: Source): Json {
  if (hashOfSource(from) !== hashOfSource(to)) return toJson({ type: to.call ? 'tool' : 'document', id: cohereId(to) });
  return cohereId(from) === cohereId(to) ? written : withValueAt(written, ['id'], cohereId(to));
}
