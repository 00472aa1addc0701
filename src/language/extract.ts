import path from 'node:path';
import { inSteps, type EditStep } from '../chat/edit';
import { rawMessages, type ChatFile } from '../chat/read';
import { FILE_KEY, isReference, sharedPathsIn, slotsIn, type Slot } from '../chat/references';
import { ok, problem, type Result } from '../common/result';
import { applyEdits, removeValue, setValue, type TextEdit } from '../json/edit';
import { keyRangeOf, nodeAt, pathAt, rangeOf } from '../json/locate';
import { startsWith, valueAt, type Path } from '../json/path';
import { printSpaced } from '../json/print';
import { asString, isObject, type Json } from '../json/value';
import { namedPathsIn } from '../load/rebase';

// "Extract to a Shared File". The chat means the same afterwards, so its recordings stay valid.

/** Something at the cursor that can move into a file of its own. `setup` is all that precedes the conversation. */
export interface Extractable {
  kind: Slot | 'setup';
  path: Path;
  /** A name to suggest for the file. */
  name: string;
}

export interface Extraction {
  /** Of the new file. */
  text: string;
  /** To the chat. */
  edits: TextEdit[];
}

/** These are about the one chat, so a base does not get them. */
const NOT_SETUP = ['$schema', 'messages', 'conversation', 'cases', 'variants', 'expect'];

/** The smallest first. */
export function extractablesAt(file: ChatFile, offset: number): Extractable[] {
  const { json } = file;
  const here = json.problems.length === 0 ? pathAt(json, offset)?.path : undefined;
  if (!here) return [];
  const values = slotsIn(json.value)
    // Anywhere in a message stands for its content.
    .filter(({ path: at }) => startsWith(here, at.at(-1) === 'content' ? at.slice(0, -1) : at))
    .filter(({ slot, value }) => !isReference(value, slot) && fits(slot, value))
    .map(({ slot, path: at, value }) => ({ kind: slot, path: at, name: nameFor(slot, at, value, json.value) }))
    .reverse();
  const hasSetup = isObject(json.value) && (leadingCount(file) > 0 || setupKeys(file).some((key) => key !== 'extends'));
  return hasSetup ? [...values, { kind: 'setup', path: [], name: 'base.chat.json' }] : values;
}

/** `written` is the new file's path, as the chat will name it. */
export function extract(file: ChatFile, { kind, path: at }: Extractable, written: string): Result<Extraction> {
  if (written.includes('#') || written === '' || written.endsWith('/')) {
    return problem('name', 'Give the path of a file, without a "#".');
  }
  const value = valueAt(file.json.value, at)!;
  const isJson = /\.json$/i.test(written);
  if (!isJson && !isPlainText(value))
    return problem('name', 'The name must end in .json, since this is no plain text.');
  if (path.posix.dirname(path.posix.normalize(written)) !== '.' && namesFiles(file, kind, at)) {
    return problem('name', "This names other files by relative paths, so keep it in the chat's own folder.");
  }
  if (kind === 'setup') return ok(extractSetup(file, written));
  const edits = [{ ...rangeOf(file.json, at), text: printSpaced(new Map([[FILE_KEY, written]])) }];
  return ok({ text: isJson ? textOfValue(file, at) : (value as string), edits });
}

function fits(slot: Slot, value: Json): boolean {
  if (slot === 'tools') return Array.isArray(value) && value.length > 0;
  if (slot === 'tool') return isObject(value);
  // A list in a file would come back as several documents.
  return typeof value === 'string' || (slot === 'content' ? Array.isArray(value) : isObject(value));
}

/** A text file is read without its byte-order mark and with plain line ends, so a text with either needs JSON. */
function isPlainText(value: Json): boolean {
  return typeof value === 'string' && value.isWellFormed() && !/^\uFEFF|\r/.test(value);
}

function nameFor(slot: Slot, at: Path, value: Json, root: Json | undefined): string {
  const stems = {
    content: at.at(-1) === 'content' ? valueAt(root, [...at.slice(0, -1), 'role']) : at.at(-1),
    document: valueAt(value, ['id']) ?? valueAt(value, ['title']),
    tool: valueAt(value, ['function', 'name']) ?? valueAt(value, ['name']),
    tools: 'tools',
  };
  const stem =
    asString(stems[slot])
      ?.replace(/[^\p{L}\p{N}_-]+/gu, '-')
      .slice(0, 40) || slot;
  return `${stem}.${isPlainText(value) ? 'md' : 'json'}`;
}

/** Whether what moves holds a path, which would lead elsewhere from another folder. */
function namesFiles(file: ChatFile, kind: Extractable['kind'], at: Path): boolean {
  const { json, chat } = file;
  const origins = chat.documents.map((document) => [...document.path, 'origin']);
  const named = [
    ...sharedPathsIn(json.value),
    ...namedPathsIn(json.value).map((one) => one.path),
    ...origins.filter((origin) => valueAt(json.value, origin) !== undefined),
  ];
  if (kind !== 'setup') return named.some((one) => startsWith(one, at));
  // A program starts in the folder of the file that names it.
  if (chat.root.has('handlers')) return true;
  const moves = ([key, index]: Path): boolean =>
    key === chat.messagesPath[0] ? Number(index) < leadingCount(file) : !NOT_SETUP.includes(String(key));
  return named.some(moves);
}

/** As it is written, comments included, less the indentation of its place. */
function textOfValue({ json }: ChatFile, at: Path): string {
  const { start, end } = rangeOf(json, at);
  const indent = /^[ \t]*/.exec(json.text.slice(json.text.lastIndexOf('\n', start) + 1, start))![0];
  return json.text.slice(start, end).replaceAll(`\n${indent}`, '\n') + newlineOf(json.text);
}

function newlineOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

function setupKeys({ chat }: ChatFile): string[] {
  return [...chat.root.keys()].filter((key) => !NOT_SETUP.includes(key));
}

/** How many system and developer messages open the chat. */
function leadingCount({ chat }: ChatFile): number {
  const end = chat.messages.findIndex(
    ({ role, index }, i) => index !== i || (role !== 'system' && role !== 'developer'),
  );
  return end < 0 ? chat.messages.length : end;
}

/** Both files are made by cutting from the chat's text, so each keeps its comments and layout. */
function extractSetup(file: ChatFile, written: string): Extraction {
  const { json, chat } = file;
  const [leading, total] = [leadingCount(file), rawMessages(chat).length];
  const without =
    (at: Path, count = 1): EditStep =>
    (now) =>
      count > 0 && nodeAt(now.json, at) ? removeValue(now.json, at, count) : [];
  const forBase = inSteps(file, [
    ...['cases', 'variants', 'expect'].map((key) => without([key])),
    without([...chat.messagesPath, leading], total - leading),
    (now) => (nodeAt(now.json, chat.messagesPath) ? [] : setValue(now.json, chat.messagesPath, [])),
  ]);
  const steps = [
    ...setupKeys(file).map((key) => without([key])),
    without([...chat.messagesPath, 0], leading),
    nameBase(written),
  ];
  return { text: applyEdits(json.text, forBase), edits: inSteps(file, steps) };
}

/** Adds `extends` as the chat's first key. */
export function nameBase(written: string): EditStep {
  return (now) => {
    const [first] = now.chat.root.keys();
    if (first === undefined) return setValue(now.json, ['extends'], written);
    const { start } = keyRangeOf(now.json, [first]);
    const gap = /\r?\n[ \t]*$/.exec(now.json.text.slice(0, start))?.[0] ?? ' ';
    return [{ start, end: start, text: `"extends": ${JSON.stringify(written)},${gap}` }];
  };
}
