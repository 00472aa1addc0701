import { readFileSync } from 'node:fs';
import path from 'node:path';
import { positionOf } from '../../src/chat/loaded';
import { fromPointer, toPointer } from '../../src/json/path';
import { toPlain } from '../../src/json/value';
import { ChatLoader } from '../../src/load/loader';
import { folderWith } from '../support/cli';

export const user = (content) => ({ role: 'user', content });
export const system = (content) => ({ role: 'system', content });
export const file = ($file) => ({ $file });
export const tool = (name, description = 'Does it.') => ({
  type: 'function',
  function: { name, description, parameters: { type: 'object', properties: {} } },
});

/** Loads the first of the files, which are written into a fresh workspace. Nothing is approved unless said. */
export async function load(files, { loader = new ChatLoader(), folder = folderWith(files), ...access } = {}) {
  const chat = path.join(folder, Object.keys(files)[0]);
  const scope = { folder: path.dirname(chat), roots: [folder] };
  const loaded = await loader.load(chat, readFileSync(chat, 'utf8'), { scope, approve: async () => false, ...access });
  const name = (absolute) => path.relative(folder, absolute);
  return {
    loaded,
    folder,
    root: toPlain(loaded.chat.root),
    dependencies: loaded.dependencies.map(name),
    problems: loaded.problems.map(({ kind, place }) => `${kind} ${name(place.file.path)}:${positionOf(place).line}`),
    placeOf(pointer) {
      const place = loaded.placeOf(fromPointer(pointer));
      return `${name(place.file.path)}#${toPointer(place.path)}`;
    },
  };
}
