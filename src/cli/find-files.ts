import { statSync } from 'node:fs';
import path from 'node:path';
import { whyUnreadable } from '../files/text-file';
import { UsageError } from './exit';

const IGNORED = ['**/node_modules/**'];

/**
 * The files that arguments name, each once and in a fixed order. A folder or a glob gives its files with one of the
 * `endings`, except hidden ones and packages. An argument that gives nothing is an error, never a silent pass.
 */
export async function findFiles(patterns: readonly string[], endings: readonly string[]): Promise<string[]> {
  const files = new Map<string, string>();
  for (const pattern of patterns) {
    const found = await expand(pattern, endings).catch((error: NodeJS.ErrnoException) => {
      throw error.code ? new UsageError(`Cannot read ${error.path ?? pattern}: ${whyUnreadable(error)}.`) : error;
    });
    for (const file of found) files.set(path.resolve(file), file);
  }
  return [...files.values()];
}

async function expand(pattern: string, endings: readonly string[]): Promise<string[]> {
  const stats = statSync(pattern, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [pattern];
  const { globby, isDynamicPattern } = await import('globby');
  const glob = pattern.replaceAll(path.sep, '/');
  if (!stats && !isDynamicPattern(glob)) throw new UsageError(`Cannot read ${pattern}: there is no such file.`);
  const found = await globby(stats ? endings.map((ending) => `**/*${ending}`) : glob, {
    cwd: stats ? pattern : '.',
    ignore: IGNORED,
    // A link to a folder may lead in a circle. A link to a file counts, and `onlyFiles` would pass over it.
    followSymbolicLinks: false,
    onlyFiles: false,
    markDirectories: true,
  });
  const files = found.filter((file) => endings.some((ending) => file.endsWith(ending))).sort();
  if (files.length === 0) throw new UsageError(`${pattern} holds no ${endings.join(' or ')} file.`);
  return stats ? files.map((file) => path.join(pattern, file)) : files;
}
