// Cohere's templates number calls and results themselves, not always as we do. The prompt shows what they did.
import type { Chat, ToolCall } from '../chat/types';
import type { SourceRef } from '../citations/refs';
import { groupOfCall, sourceGroups } from '../citations/sources';
import { toPointer } from '../json/path';
import { labelsOf, nowhere, type Labels } from '../outgoing/labels';
import { ownerOf, spanFinder } from './owners';
import type { Prompt } from './render';

/** The documents, or one call's result, as a Cohere template printed them. */
interface PrintedGroup {
  /** `undefined` for the documents. */
  call: ToolCall | undefined;
  label: string;
  /** The label that the call itself was printed with. */
  callLabel: string | undefined;
  items: number;
}

const CALL = /\{"tool_call_id": "([^"\n]*)", "tool_name": "/g;
const RESULT = /"tool_call_id": "([^"\n]*)",\n +"results": \{([^]*?)\n +\},\n +"is_error"/g;
const ITEM = /\n {12}"\d+": /g;

export function printedGroups(chat: Chat, { text, spans }: Prompt): PrintedGroup[] {
  const firstAfter = spanFinder(spans);
  const own = (pattern: RegExp): RegExpExecArray[] =>
    [...text.matchAll(pattern)].filter(({ index }) => (spans[firstAfter(index)]?.start ?? Infinity) > index);
  const callLabels = new Map<string, string>();
  for (const { 0: whole, 1: label, index } of own(CALL)) {
    const span = spans[firstAfter(index + whole.length)];
    if (span?.start === index + whole.length) callLabels.set(toPointer(span.path), label!);
  }
  const messages = new Map(chat.messages.map((message) => [message.index, message]));
  return own(RESULT).flatMap(({ 0: whole, 1: label, 2: body, index }) => {
    const span = spans[firstAfter(index + whole.indexOf('"results"'))];
    const owner = span && span.start < index + whole.length ? ownerOf(chat, span.path) : undefined;
    const call = owner?.kind === 'message' ? messages.get(owner.index)?.answers : undefined;
    if (!call && owner?.kind !== 'document') return [];
    const callLabel = call ? callLabels.get(toPointer([...call.functionPath, 'name'])) : label;
    return { call, label: label!, callLabel, items: body!.match(ITEM)?.length ?? 0 };
  });
}

/** The table from the printed labels to our items. A label that was printed twice cites both. */
export function printedLabels(chat: Chat, groups: readonly PrintedGroup[]): Labels {
  const byLabel = (key: 'label' | 'callLabel', { group: wanted, item }: SourceRef): SourceRef[] =>
    groups.flatMap((printed) => {
      if (printed[key] !== String(wanted) || item >= printed.items) return [];
      const sources = sourceGroups(chat)[printed.call ? groupOfCall(chat, printed.call) : 0]!;
      // Where a whole list was printed as one result, citing it cites every item.
      return sources.length === printed.items ? sources[item]! : sources;
    });
  const ofTag = (ref: SourceRef): SourceRef[] =>
    [byLabel('label', ref), byLabel('callLabel', ref)].find((refs) => refs.length > 0) ?? [nowhere(chat)];
  return { ...labelsOf(chat), ofTag };
}
