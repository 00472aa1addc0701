import { applyEdits, setValue, type TextEdit } from '../json/edit';
import { rangeOf } from '../json/locate';
import type { Path } from '../json/path';
import type { JsonLike } from '../json/value';
import { readChatFile, type ChatFile } from './read';

export type EditStep = (file: ChatFile) => readonly TextEdit[];

/** Makes edits one after another, each on the text that the last left, and gives them as one. */
export function inSteps(file: ChatFile, steps: readonly EditStep[]): TextEdit[] {
  const before = file.json.text;
  const after = steps.reduce((now, step) => readChatFile(applyEdits(now.json.text, step(now))), file).json.text;
  let start = 0;
  let kept = 0;
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (start + kept < shorter && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return before === after ? [] : [{ start, end: before.length - kept, text: after.slice(start, after.length - kept) }];
}

/** Sets a value outside the messages. A bare list of messages has no place for one, so it is first put in an object. */
export function setTopLevel(file: ChatFile, path: Path, value: JsonLike): TextEdit[] {
  const set: EditStep = ({ json }) => setValue(json, path, value);
  return file.chat.messagesPath.length > 0 ? [...set(file)] : inSteps(file, [wrapBareList, set]);
}

function wrapBareList({ json }: ChatFile): TextEdit[] {
  const list = rangeOf(json, []);
  const newline = /\r?\n/.exec(json.text)?.[0] ?? '\n';
  const indented = json.text.slice(list.start, list.end).replaceAll('\n', '\n  ');
  return [{ ...list, text: `{${newline}  "messages": ${indented}${newline}}` }];
}
