import { inSourceFile } from '../chat/joined';
import type { LoadedChat, Place, SourceFile } from '../chat/loaded';
import { positionsIn, type Position } from '../common/lines';
import { memoize } from '../common/memo';
import type { TextEdit } from '../json/edit';
import { keyRangeOf, pathAt, rangeOf } from '../json/locate';
import type { Range } from '../json/parse';
import type { Path } from '../json/path';

/** A range in one of the files that a chat is made from. Without `elsewhere`, it is in the chat's own text. */
export interface Span extends Range {
  /** The editor may not have that file open, and so could not turn offsets into lines itself. */
  elsewhere?: { file: string; from: Position; to: Position };
}

export type SpanEdit = Span & TextEdit;

const positionsOf = memoize(({ json }: SourceFile) => positionsIn(json.text));

export function spanIn<Part extends Range>(file: SourceFile, part: Part): Part & Required<Span> {
  const positionAt = positionsOf(file);
  return { ...part, elsewhere: { file: file.path, from: positionAt(part.start), to: positionAt(part.end) } };
}

/** For a range or an edit that names the file whose offsets it counts. */
export function spanOf<Part extends Range>(
  { sources, path }: LoadedChat,
  { file, ...part }: Part & { file: string },
): Omit<Part, 'file'> & Span {
  const rest = part as unknown as Part;
  return file === path
    ? rest
    : spanIn(
        sources.find((source) => source.path === file)!,
        rest,
      );
}

/** For a range or an edit of the chat's `joinedFile`. */
export function spanOfJoined<Part extends Range>(loaded: LoadedChat, part: Part): Omit<Part, 'file'> & Span {
  return spanOf(loaded, inSourceFile(loaded, part));
}

/** Where a value of the resolved chat is written, or its key. A text that is a file of its own gives that file's start. */
export function spanOfValue(loaded: LoadedChat, path: Path, isKey = false): Span {
  const { file, path: written } = loaded.placeOf(path);
  return spanOf(loaded, { ...(isKey ? keyRangeOf : rangeOf)(file.json, written), file: file.path });
}

/** As `pathAt` on the chat's own text, but the path leads into the resolved chat. */
export function resolvedPathAt(loaded: LoadedChat, offset: number): ReturnType<typeof pathAt> {
  const at = pathAt(loaded.own.json, offset);
  const path = at && loaded.pathOf(at.path);
  return path && { ...at, path };
}

/** What stands for a value in the chat's own text: the value itself, or the `$file` or `extends` that brings it. */
export function ownPathOf(loaded: LoadedChat, path: Path): Path {
  let place: Place | undefined = loaded.placeOf(path);
  while (place && place.file.path !== loaded.path) place = place.reference;
  return place?.path ?? ['extends'];
}
