import path from 'node:path';
import type { LoadedChat } from '../chat/loaded';
import { parseOrigin } from '../citations/origin';
import { hashOfSource } from '../citations/sources';
import { valueAt, withValueAt } from '../json/path';
import { asObject, asString, type Json } from '../json/value';
import { pathFrom, resolvePath } from '../trust/paths';

/**
 * The resolved chat's value, with the origins of documents from other files starting from the chat's own folder. An origin
 * is part of its document's hash, so the hashes that answers keep change with it.
 */
export function withOriginsRebased(loaded: LoadedChat): Json {
  const folder = resolvePath('..', loaded.path);
  let root: Json = loaded.chat.root;
  const hashes = new Map<Json, string>();
  for (const document of loaded.chat.documents) {
    const isWrapped = valueAt(root, document.path) !== document.value;
    const at = [...document.path, ...(isWrapped ? ['data'] : []), 'origin'];
    const written = asString(valueAt(root, at));
    const origin = parseOrigin(written);
    const { file } = loaded.placeOf(at);
    if (!origin || file === loaded.sources[0] || path.isAbsolute(origin.file)) continue;
    const moved = pathFrom(folder, path.resolve(path.dirname(file.path), origin.file));
    root = withValueAt(root, at, moved + written!.slice(origin.file.length));
    hashes.set(hashOfSource(document), hashOfSource({ value: valueAt(root, at.slice(0, -1))! }));
  }
  for (const message of loaded.chat.messages) {
    const at = [...message.path, 'meta', 'cited'];
    for (const [key, hash] of asObject(valueAt(root, at)) ?? [])
      if (hashes.has(hash)) root = withValueAt(root, [...at, key], hashes.get(hash)!);
  }
  return root;
}
