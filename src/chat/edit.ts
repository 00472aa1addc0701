import { insertItems, setValue, type TextEdit } from '../json/edit';
import { rangeOf } from '../json/locate';
import type { Path } from '../json/path';
import type { JsonLike } from '../json/value';
import { afterEdits, ownFileOf } from './joined';
import type { ChatFile } from './read';
import { isReference } from './references';

export type EditStep = (file: ChatFile) => readonly TextEdit[];

/** The file after each step in turn. In a joined file, only the chat's own text changes: edits elsewhere are left out. */
export function afterSteps(file: ChatFile, steps: readonly EditStep[]): ChatFile {
  return steps.reduce((now, step) => afterEdits(now, ownEdits(now, step(now))), file);
}

export function ownEdits(file: ChatFile, edits: readonly TextEdit[]): TextEdit[] {
  const { length } = ownFileOf(file).json.text;
  return edits.filter(({ end }) => end <= length);
}

/** Makes edits one after another, each on the text that the last left, and gives them as one. */
export function inSteps(file: ChatFile, steps: readonly EditStep[]): TextEdit[] {
  return editsBetween(file, afterSteps(file, steps));
}

/** What turns one version of the chat's own text into another, as one edit or none. */
export function editsBetween(earlier: ChatFile, later: ChatFile): TextEdit[] {
  const before = ownFileOf(earlier).json.text;
  const after = ownFileOf(later).json.text;
  let start = 0;
  let kept = 0;
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (start + kept < shorter && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return before === after ? [] : [{ start, end: before.length - kept, text: after.slice(start, after.length - kept) }];
}

/**
 * Sets a value outside the messages, at a path of the chat's own file. A bare list of messages has no place for one, so
 * it is first put in an object.
 */
export function setTopLevel(file: ChatFile, path: Path, value: JsonLike): TextEdit[] {
  const own = ownFileOf(file);
  const set: EditStep = ({ json }) => setValue(json, path, value);
  return own.chat.messagesPath.length > 0 ? [...set(own)] : inSteps(own, [wrapBareList, set]);
}

/** Adds to the end of a top-level list of the chat's own file. A list that a `$file` stands for becomes its first entry. */
export function appendTopLevel(file: ChatFile, key: string, values: readonly JsonLike[]): TextEdit[] {
  const { json, chat } = ownFileOf(file);
  const written = chat.root.get(key);
  if (Array.isArray(written)) return insertItems(json, [key], values);
  return setTopLevel(file, [key], isReference(written, 'tools') ? [written, ...values] : values);
}

function wrapBareList({ json }: ChatFile): TextEdit[] {
  const list = rangeOf(json, []);
  const newline = /\r?\n/.exec(json.text)?.[0] ?? '\n';
  const indented = json.text.slice(list.start, list.end).replaceAll('\n', '\n  ');
  return [{ ...list, text: `{${newline}  "messages": ${indented}${newline}}` }];
}
