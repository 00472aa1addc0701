import type { Chat } from '../chat/types';
import type { Span } from '../jinja/types';
import type { Path } from '../json/path';
import { countAtOrBelow } from '../common/sorted';

/** The message, tool or document that a value of the file belongs to. */
export interface Owner {
  kind: 'message' | 'tool' | 'document';
  /** Its place in the file's list. */
  index: number;
}

export function ownerOf({ messagesPath }: Chat, path: Path): Owner | undefined {
  const [key, second] = path;
  if (messagesPath.length === 0) return typeof key === 'number' ? { kind: 'message', index: key } : undefined;
  const kind = key === messagesPath[0] ? 'message' : key === 'tools' ? 'tool' : key === 'documents' && 'document';
  return kind && typeof second === 'number' ? { kind, index: second } : undefined;
}

export function pathOfOwner({ messagesPath }: Chat, { kind, index }: Owner): Path {
  return kind === 'message' ? [...messagesPath, index] : [`${kind}s`, index];
}

/** Makes a look-up of the position of the first span that ends after an offset; the number of spans if none does. */
export function spanFinder(spans: readonly Span[]): (offset: number) => number {
  const ends = spans.map(({ end }) => end);
  return (offset) => countAtOrBelow(ends, offset);
}
