import type { ChatFile } from '../chat/read';
import type { Message } from '../chat/types';
import { isEqual } from '../json/compare';
import { setValue, type TextEdit } from '../json/edit';
import { rangeInString } from '../json/locate';
import type { Range } from '../json/parse';
import { valueAt } from '../json/path';
import { asArray, asObject, type JsonObject } from '../json/value';
import { printRefs, type SourceRef } from './refs';
import { citationsOf, citedKey, type Citation, type Referent } from './resolve';
import { hashOfSource, type Source } from './sources';
import { vendorIdLists } from './vendor-citations';

/** Where references are to lead from now on. An empty list drops the reference. */
export interface Retargeting {
  source: (source: Source, citation: Citation) => Source[];
  /** For a reference that leads nowhere. */
  missing: (ref: SourceRef) => SourceRef;
  /** New entries of `meta.cited`, for marks that would otherwise come to name another source. */
  pins?: JsonObject;
}

/** Points one citation at these sources. Any other in its message whose item has moved is renumbered with it. */
export function repointCitation(file: ChatFile, citation: Citation, sources: Source[]): TextEdit[] {
  const first = citation.targets.find(({ source }) => source)?.source;
  return retarget(file, citation.message, {
    source: (source, one) => (one !== citation ? [source] : source === first ? sources : []),
    missing: (ref) => ref,
  });
}

/** Rewrites a message's tags, its vendor's ids and its `meta.cited`. A tag left with no source goes, and its text stays. */
export function retarget({ json, chat }: ChatFile, message: Message, to: Retargeting): TextEdit[] {
  const edits: TextEdit[] = [];
  const saved = asObject(message.meta?.get('cited'));
  // What a mark is pinned to has no number that could change.
  const hashes: JsonObject = new Map([...(saved ?? [])].filter(([key]) => key.startsWith('[')));
  const follow = (citation: Citation, { state, ref, source }: Referent): SourceRef[] => {
    const hash = saved?.get(citedKey(ref!));
    const sources = source && to.source(source, citation);
    const refs = sources ?? [to.missing(ref!)];
    refs.forEach((next, i) => {
      // The old hash is all that says that an item has changed or gone, so it stays until the citation is repointed.
      const isStale = !sources || (state === 'changed' && hashOfSource(sources[i]!) === hashOfSource(source));
      if (hash !== undefined) hashes.set(citedKey(next), isStale ? hash : hashOfSource(sources[i]!));
    });
    return refs;
  };
  const citations = citationsOf(chat, [message]).filter(({ mark }) => !mark);
  for (const citation of citations) {
    const { tag, path, targets } = citation;
    if (!tag) continue;
    const replace = (range: Range, text: string): number => edits.push({ ...rangeInString(json, path, range), text });
    const refs = printRefs(targets.flatMap((target) => follow(citation, target)));
    if (refs === '') replace(tag.opener, '');
    if (refs !== printRefs(tag.refs)) replace(tag.closer, refs && `</co: ${refs}>`);
  }
  for (const { path, citation, sources, withId } of vendorIdLists(chat, message, citations)) {
    const written = asArray(valueAt(json.value, path))!;
    const list = written.flatMap((raw, i) =>
      sources[i] ? to.source(sources[i], citation).map((next) => withId(raw, sources[i]!, next)) : [raw],
    );
    if (!isEqual(list, written)) edits.push(...setValue(json, path, list));
  }
  for (const [key, hash] of to.pins ?? []) hashes.set(key, hash);
  const isRenamed = edits.length > 0 || [...hashes].some(([key, hash]) => saved?.get(key) !== hash);
  if (isRenamed && !isEqual(saved ?? new Map(), hashes))
    edits.push(...setValue(json, [...message.path, 'meta', 'cited'], hashes));
  return edits;
}
