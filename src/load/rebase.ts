import path from 'node:path';
import type { SourceFile } from '../chat/loaded';
import { valueAt, type Path } from '../json/path';
import { asArray, asObject, type Json } from '../json/value';
import { profileNamed } from '../profiles/profiles';
import { isBuiltInName } from '../prompt/built-in/names';
import { membersOf, objectAt, tracedAt, withReplacements, type Replacement, type Traced } from './traced';

/** A chat's string that is a path, perhaps with a `#name` after it. */
export interface NamedPath {
  path: Path;
  kind: 'table' | 'search' | 'function' | 'folder' | 'model';
}

/** The paths that a chat's handlers, templates, tokenizers and checks name, in its variants and cases too. */
export function namedPathsIn(root: Json | undefined): NamedPath[] {
  const found: NamedPath[] = [];
  const add = (kind: NamedPath['kind'], at: Path, isPath: (text: string) => boolean = Boolean): void => {
    const value = valueAt(root, at);
    if (typeof value === 'string' && isPath(value)) found.push({ kind, path: at });
  };
  for (const at of ownersIn(root)) {
    for (const key of ['template', 'tokenizer']) add('model', [...at, key], isModelPath);
    for (const target of [at, [...at, 'judge']]) {
      const endpoint = valueAt(root, [...target, 'endpoint']) ?? valueAt(root, ['endpoint']);
      // At any other endpoint, a model's name may end in .gguf and still be no path.
      if (typeof endpoint === 'string' && profileNamed(endpoint)?.runsIn === 'child-process')
        add('model', [...target, 'model'], isModelPath);
    }
    const checks = [...at, 'expect', 'function'];
    for (const check of [checks, ...pathsOfItems(root, checks)]) add('function', check);
    for (const handler of handlersAt(root, at)) {
      for (const kind of ['table', 'search', 'function'] as const) add(kind, [...handler, kind]);
      add('folder', [...handler, 'cwd']);
      add('folder', [...handler, 'mcp', 'cwd']);
    }
  }
  return found;
}

/**
 * Rewrites the paths that a chat inherits so that they start from its own folder. `folderOf` gives the way from there
 * to another file's folder, which is "." if it is the same.
 */
export function rebasePaths(root: Traced, folderOf: (file: SourceFile) => string): Traced {
  const moved = namedPathsIn(root.value).flatMap(({ path: at }): Replacement[] => {
    const named = tracedAt(root, at)!;
    const [folder, written] = [folderOf(named.file), named.value as string];
    if (folder === '.' || path.isAbsolute(written)) return [];
    const value = path.posix.join(folder, written);
    return [{ path: at, values: [{ ...named, value: asModelPath(value) }] }];
  });
  return withWorkingFolders(withReplacements(root, moved), folderOf);
}

/** A program starts in the folder of the file that names it. Its arguments may be paths, and we cannot tell which. */
function withWorkingFolders(root: Traced, folderOf: (file: SourceFile) => string): Traced {
  const changed = programsIn(root.value).flatMap((at): Replacement[] => {
    const program = tracedAt(root, at)!;
    const kind = (tracedAt(program, ['command']) ?? tracedAt(program, ['function']))!;
    const folder = folderOf(program.file);
    if (tracedAt(program, ['cwd']) || folder === '.') return [];
    const cwd: Traced = { file: kind.file, path: kind.path, value: folder };
    return [{ path: at, values: [objectAt(program, [...membersOf(program), ['cwd', cwd]])] }];
  });
  return withReplacements(root, changed);
}

/** The handlers, and the MCP servers, that start a program, and so may have a `cwd`. */
export function programsIn(root: Json | undefined): Path[] {
  return ownersIn(root)
    .flatMap((at) => handlersAt(root, at))
    .flatMap((handler) => [handler, [...handler, 'mcp']])
    .filter((at) => ['command', 'function'].some((key) => asObject(valueAt(root, at))?.has(key)));
}

/** The path in `tools.py#lookup`, or in `tokenizer_config.json#tool_use`. */
export function withoutName(written: string): string {
  return written.replace(/#[^#/]*$/, '');
}

/** A file may be named as a built-in template is. */
export function asModelPath(file: string): string {
  return isModelPath(file) ? file : `./${file}`;
}

/** The top level, and each variant, case and turn. */
export function ownersIn(root: Json | undefined): Path[] {
  const cases = pathsOfItems(root, ['cases']);
  const turns = cases.flatMap((at) => pathsOfItems(root, [...at, 'turns']));
  return [[], ...pathsOfItems(root, ['variants']), ...cases, ...turns];
}

export function pathsOfItems(root: Json | undefined, list: Path): Path[] {
  return asArray(valueAt(root, list))?.map((_, i) => [...list, i]) ?? [];
}

function handlersAt(root: Json | undefined, owner: Path): Path[] {
  const at = [...owner, 'handlers'];
  return [...(asObject(valueAt(root, at))?.keys() ?? [])].map((key) => [...at, key]);
}

function isModelPath(text: string): boolean {
  return text !== '' && text !== 'server' && !text.startsWith('hf:') && !isBuiltInName(text.split('#')[0]!);
}
