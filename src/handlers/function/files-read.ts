import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

type Reader = (file: unknown, ...rest: unknown[]) => unknown;

/**
 * Gives the result of `work`, and the user's own files that it read, such as a table or a `.env`. Node has no hook for
 * this, so its reading functions are wrapped. They stay wrapped, since the user's code keeps references to them.
 */
export async function filesReadDuring<Value>(work: () => Promise<Value>): Promise<[Value, string[]]> {
  const files = new Set<string>();
  let isWatching = true;
  const watch = (owner: object, name: string): void => {
    const readers = owner as Record<string, Reader>;
    const read = readers[name]!;
    readers[name] = (file, ...rest) => {
      if (isWatching && typeof file === 'string') files.add(path.resolve(file));
      else if (isWatching && file instanceof URL && file.protocol === 'file:') files.add(fileURLToPath(file));
      return read(file, ...rest);
    };
  };
  for (const name of ['readFileSync', 'readFile', 'createReadStream']) watch(fs, name);
  watch(fs.promises, 'readFile');
  syncBuiltinESMExports();
  const value = await work();
  isWatching = false;
  return [value, [...files].filter((file) => !file.includes('node_modules'))];
}
