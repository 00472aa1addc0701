import { readId } from '../chat/messages';
import type { Chat, Message, Passage } from '../chat/types';
import type { Range } from '../json/parse';
import { startsWith, valueAt, type Path } from '../json/path';
import { asArray, asNumber, asString, type Json } from '../json/value';
import { sourceFinder, type Source } from './sources';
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
const findByCohereId = sourceFinder(({ id, call, item }) => id ?? `${call ? call.id : 'doc'}:${item}`);

// Mistral's ids are keys of a tool's result, and do not say of which.
const findByMistralId = sourceFinder(({ item }) => String(item));

function cohereCitations(chat: Chat, message: Message): VendorCitation[] {
  return (asArray(message.raw.get('citations')) ?? []).flatMap((raw, i) => {
    const field = (key: string): Json | undefined => valueAt(raw, [key]);
    const candidates = message.passages.filter(({ kind }) => kind === cohereCitedKind(field('type')));
    const block = [...message.path, 'content', asNumber(field('content_index')) ?? 0];
    const passage = candidates.find(({ path }) => startsWith(path, block)) ?? candidates[0];
    const offsets = { start: asNumber(field('start')) ?? 0, end: asNumber(field('end')) ?? 0 };
    const range = passage && locateQuote(parseTags(passage.text).text, offsets, asString(field('text')));
    if (!range) return [];
    const ids = (asArray(field('sources')) ?? []).map((source) => readId(valueAt(source, ['id'])));
    const sources = ids.map((id) => findByCohereId(chat, message, id ?? ''));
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
    const sources = ids.map((id) => findByMistralId(chat, message, readId(id) ?? ''));
    const previous = citations.at(-1);
    if (previous?.passage === passage) return void previous.sources.push(...sources);
    const { text } = parseTags(passage.text);
    const range = claimBefore(text, text.length, 0);
    if (range) citations.push({ ...range, passage, path: [...message.path, 'content', i], sources });
  });
  return citations;
}
