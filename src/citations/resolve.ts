import type { Chat, Message, Passage } from '../chat/types';
import type { Range } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { asString, type JsonObject } from '../json/value';
import { countedSources, markableSources, sourceLabelled } from './mark-sources';
import { mayHoldMark, readMarks, type Mark } from './marks';
import type { SourceRef } from './refs';
import { hashOfSource, isBefore, sourceAt, sourceFinder, type Source } from './sources';
import { parseTags, type TaggedSpan, type TaggedText } from './tags';
import { vendorCitations } from './vendor-citations';

/** The range is in the passage's bare text. */
export interface Citation extends Range {
  chat: Chat;
  message: Message;
  passage: Passage;
  text: string;
  within: CitedPassage;
  /** The passage for a tag or a mark, or the vendor's own citation object. */
  path: Path;
  /** Where its tags stand, if it is written with tags. */
  tag?: TaggedSpan;
  /** The app's own mark, such as `[1]`, if it is written with one. */
  mark?: Mark;
  targets: Referent[];
}

/**
 * What one reference leads to. `moved`: the item cited at the time is now elsewhere, and `source` follows it.
 * `changed`: it is nowhere, and `source` is what stands in its place. `later`: the result comes after the citation.
 */
export type Referent =
  | { state: 'ok' | 'moved' | 'changed' | 'later'; ref: SourceRef; source: Source }
  | { state: 'missing'; ref: SourceRef | undefined; source: undefined };

/** A passage of an assistant's message, with its citations in reading order. */
export interface CitedPassage extends TaggedText {
  passage: Passage;
  /** The text as a claim reads: marks, which stay in `text`, are spaces here. */
  prose: string;
  citations: Citation[];
}

const passagesByMessage = new WeakMap<Message, CitedPassage[]>();

/** Tags and marks count only in what an assistant wrote, so any other message gives nothing. */
export function citedPassages(chat: Chat, message: Message): CitedPassage[] {
  if (message.role !== 'assistant') return [];
  let passages = passagesByMessage.get(message);
  if (passages) return passages;
  const native = vendorCitations(chat, message);
  passages = message.passages.map((passage) => {
    const tagged = parseTags(passage.text);
    const { text, spans, problems, code } = tagged;
    // A vendor that reports its citations may also write marks for them, which count over its own list.
    const readsMarks = passage.kind === 'content' && native.length === 0 && mayHoldMark(text);
    const { prose, spans: marked } =
      readsMarks && countedSources(chat, message).length > 0
        ? readMarks(tagged, (label) => sourceLabelled(chat, message, label) !== 'text' || isPinned(message, label))
        : { prose: text, spans: [] };
    const within: CitedPassage = { passage, text, prose, spans, problems, code, citations: [] };
    const cite = ({ start, end }: Range, targets: Referent[], form: Partial<Citation>): Citation => {
      return {
        chat,
        message,
        passage,
        start,
        end,
        text: prose.slice(start, end),
        within,
        path: passage.path,
        targets,
        ...form,
      };
    };
    within.citations = [
      ...spans.map((tag) =>
        cite(
          tag,
          tag.refs.map((ref) => follow(chat, message, ref)),
          { tag },
        ),
      ),
      ...marked.map(({ mark, ...span }) =>
        cite(
          span,
          mark.labels.map((label) => followMark(chat, message, label)),
          { mark },
        ),
      ),
      ...native
        .filter((one) => one.passage === passage)
        .map((one) => cite(one, one.sources.map(found), { path: one.path })),
    ].sort((a, b) => a.start - b.start);
    return within;
  });
  passagesByMessage.set(message, passages);
  return passages;
}

export function citationsOf(chat: Chat, messages: readonly Message[] = chat.messages): Citation[] {
  return messages.flatMap((message) => citedPassages(chat, message).flatMap(({ citations }) => citations));
}

/** A message's prose of one kind, without its tags. */
export function bareText(chat: Chat, message: Message, kind: Passage['kind'] = 'content'): string {
  const texts =
    message.role === 'assistant'
      ? citedPassages(chat, message)
      : message.passages.map((passage) => ({ passage, ...passage }));
  return texts.map(({ passage, text }) => (passage.kind === kind ? text : '')).join('');
}

/** The value of `meta.cited` for a message that cites these items. */
export function citedHashes(chat: Chat, refs: readonly SourceRef[]): JsonObject {
  const sources = refs.flatMap((ref) => sourceAt(chat, ref) ?? []);
  return new Map(sources.map((source) => [citedKey(source), hashOfSource(source)]));
}

export function citedKey({ group, item }: SourceRef): string {
  return `${group}:${item}`;
}

function found(source: Source | undefined): Referent {
  return source ? { state: 'ok', ref: source, source } : { state: 'missing', ref: undefined, source };
}

const findByHash = sourceFinder((source) => [hashOfSource(source)]);

function follow(chat: Chat, message: Message, ref: SourceRef): Referent {
  const source = sourceAt(chat, ref);
  const saved = asString(valueAt(message.meta, ['cited', citedKey(ref)]));
  const isStale = saved !== undefined && (!source || hashOfSource(source) !== saved);
  const moved = isStale && findByHash(chat, message, saved);
  if (moved) return { state: 'moved', ref, source: moved };
  if (!source) return { state: 'missing', ref, source };
  return { state: isStale ? 'changed' : isBefore(source, message) ? 'ok' : 'later', ref, source };
}

/** A mark is never rewritten. When an edit would make it name another source, `meta.cited` says under this key what it meant. */
export function pinKey(label: string): string {
  return `[${label}]`;
}

function isPinned({ meta }: Message, label: string): boolean {
  return valueAt(meta, ['cited', pinKey(label)]) !== undefined;
}

export function followMark(chat: Chat, message: Message, label: string): Referent {
  if (isPinned(message, label)) {
    const pinned = valueAt(message.meta, ['cited', pinKey(label)]);
    return found(markableSources(chat, message).findLast((source) => hashOfSource(source) === pinned));
  }
  const source = sourceLabelled(chat, message, label);
  return found(typeof source === 'string' ? undefined : source);
}
