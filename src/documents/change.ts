import { inSteps, setTopLevel, type EditStep } from '../chat/edit';
import type { ChatFile } from '../chat/read';
import type { Chat } from '../chat/types';
import { withRenumbering } from '../citations/renumber';
import { canonicalText } from '../json/compare';
import { insertItems, removeValue, type TextEdit } from '../json/edit';
import { toJson } from '../json/value';
import type { FileDocument } from './read';

/** Those that the chat does not have yet, so that adding a folder twice adds it once. */
export function newDocuments(chat: Chat, documents: FileDocument[]): FileDocument[] {
  const present = new Set(chat.documents.map(({ value }) => canonicalText(value)));
  return documents.filter((one) => !present.has(canonicalText(toJson(one))));
}

export function addDocuments(file: ChatFile, documents: FileDocument[]): readonly TextEdit[] {
  if (documents.length === 0) return [];
  const add: EditStep = (now) => withRenumbering(now, insertItems(now.json, ['documents'], documents));
  const isBareList = file.chat.messagesPath.length === 0;
  return isBareList ? inSteps(file, [(now) => setTopLevel(now, ['documents'], []), add]) : add(file);
}

export function removeDocuments(file: ChatFile, indexes: readonly number[]): TextEdit[] {
  const removed = new Set(indexes);
  const edits = [...removed]
    .filter((index) => !removed.has(index - 1))
    .flatMap((first) => {
      let count = 1;
      while (removed.has(first + count)) count++;
      return removeValue(file.json, ['documents', first], count);
    });
  return withRenumbering(file, edits);
}
