import path from 'node:path';
import type { SourceFile } from '../chat/loaded';
import { pathFrom } from '../trust/paths';

/** The path that is meant by `file://prompt.md` or `file:///home/me/prompt.md`, as `writer` would write it. */
export function pathOfFileUrl(text: string, writer: SourceFile): string | undefined {
  // Other tools put a plain path after the prefix, so nothing is decoded but a space.
  const named = /^file:\/\/(?:\/(?=[A-Z]:))?(\S+)$/i.exec(text)?.[1]?.replaceAll('%20', ' ');
  return named !== undefined && path.isAbsolute(named) ? pathFrom(path.dirname(writer.path), named) : named;
}
