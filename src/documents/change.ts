import { inSteps, ownEdits, setTopLevel, type EditStep } from '../chat/edit';
import { isOwn } from '../chat/joined';
import type { ChatFile } from '../chat/read';
import { hasOwnMessages, variantFile, variantsOf } from '../chat/variants';
import { parseOrigin } from '../citations/origin';
import { withRenumbering } from '../citations/renumber';
import { citationsOf } from '../citations/resolve';
import { addToGroup } from '../common/groups';
import { canonicalText } from '../json/compare';
import { insertItems, removeValue, setValue, type TextEdit } from '../json/edit';
import { valueAt } from '../json/path';
import { asObject, asString, toJson, type Json } from '../json/value';
import type { FileDocument } from './read';

/** The edits, and what they do, in numbers of documents. */
export interface Addition {
  edits: readonly TextEdit[];
  added: number;
  /** The chat had their text already. */
  present: number;
  /** Of a file's earlier version. */
  removed: number;
  /** Of an earlier version too, but an answer cites them, or the user has given them keys of their own. */
  kept: number;
}

/** Adds those that the chat does not have yet, and takes nothing out. */
export function addExcerpts(file: ChatFile, documents: FileDocument[]): Addition {
  const known = new Set(file.chat.documents.map(({ value }) => canonicalText(value)));
  const fresh = documents.filter((one) => !known.has(canonicalText(toJson(one))));
  const edits =
    fresh.length > 0
      ? withList(file, [(now) => withRenumbering(now, insertItems(now.json, ['documents'], fresh))])
      : [];
  return { edits, added: fresh.length, present: documents.length - fresh.length, removed: 0, kept: 0 };
}

/** Adds all the chunks of some files, in place of those of their earlier versions. */
export function addFiles(file: ChatFile, chunks: FileDocument[]): Addition {
  const { insertions, moves, outdated } = compareVersions(file, withoutShared(file, chunks));
  const cited = outdated.length > 0 ? citedDocuments(file) : new Set();
  const removed = outdated.filter((index) => !cited.has(index) && isAsAdded(file, index));
  const write: EditStep = (now) =>
    withRenumbering(now, [
      ...moves.flatMap(({ index, origin }) => setValue(now.json, ['documents', index, 'origin'], origin)),
      ...[...insertions].flatMap(([index, run]) => insertItems(now.json, ['documents'], run, index)),
    ]);
  const indexAfterWriting = (index: number): number =>
    [...insertions].reduce((sum, [at, run]) => (at <= index ? sum + run.length : sum), index);
  const steps: EditStep[] = insertions.size + moves.length > 0 ? [write] : [];
  if (removed.length > 0) steps.push((now) => removeDocuments(now, removed.map(indexAfterWriting)));
  const added = [...insertions.values()].flat().length;
  const kept = outdated.length - removed.length;
  return { edits: withList(file, steps), added, present: chunks.length - added, removed: removed.length, kept };
}

interface Difference {
  /** New chunks, by the index of the document that they go before. */
  insertions: Map<number, FileDocument[]>;
  /** Documents whose text is now on other lines of its file. */
  moves: { index: number; origin: string }[];
  /** Documents whose text is no longer a chunk of its file. */
  outdated: number[];
}

/** Less those that the chat has from another file. Their origins start from that file's folder, so only the words count. */
function withoutShared(file: ChatFile, chunks: FileDocument[]): FileDocument[] {
  const wordsOf = (value: Json): string => canonicalText(['title', 'text'].map((key) => valueAt(value, [key]) ?? null));
  const shared = new Set(file.chat.documents.flatMap(({ path, value }) => (isOwn(file, path) ? [] : wordsOf(value))));
  return shared.size === 0 ? chunks : chunks.filter((chunk) => !shared.has(wordsOf(toJson(chunk))));
}

function compareVersions(chatFile: ChatFile, chunks: FileDocument[]): Difference {
  const { documents } = chatFile.chat;
  const fileOf = (origin: string | undefined): string | undefined => parseOrigin(origin)?.file.replace(/^\.\//, '');
  const keyOf = ({ title, text, origin }: Partial<FileDocument>): string =>
    JSON.stringify([fileOf(origin), title, text]);
  const written = documents.map(({ value }) => {
    const [title, text, origin] = ['title', 'text', 'origin'].map((key) => asString(valueAt(value, [key])));
    return { title, text, origin };
  });
  const unmatched = new Map<string, number[]>();
  // Where each file's next new chunk goes: at first before its old ones, then after the last that has stayed.
  const nextPlace = new Map<string | undefined, number>();
  const files = new Set(chunks.map(({ origin }) => fileOf(origin)));
  written.forEach((old, index) => {
    const file = fileOf(old.origin);
    if (!old.origin || !files.has(file) || !isOwn(chatFile, ['documents', index])) return;
    addToGroup(unmatched, keyOf(old), index);
    if (!nextPlace.has(file)) nextPlace.set(file, index);
  });

  const insertions = new Map<number, FileDocument[]>();
  const moves: Difference['moves'] = [];
  for (const chunk of chunks) {
    const file = fileOf(chunk.origin);
    const index = unmatched.get(keyOf(chunk))?.shift();
    if (index === undefined) {
      addToGroup(insertions, nextPlace.get(file) ?? documents.length, chunk);
      continue;
    }
    if (written[index]!.origin !== chunk.origin) moves.push({ index, origin: chunk.origin });
    nextPlace.set(file, index + 1);
  }
  return { insertions, moves, outdated: [...unmatched.values()].flat().sort((a, b) => a - b) };
}

/** The indexes of the documents that an answer cites, in the chat or in one of its variants. */
function citedDocuments(file: ChatFile): Set<number> {
  const variants = variantsOf(file.chat).filter(hasOwnMessages);
  const chats = [file.chat, ...variants.map((variant) => variantFile(file, variant).chat)];
  const targets = chats.flatMap((chat) => citationsOf(chat).flatMap((citation) => citation.targets));
  return new Set(targets.flatMap(({ source }) => (source?.group === 0 && !source.call ? source.item : [])));
}

function isAsAdded({ chat }: ChatFile, index: number): boolean {
  const keys = asObject(valueAt(chat.root, ['documents', index]))?.keys() ?? [];
  return [...keys].every((key) => ['title', 'text', 'origin'].includes(key));
}

/** New documents go into a list of the chat's own. A bare list of messages, or a chat that extends another, may have none yet. */
function withList(file: ChatFile, steps: EditStep[]): readonly TextEdit[] {
  if (steps.length === 0) return [];
  if (file.chat.messagesPath.length === 0 || !isOwn(file, ['documents']))
    return inSteps(file, [(now) => setTopLevel(now, ['documents'], []), ...steps]);
  return steps.length === 1 ? ownEdits(file, steps[0]!(file)) : inSteps(file, steps);
}

/** Documents that are written in another file stay. */
export function removeDocuments(file: ChatFile, indexes: readonly number[]): TextEdit[] {
  const removed = new Set(indexes.filter((index) => isOwn(file, ['documents', index])));
  const edits = [...removed]
    .filter((index) => !removed.has(index - 1))
    .flatMap((first) => {
      let count = 1;
      while (removed.has(first + count)) count++;
      return removeValue(file.json, ['documents', first], count);
    });
  return ownEdits(file, withRenumbering(file, edits));
}
