import { statSync } from 'node:fs';
import path from 'node:path';
import { UsageError } from './exit';

const IGNORED = ['**/node_modules/**'];

/**
 * The files that arguments name, each once and in a fixed order. A folder or a glob gives its files with one of the
 * `endings`, except hidden ones and packages. An argument that gives nothing is an error, never a silent pass.
 */
export async function findFiles(patterns: readonly string[], endings: readonly string[]): Promise<string[]> {
  const files = new Map<string, string>();
  for (const pattern of patterns) {
    for (const file of await expand(pattern, endings)) files.set(path.resolve(file), file);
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
    followSymbolicLinks: false,
  });
  const files = found.filter((file) => endings.some((ending) => file.endsWith(ending))).sort();
  if (files.length === 0) throw new UsageError(`${pattern} holds no ${endings.join(' or ')} file.`);
  return stats ? files.map((file) => path.join(pattern, file)) : files;
}
