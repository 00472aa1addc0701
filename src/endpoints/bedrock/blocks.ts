import { splitDataUrl } from '../../chat/media';
import type { Chat } from '../../chat/types';
import { sourceGroups, type Source } from '../../citations/sources';
import { asObject, type JsonLike } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import { documentText } from '../../outgoing/inline';
import { resultSources } from '../../outgoing/parts';
import type { MediaPart, OutgoingResult } from '../../outgoing/types';
import { anthropicId, fieldOf, notBlank, searchResultOf } from '../anthropic/sources';
import { formatOfType, mediaTypeOf } from '../media-types';

const MAX_NAME = 190;

/**
 * Writes the blocks that Claude can cite, and images and other files. A citation gives a block's place among those of
 * its kind, so they must be asked for in the request's order.
 */
export class SourceBlocks {
  readonly ids = new Map<string, Source>();
  private readonly names = new Set<string>();
  private searchResults = 0;

  constructor(
    private readonly chat: Chat,
    private readonly cites: boolean,
    private readonly adjustments: Adjustments,
  ) {}

  documents(): JsonLike[] {
    return sourceGroups(this.chat)[0]!.map((source) => {
      this.ids.set(anthropicId('document', this.names.size), source);
      const title = fieldOf(source, 'title');
      // A title that serves as the name, just as it is, need not be in the text as well.
      const isNamed = title !== undefined && allowedName(title) === title && asObject(source.value)?.size === 2;
      const text = notBlank((isNamed && fieldOf(source, 'text')) || documentText(source.value));
      // Bedrock takes a document as text only where it is to be cited.
      const content = this.cites ? { text } : { bytes: Buffer.from(text).toString('base64') };
      return this.document(title ?? source.id, 'txt', content);
    });
  }

  /** Nothing, unless citations are asked for. */
  result(result: OutgoingResult): JsonLike[] {
    if (!this.cites) return [];
    return resultSources(this.chat, result.source).map((source) => {
      this.ids.set(anthropicId('search_result', this.searchResults++), source);
      return { searchResult: searchResultOf(source, result, (text) => ({ text })) };
    });
  }

  media(part: MediaPart): JsonLike[] {
    const mediaType = mediaTypeOf(part) ?? '';
    const format = formatOfType(mediaType) ?? (mediaType.startsWith('text/') ? 'txt' : undefined);
    const bytes = splitDataUrl(part.url)?.data;
    const source = bytes ? { bytes } : part.url.startsWith('s3://') ? { s3Location: { uri: part.url } } : undefined;
    if (!source || !format) {
      const reason = source ? 'Bedrock does not take its format' : 'Bedrock takes no web address, only data or "s3://"';
      this.adjustments.content(part.path, `An image or a file was left out: ${reason}.`);
      return [];
    }
    const kind = /^(?:image|video|audio)/.exec(mediaType)?.[0];
    if (kind) return [{ [kind]: { format, source } }];
    return [this.document(part.type === 'file' ? part.name : undefined, format, source)];
  }

  private document(title: string | undefined, format: string, source: JsonLike): JsonLike {
    const citations = this.cites && /^(?:txt|pdf)$/.test(format) ? { enabled: true } : undefined;
    return { document: { format, name: this.nameFor(title), source, citations } };
  }

  /** A name must be unique. */
  private nameFor(title = ''): string {
    const allowed = allowedName(title) || 'Document';
    let name = allowed;
    for (let n = this.names.size + 1; this.names.has(name); n++) name = `${allowed} (${n})`;
    this.names.add(name);
    return name;
  }
}

/** A name holds only letters, digits, single spaces, hyphens and brackets. */
function allowedName(title: string): string {
  return title
    .replace(/[^A-Za-z\d()[\]-]+/g, ' ')
    .slice(0, MAX_NAME)
    .trim();
}
