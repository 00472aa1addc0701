import type { Chat } from '../../chat/types';
import { sourceGroups, type Source } from '../../citations/sources';
import { valueAt } from '../../json/path';
import { printAsText } from '../../json/print';
import { asString, type Json, type JsonLike } from '../../json/value';
import { wantsJson } from '../../outgoing/grounding';
import { documentText } from '../../outgoing/inline';
import { resultSources } from '../../outgoing/parts';
import type { Outgoing, OutgoingResult } from '../../outgoing/types';

type BlockType = 'document' | 'search_result';

/** Anthropic cites a block by its place among all those of its type in the request. */
export function anthropicId(type: BlockType, index: unknown): string {
  return `${type} ${Number(index)}`;
}

/** Writes items as the blocks that Anthropic can cite. They must be asked for in the request's order. */
export class AnthropicSources {
  readonly ids = new Map<string, Source>();
  private readonly counts = { document: 0, search_result: 0 };

  constructor(
    private readonly chat: Chat,
    readonly cites: boolean,
  ) {}

  documents(): JsonLike[] {
    return sourceGroups(this.chat)[0]!.map((source) => ({
      type: this.count('document', source),
      source: { type: 'text', media_type: 'text/plain', data: notBlank(documentText(source.value)) },
      title: fieldOf(source, 'title')?.slice(0, 500),
      citations: this.cites ? { enabled: true } : undefined,
    }));
  }

  /** Nothing, unless citations are asked for. */
  result(result: OutgoingResult): JsonLike[] {
    if (!this.cites) return [];
    return resultSources(this.chat, result.source).map((source) => ({
      type: this.count('search_result', source),
      ...searchResultOf(source, result, (text) => ({ type: 'text', text })),
    }));
  }

  /** A block that the user wrote into a message takes a number too, though it is none of our items. */
  skip(type: Json | undefined): void {
    if (type === 'document' || type === 'search_result') this.counts[type]++;
  }

  private count(type: BlockType, source: Source): BlockType {
    this.ids.set(anthropicId(type, this.counts[type]++), source);
    return type;
  }
}

/** An item of a result as Claude can cite it. Anthropic and Bedrock differ only in how they spell a block of text. */
export function searchResultOf(
  source: Source,
  { id, name }: OutgoingResult,
  textBlock: (text: string) => JsonLike,
): Record<string, JsonLike | undefined> {
  return {
    source: fieldOf(source, 'url') ?? fieldOf(source, 'source') ?? source.id ?? `${id}:${source.item}`,
    title: fieldOf(source, 'title') ?? name,
    content: [textBlock(notBlank(printAsText(source.value)))],
    citations: { enabled: true },
  };
}

/** Whether Claude is to cite the documents and results by itself. It reports why not, where that would surprise. */
export function asksForCitations(chat: Chat, { grounding, citations, documents, adjustments }: Outgoing): boolean {
  const asks = grounding === 'native' && citations === true;
  if (asks && wantsJson(chat))
    adjustments.setting(
      'enable_citations',
      '"enable_citations" was left out: Anthropic refuses it beside "response_format".',
    );
  if (documents.length > 0 && citations === undefined)
    adjustments.content(['documents'], 'Anthropic cites documents only when "enable_citations" is true.');
  return asks && !wantsJson(chat);
}

export function fieldOf({ value }: Source, key: string): string | undefined {
  return asString(valueAt(value, [key])) || undefined;
}

/** The API refuses blank text. */
export function notBlank(text: string): string {
  return text.trim() === '' ? JSON.stringify(text) : text;
}
