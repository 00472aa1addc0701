import type { Chat } from '../chat/types';
import type { SourceRef } from '../citations/refs';
import { sourceGroups } from '../citations/sources';

/** The table from the model's labels to our items. A reply's citations are resolved only through it. */
export interface Labels {
  /** For a reference in a tag that the model wrote. One label may stand for several items. */
  ofTag(ref: SourceRef): SourceRef[];
  /** For an id in the API's own citations. */
  ofId(id: string): SourceRef & { isNowhere?: true };
}

/** What a label that names nothing becomes, so that its citation dangles and never lands on another item. */
export function nowhere(chat: Chat): SourceRef & { isNowhere: true } {
  return { group: 0, item: Math.max(9999, sourceGroups(chat)[0]?.length ?? 0), isNowhere: true };
}

/** For a model that sees our own numbers, and whose API may know the items by `ids`. */
export function labelsOf(chat: Chat, ids: ReadonlyMap<string, SourceRef> = new Map()): Labels {
  return { ofTag: (ref) => [ref], ofId: (id) => ids.get(id) ?? nowhere(chat) };
}
