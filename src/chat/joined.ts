import { addToGroup } from '../common/groups';
import { memoize } from '../common/memo';
import { applyEdits, type TextEdit } from '../json/edit';
import type { CompositeDocument } from '../json/locate';
import { parseDocument, type JsonDocument, type Range } from '../json/parse';
import type { Path } from '../json/path';
import { isInherited, type FileEdit, type LoadedChat, type SourceFile } from './loaded';
import { readChatFile, type ChatFile } from './read';

/**
 * A loaded chat as if it were one file, so that code which reads or edits a `ChatFile` works across files. The text is
 * that of each JSON source in turn, starting with the chat's own, whose offsets therefore stay true. Every path of the
 * resolved chat leads to where its value is written.
 *
 * Never save that text. Give ranges and edits to `inSourceFile`, which says which file each belongs to. `inSteps` and
 * `setTopLevel` give edits of the own file alone.
 */
export function joinedFile(loaded: LoadedChat): ChatFile {
  return loaded.chat === loaded.own.chat ? loaded.own : joinOnce(loaded);
}

/** A range or an edit of the joined text, as one of the file that it lies in. */
export function inSourceFile<Part extends Range>(loaded: LoadedChat, part: Part): Part & { file: string } {
  const [file, offset] = [...offsetsOf(loaded)].findLast(([, start]) => start <= part.start)!;
  return { ...part, file: file.path, start: part.start - offset, end: part.end - offset };
}

/** The chat after edits to any of its files. */
export function withEdits(loaded: LoadedChat, edits: readonly FileEdit[]): LoadedChat {
  const byFile = new Map<string, TextEdit[]>();
  for (const edit of edits) addToGroup(byFile, edit.file, edit);
  const edited = loaded.sources.filter(({ path }) => byFile.has(path));
  return loaded.withTexts(new Map(edited.map(({ path, json }) => [path, applyEdits(json.text, byFile.get(path)!)])));
}

/** The chat's own file, as it is written. It starts the joined text, so its edits need no shifting. */
export function ownFileOf(file: ChatFile): ChatFile {
  return file.loaded?.own ?? file;
}

/** Whether the value at a path of the chat is written in its own file. */
export function isOwn({ loaded }: ChatFile, path: Path): boolean {
  return !loaded || !isInherited(loaded, path);
}

/** A file after edits to its text. It may be a joined file. */
export function afterEdits({ json, loaded }: ChatFile, edits: readonly TextEdit[]): ChatFile {
  if (!loaded) return readChatFile(applyEdits(json.text, edits));
  return joinedFile(
    withEdits(
      loaded,
      edits.map((edit) => inSourceFile(loaded, edit)),
    ),
  );
}

const SEPARATOR = '\n';

/** Where each JSON source starts in the joined text. */
const offsetsOf = memoize(({ sources }: LoadedChat) => {
  const offsets = new Map<SourceFile, number>();
  let next = 0;
  for (const file of sources.filter(({ isText }) => !isText)) {
    offsets.set(file, next);
    next += file.json.text.length + SEPARATOR.length;
  }
  return offsets;
});

const joinOnce = memoize((loaded: LoadedChat): ChatFile => {
  const own = loaded.own.json;
  const offsets = offsetsOf(loaded);
  // The source is parsed again with spaces in front of it, so that its offsets are those of the joined text.
  const shifted = memoize((file: SourceFile): JsonDocument => {
    const offset = offsets.get(file)!;
    return offset === 0 ? own : parseDocument(' '.repeat(offset) + file.json.text.replace(/^\uFEFF/, ' '));
  });
  const json: CompositeDocument = {
    text: [...offsets.keys()].reduce((text, file, i) => text + (i > 0 ? SEPARATOR : '') + file.json.text, ''),
    value: loaded.chat.root,
    problems: own.problems,
    mayRepeatKeys: own.mayRepeatKeys,
    get tree() {
      return own.tree;
    },
    locate(wanted) {
      const place = loaded.placeOf(wanted);
      // A text file has no JSON to point at, so its `$file` stands in for it.
      const { file, path } = place.file.isText ? place.reference! : place;
      return { json: shifted(file), path };
    },
  };
  return { json, chat: loaded.chat, loaded };
});
