import { insertItems, setValue, type TextEdit } from '../json/edit';
import { valueAt } from '../json/path';
import { asArray, type Json, type JsonLike, type JsonObject } from '../json/value';
import { setTopLevel } from './edit';
import { isOwn } from './joined';
import { placeForEntry } from './mock-entries';
import type { ChatFile } from './read';
import type { Chat } from './types';

/** Makes `result` what the tool gives for these arguments from now on. A handler that is no mock is replaced. */
export function editsToMock(file: ChatFile, name: string, args: JsonObject, result: Json): TextEdit[] {
  const path = ['handlers', name, 'mock'];
  const entry = { when: args.size > 0 ? args : undefined, result };
  const entries = asArray(valueAt(file.chat.root, path));
  if (!entries) return setTopLevel(file, ['handlers', name], { mock: [entry] });
  const { index, isReplacing } = placeForEntry(entries, args);
  if (!isOwn(file, path)) {
    // A handler of the chat's own takes the place of the base's whole, so the base's entries are copied.
    const copied: JsonLike[] = [...entries];
    copied.splice(index, Number(isReplacing), entry);
    return setTopLevel(file, ['handlers', name], { mock: copied });
  }
  if (isReplacing) return setValue(file.json, [...path, index, 'result'], result);
  return insertItems(file.json, path, [entry], index);
}

/** The handler, or the entry of a mock, that `editsToMock` would put out of use. */
export function whatMockReplaces({ root }: Chat, name: string, args: JsonObject): Json | undefined {
  const entries = asArray(valueAt(root, ['handlers', name, 'mock']));
  if (!entries) return valueAt(root, ['handlers', name]);
  const { index, isReplacing } = placeForEntry(entries, args);
  return isReplacing ? entries[index] : undefined;
}
