import { positionsIn, type Position } from '../common/lines';
import { memoize } from '../common/memo';
import type { Problem } from '../common/result';
import type { TextEdit } from '../json/edit';
import { rangeOf } from '../json/locate';
import type { JsonDocument } from '../json/parse';
import type { Path } from '../json/path';
import type { ChatFile } from './read';
import type { Chat } from './types';

/** One version of a file that a chat is made from. It stays the same object for as long as its text does. */
export interface SourceFile {
  /** Absolute. */
  path: string;
  /** For a text file, `value` is the text, with `\n` for line ends and no byte-order mark, and there is no tree. */
  json: JsonDocument;
  isText: boolean;
}

/** Where a value is written. */
export interface Place {
  file: SourceFile;
  /** Leads into `file.json`. */
  path: Path;
  /** The `{"$file": …}` that brought the value, or the list or object around it, if one did. */
  reference?: Place | undefined;
}

export interface FileEdit extends TextEdit {
  /** The `path` of a `SourceFile`. */
  file: string;
}

/** An `extends` or a `$file` that cannot be followed. The chat is then without what it would have brought. */
export interface LoadProblem extends Problem<'missing' | 'unreadable' | 'forbidden' | 'cycle' | 'invalid'> {
  /** The path that names the file. It may be written in a base. */
  place: Place;
  /** The `extends` or `$file` of the chat's own file that leads to `place`. */
  ownPath: Path;
}

/** A chat file with its `extends` and `$file` followed. */
export interface LoadedChat {
  /** The file that was asked for, absolute. */
  path: string;
  /** That file as it is written. Edit this one when a change belongs to this chat alone. */
  own: ChatFile;
  /**
   * What is checked, rendered and run. Its paths lead into no one file: ask `placeOf`. The paths of inherited handlers,
   * templates, tokenizers and checks are rewritten to start from the folder of `path`. A document's `origin` is not,
   * since the model reads it.
   */
  chat: Chat;
  /** The chat's own file, then each that gave it a value. */
  sources: readonly SourceFile[];
  /** Every other file whose change would change the chat, missing and refused ones too. Links are resolved. */
  dependencies: readonly string[];
  /** The own file's syntax problems are in `own.json`. */
  problems: readonly LoadProblem[];
  /** Where the value at a path of `chat` is written, or would be. A merged list or object is in the nearest file that has it. */
  placeOf(path: Path): Place;
  /** The path in `chat` of what is written at a path of a file, by default the own one. Nothing if it is not used. */
  pathOf(written: Path, file?: string): Path | undefined;
  /** The chat as it would be if these files, by path, had these texts. Reads nothing, so a newly named file is a problem. */
  withTexts(texts: ReadonlyMap<string, string>): LoadedChat;
}

/** Whether the value at a path of the resolved chat is written in another file. */
export function isInherited(loaded: LoadedChat, path: Path): boolean {
  return loaded.placeOf(path).file !== loaded.sources[0];
}

export function positionOf({ file, path }: Place): Position {
  return positionsOf(file)(rangeOf(file.json, path).start);
}

const positionsOf = memoize(({ json }: SourceFile) => positionsIn(json.text));
