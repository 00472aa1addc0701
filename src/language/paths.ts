import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import type { LoadedChat } from '../chat/loaded';
import { FILE_KEY, sharedPathsIn, splitPointer } from '../chat/references';
import type { Position } from '../common/lines';
import { rangeOf } from '../json/locate';
import { parseDocument, parseValue, type Range } from '../json/parse';
import { fromPointer, toPointer, valueAt } from '../json/path';
import { asArray, asObject, asString } from '../json/value';
import { namedPathsIn, withoutName } from '../load/rebase';
import { resolveNamedPath } from '../trust/paths';
import type { Completion } from './completion';
import { cursorAt } from './cursor';
import type { FileAccess } from './open-chats';
import { spanIn } from './spans';

// The paths that a chat's own text names: where they lead, and how they may go on.

/** The range is that of the path, without its quotes. */
export interface Link extends Range {
  file: string;
  /** Where the part after `#` starts, for a `$file` that names one. */
  at?: Position;
}

const MAX_LINKS = 500;
const MAX_ENTRIES = 1000;
const PATH_VALUE =
  /^\/extends$|\/\$file$|\/handlers\/[^/]+\/(?:table|search|function|cwd)$|\/expect\/function(?:\/\d+)?$/;

export async function linksIn({ own: { json }, sources }: LoadedChat, access: FileAccess): Promise<Link[]> {
  const named = [...sharedPathsIn(json.value), ...namedPathsIn(json.value).map((one) => one.path)];
  const links = named.slice(0, MAX_LINKS).map(async (at): Promise<Link[]> => {
    const written = valueAt(json.value, at) as string;
    // After the `#` of any other path comes the name of a function or a template.
    const { file: name, pointer } =
      at.at(-1) === FILE_KEY ? splitPointer(written) : { file: withoutName(written), pointer: '' };
    const file = await allowedPath(name, access);
    if (!file || !(await stat(file).catch(() => undefined))?.isFile()) return [];
    const source = pointer ? sources.find((one) => one.path === file) : undefined;
    const part = source && spanIn(source, rangeOf(source.json, fromPointer(pointer)));
    const { start, end } = rangeOf(json, at);
    return [{ start: start + 1, end: end - 1, file, at: part?.elsewhere.from }];
  });
  return (await Promise.all(links)).flat();
}

/** The next step of the path that is being typed: a folder's entries or, after `#`, the keys of a JSON file. */
export async function pathCompletionsAt(
  { own: { json } }: LoadedChat,
  offset: number,
  access: FileAccess,
): Promise<Completion[]> {
  const cursor = cursorAt(json.text, offset);
  const pointer = toPointer(cursor.path);
  const token = json.text.slice(cursor.range.start, cursor.range.end);
  const before = json.text.slice(cursor.range.start, offset);
  const typed = before.startsWith('"') ? asString(parseValue(`${before}"`)) : undefined;
  if (cursor.isKey || typed === undefined || !PATH_VALUE.test(pointer)) return [];
  // The step under the cursor is replaced whole, and the steps after it stay.
  const start = cursor.range.start + Math.max(1, before.lastIndexOf('/') + 1);
  const end = offset + /^[^/#"]*/.exec(token.slice(before.length))![0].length;
  const done = typed.slice(0, typed.lastIndexOf('/') + 1);
  const completion = (label: string, entry?: Completion['entry']): Completion => {
    const text = JSON.stringify(label).slice(1, -1) + (entry === 'folder' && json.text[end] !== '/' ? '/' : '');
    return { start, end, label, text, entry, isKey: false };
  };
  if (done.includes('#/')) return (await partsOf(done.slice(0, -1), access)).map((key) => completion(key));
  const folder = await allowedPath(done || '.', access);
  const entries = folder ? await readdir(folder, { withFileTypes: true }).catch(() => []) : [];
  const isOffered = (name: string): boolean => pointer !== '/extends' || name.endsWith('.json');
  return entries
    .filter((entry) => !entry.name.startsWith('.') && (entry.isDirectory() || isOffered(entry.name)))
    .slice(0, MAX_ENTRIES)
    .map((entry) => completion(entry.name, entry.isDirectory() ? 'folder' : 'file'));
}

/** The steps that a pointer into a JSON file can take next. */
async function partsOf(written: string, access: FileAccess): Promise<string[]> {
  const { file: name, pointer } = splitPointer(written);
  const file = path.extname(name).toLowerCase() === '.json' && (await allowedPath(name, access));
  const text = file ? await access.read(file).catch(() => '') : '';
  const value = valueAt(parseDocument(text).value, fromPointer(pointer));
  const steps = [...(asObject(value)?.keys() ?? asArray(value)?.keys() ?? [])];
  return steps.slice(0, MAX_ENTRIES).map((step) => toPointer([step]).slice(1));
}

/** The absolute path, unless looking there needs an approval that the user has not given. */
async function allowedPath(written: string, { scope, approve }: FileAccess): Promise<string | undefined> {
  const { path: file, permission } = resolveNamedPath(written, scope);
  return !permission || (await approve(permission)) ? file : undefined;
}
