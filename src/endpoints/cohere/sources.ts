import type { Chat } from '../../chat/types';
import { sourceGroups, type Source } from '../../citations/sources';
import { isObject, type JsonLike } from '../../json/value';
import { resultSources } from '../../outgoing/parts';
import type { OutgoingResult } from '../../outgoing/types';

/** Writes each item as one of Cohere's documents, and keeps the id by which Cohere will cite it. */
export class CohereSources {
  readonly ids = new Map<string, Source>();

  constructor(private readonly chat: Chat) {}

  documents(): JsonLike[] {
    return sourceGroups(this.chat)[0]!.map((source) => {
      const id = this.name(source, `doc:${source.item}`);
      if (id === undefined && typeof source.value === 'string' && source.value !== '') return source.value;
      return { id, data: dataOf(source, 'text') };
    });
  }

  result({ source: result, id: callId }: OutgoingResult): JsonLike[] {
    return resultSources(this.chat, result).map((source) => {
      const id = this.name(source, `${callId}:${source.item}`);
      // `content` is the key that Cohere itself gives to a bare result.
      return { type: 'document', document: { id, data: dataOf(source, 'content') } };
    });
  }

  /** The id to send, if it is not the one that Cohere would give by position. A repeated id is refused. */
  private name(source: Source, positional: string): string | undefined {
    let id = source.id === undefined || this.ids.has(source.id) ? positional : source.id;
    while (this.ids.has(id)) id += '_';
    this.ids.set(id, source);
    return id === positional && id !== source.id ? undefined : id;
  }
}

/** Only an object with something in it is a document. */
function dataOf({ value }: Source, key: string): JsonLike {
  return isObject(value) && value.size > 0 ? value : { [key]: value };
}
