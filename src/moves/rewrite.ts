// The edits that keep the paths of one file right when it, or something that it names, moves.
import { readChatFile, type ChatFile } from '../chat/read';
import { FILE_KEY, isReference, sharedPathsIn, splitPointer, type Slot } from '../chat/references';
import type { TextEdit } from '../json/edit';
import { rangeOf } from '../json/locate';
import type { JsonDocument } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { asModelPath, namedPathsIn, pathsOfItems, withoutName, type NamedPath } from '../load/rebase';
import { resolveNamedPath } from '../trust/paths';
import type { Approve } from '../trust/types';
import { documentAt, moveOrigins, rehashCitations, sourcesIn, type PlacedSource, type Rehashing } from './origins';
import { movePrograms } from './programs';
import { Relocation, type Places } from './relocation';

export interface Rewriting {
  edits: TextEdit[];
  /** The paths that stay as written, because the new ones would be read without the approval that these still need. */
  withheld: string[];
}

/** The citations of a chat are edited last, since they may be of the documents of other files. */
export type PathEdits = Rewriting & { rehashing: Rehashing };

interface WrittenPath {
  path: Path;
  kind: NamedPath['kind'] | 'shared';
}

/** For a chat that moves alone, or is copied. `mayRead` says whether the user has allowed a guarded path. */
export async function rewriteChat(text: string, places: Places, mayRead: Approve): Promise<Rewriting> {
  const [file, relocation] = [readChatFile(text), new Relocation(places)];
  const { edits, withheld, rehashing } = await rewritePathsOfChat(file, relocation, mayRead);
  return { edits: [...edits, ...rehashCitations(file, rehashing, relocation)], withheld };
}

export async function rewritePathsOfChat(file: ChatFile, relocation: Relocation, mayRead: Approve): Promise<PathEdits> {
  const { json } = file;
  const named = namedPathsIn(json.value).filter(({ kind }) => kind !== 'folder');
  const shared = sharedPathsIn(json.value).map((path) => ({ path, kind: 'shared' as const }));
  const rewritten = await rewritePaths(json, [...shared, ...named], sourcesIn(file), relocation, mayRead);
  return { ...rewritten, edits: [...rewritten.edits, ...movePrograms(json, relocation)] };
}

/** A part of a JSON file that a `$file` brings into a chat. */
export interface SharedPart {
  slot: Slot;
  path: Path;
}

/** Documents have origins, and any other part may name a further file. */
export function rewritePathsOfParts(
  json: JsonDocument,
  parts: SharedPart[],
  relocation: Relocation,
  mayRead: Approve,
): Promise<PathEdits> {
  const documents = parts
    .filter(({ slot }) => slot === 'document')
    .flatMap(({ path }) => (Array.isArray(valueAt(json.value, path)) ? pathsOfItems(json.value, path) : [path]));
  const references = parts.flatMap((part) => referencesInPart(json, part));
  return rewritePaths(
    json,
    references.map(({ path }) => ({ path: [...path, FILE_KEY], kind: 'shared' })),
    documents.map((at) => documentAt(json.value, at)),
    relocation,
    mayRead,
  );
}

export function referencesInPart({ value }: JsonDocument, part: SharedPart): SharedPart[] {
  if (part.slot === 'document') return [];
  const tools = part.slot === 'content' ? [] : pathsOfItems(value, part.path);
  return [part, ...tools.map((path) => ({ slot: 'tool' as const, path }))].filter(
    ({ slot, path }) =>
      isReference(valueAt(value, path), slot) && typeof valueAt(value, [...path, FILE_KEY]) === 'string',
  );
}

async function rewritePaths(
  json: JsonDocument,
  paths: WrittenPath[],
  sources: PlacedSource[],
  relocation: Relocation,
  mayRead: Approve,
): Promise<PathEdits> {
  const { strings, rehashing } = moveOrigins(json, sources, relocation);
  const withheld = new Set<string>();
  for (const one of paths) {
    const written = valueAt(json.value, one.path) as string;
    const file = fileIn(written, one);
    const moved = relocation.rewrite(file);
    if (moved === file) continue;
    // A function needs approval wherever it is, and a new path makes that approval lapse.
    if (one.kind !== 'function' && (await skipsApproval(file, moved, relocation, mayRead))) withheld.add(file);
    else strings.push([one.path, (one.kind === 'model' ? asModelPath(moved) : moved) + written.slice(file.length)]);
  }
  const edits = strings.map(([at, value]) => ({ ...rangeOf(json, at), text: JSON.stringify(value) }));
  // Two chats may bring in the same part of a file.
  const distinct = new Map(edits.map((edit) => [edit.start, edit]));
  return { edits: [...distinct.values()], withheld: [...withheld], rehashing };
}

function fileIn(written: string, { path, kind }: WrittenPath): string {
  if (path.at(-1) === FILE_KEY) return splitPointer(written).file;
  return kind === 'function' || kind === 'model' ? withoutName(written) : written;
}

/** A stranger's chat may name `.env`. Renaming that file to `env.txt` must not hand it to the chat. */
async function skipsApproval(
  written: string,
  moved: string,
  { before, after }: Relocation,
  mayRead: Approve,
): Promise<boolean> {
  const { permission } = resolveNamedPath(written, before);
  return permission !== undefined && !resolveNamedPath(moved, after).permission && !(await mayRead(permission));
}
