// A provider may cite what is not among a chat's documents and results: a page that it found on the web, or an attached
// PDF. Such a source has no number for a tag to name, so the message holds it in Cohere's form of citation:
//   "citations": [{"start": 0, "end": 9, "text": "It rains.", "sources": [{"type": "web", "url": "…", "title": "…"}]}]
import type { Chat, Message } from '../chat/types';
import { memoize } from '../common/memo';
import { canonicalText } from '../json/compare';
import type { Range } from '../json/parse';
import { valueAt } from '../json/path';
import { asArray, asString, isObject, toJson, type Json } from '../json/value';
import type { SourceRef } from './refs';
import { groupOfMessage, type Source } from './sources';

/** What a provider says of a source. It comes from a server, so a value of the wrong type is left out. */
export interface SourceReport {
  type: 'web' | 'file';
  url?: unknown;
  title?: unknown;
  /** The passage of the source that the provider quotes. Never the answer's own words. */
  text?: unknown;
  /** Counted from 1. */
  page?: unknown;
}

export interface ReportedSource extends Source {
  reportedBy: Message;
}

export function isReported(source: Source): source is ReportedSource {
  return 'reportedBy' in source;
}

/** A provider named the page or file but quoted nothing from it, so there is no text to check a claim against. */
export function isOnlyLink(source: Source): boolean {
  return isReported(source) && valueAt(source.value, ['text']) === undefined;
}

/** Whether the source may say more than the chat holds of it. Anthropic cuts a page's passage at 150 characters. */
export function isPartlyKnown(source: Source): boolean {
  return (
    isOnlyLink(source) || (isReported(source) && /(?:\.{3}|…)$/.test(asString(valueAt(source.value, ['text'])) ?? ''))
  );
}

/** The entries of a message's `citations`. Ranges are UTF-16 offsets into `text`, which has no tags. */
export function writeReports(text: string, spans: readonly (Range & { reports: SourceReport[] })[]): Json[] {
  return spans
    .filter(({ start, end, reports }) => start < end && reports.length > 0)
    .map(({ start, end, reports }) =>
      toJson({ start, end, text: text.slice(start, end), sources: reports.map(write) }),
    );
}

function write({ type, url, title, text, page }: SourceReport): Json {
  const textOnly = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);
  return toJson({
    type,
    title: textOnly(title),
    url: textOnly(url),
    page: typeof page === 'number' ? page : undefined,
    text: textOnly(text),
  });
}

/** The source for each entry of the message's citations that describes one. Equal entries share a source. */
export const reportedSources = memoize((message: Message): Map<Json, ReportedSource> => {
  const byEntry = new Map<Json, ReportedSource>();
  const byValue = new Map<string, ReportedSource>();
  asArray(message.raw.get('citations'))?.forEach((citation, i) => {
    asArray(valueAt(citation, ['sources']))?.forEach((entry, j) => {
      if (!isObject(entry) || !/^(?:web|file)$/.test(asString(entry.get('type')) ?? '')) return;
      const value = new Map([...entry].filter(([key]) => key !== 'type'));
      const key = canonicalText(value);
      const path = [...message.path, 'citations', i, 'sources', j];
      const ref = { group: groupOfMessage(message), item: byValue.size };
      if (!byValue.has(key))
        byValue.set(key, { ...ref, path, value, inner: [], id: undefined, call: undefined, reportedBy: message });
      byEntry.set(entry, byValue.get(key)!);
    });
  });
  return byEntry;
});

export function reportedSourceAt(chat: Chat, { group, item }: SourceRef): Source | undefined {
  const message = chat.messages.find((one) => groupOfMessage(one) === group);
  return message && [...reportedSources(message).values()].find((source) => source.item === item);
}
