import { statSync } from 'node:fs';
import { readTextFile, whyUnreadable } from '../../files/text-file';
import { loadProblem, type LoadProblem } from './types';

/** Ends the reading of a model, from however deep. `catchingProblems` turns it back into a value. */
export class Unloadable extends Error {
  constructor(
    message: string,
    readonly kind: LoadProblem['kind'] = 'invalid',
  ) {
    super(message);
  }
}

export async function catchingProblems<T>(load: () => Promise<T>): Promise<T | LoadProblem> {
  try {
    return await load();
  } catch (error) {
    if (!(error instanceof Unloadable)) throw error;
    return loadProblem(error.message, error.kind);
  }
}

/** Reads a file again only when it has changed, and keeps the `limit` most recently used. */
export function cachedByFile<T>(read: (file: string) => Promise<T>, limit = 32): (file: string) => Promise<T> {
  const cache = new Map<string, { stamp: string; value: Promise<T> }>();
  return async (file) => {
    try {
      const stats = statSync(file);
      // A pipe or a device could be read for ever.
      if (!stats.isFile()) throw new Error('it is not a file');
      const stamp = `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size}`;
      const entry = cache.get(file)?.stamp === stamp ? cache.get(file)! : { stamp, value: read(file) };
      cache.delete(file);
      cache.set(file, entry);
      if (cache.size > limit) cache.delete(cache.keys().next().value!);
      return await entry.value;
    } catch (error) {
      throw error instanceof Unloadable ? error : new Unloadable(`Cannot read ${file}: ${whyUnreadable(error)}.`);
    }
  };
}

/** Weights named by mistake must not be read into memory. */
export const MAX_MEGABYTES = 100;

export async function readText(file: string): Promise<string> {
  if (statSync(file).size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
  // Editors hide a byte-order mark, so it would be an unseen character in every prompt.
  return (await readTextFile(file)).replace(/^\uFEFF/, '');
}

export type Settings = Record<string, unknown>;

/** A model's own JSON holds no user's number, and `JSON.parse` is ten times as fast on a large vocabulary. */
export function parseSettings(text: string, file: string): Settings {
  try {
    return settingsOf(JSON.parse(text));
  } catch (error) {
    throw new Unloadable(`${file} is not valid JSON: ${(error as Error).message}.`);
  }
}

export function settingsOf(value: unknown): Settings {
  return typeof value === 'object' && value !== null ? (value as Settings) : {};
}
