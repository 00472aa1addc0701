// A source's `origin` is a path, and is also part of the hash by which an answer knows that its source is unchanged.
import path from 'node:path';
import type { ChatFile } from '../chat/read';
import { parseOrigin } from '../citations/origin';
import { citationsOf, pinKey } from '../citations/resolve';
import { hashOfSource, sourceGroups } from '../citations/sources';
import { setValue, type TextEdit } from '../json/edit';
import { parseValue, type JsonDocument } from '../json/parse';
import { toPointer, valueAt, withValueAt, type Path } from '../json/path';
import { asObject, asString, type Json } from '../json/value';
import { ownersIn, pathsOfItems } from '../load/rebase';
import type { Relocation } from './relocation';

/** A source, and the way to it. The way may lead into a string that holds JSON, as a tool's result often is. */
export interface PlacedSource {
  path: Path;
  value: Json;
}

/** From the hash of each source that gets another origin, to its new hash. */
export type Rehashing = Map<string, string>;

/** The documents of a chat, its variants and its cases, and the results of its calls. */
export function sourcesIn({ json, chat }: ChatFile): PlacedSource[] {
  const documents = ownersIn(json.value).flatMap((owner) => pathsOfItems(json.value, [...owner, 'documents']));
  const results = sourceGroups(chat).flatMap((group) => group.filter(({ call }) => call));
  return [
    ...documents.map((at) => documentAt(json.value, at)),
    ...results.map(({ path: at, inner, value }) => ({ path: [...at, ...inner], value })),
  ];
}

export function documentAt(root: Json | undefined, at: Path): PlacedSource {
  const isWrapped = valueAt(root, [...at, 'origin']) === undefined && valueAt(root, [...at, 'data']) !== undefined;
  const inside = isWrapped ? [...at, 'data'] : at;
  return { path: inside, value: valueAt(root, inside) ?? null };
}

const ORIGIN_MEMBER = /("origin"\s*:\s*)("(?:[^"\\]|\\.)*")/g;

/** Gives the new value of each string that is an origin or holds some. */
export function moveOrigins(
  json: JsonDocument,
  sources: PlacedSource[],
  relocation: Relocation,
): { strings: [Path, string][]; rehashing: Rehashing } {
  const strings = new Map<string, [Path, string]>();
  const rehashing: Rehashing = new Map();
  for (const source of sources) {
    const written = asString(valueAt(source.value, ['origin'])) ?? '';
    const moved = movedOrigin(written, relocation);
    if (moved === written) continue;
    const at = [...source.path, 'origin'];
    const holder = at.slice(0, at.findIndex((_, i) => typeof valueAt(json.value, at.slice(0, i + 1)) === 'string') + 1);
    const text = asString(valueAt(json.value, holder)) ?? '';
    if (holder.length === at.length) {
      strings.set(toPointer(at), [at, moved]);
    } else if (!strings.has(toPointer(holder))) {
      const changed = text.replace(
        ORIGIN_MEMBER,
        (_, key: string, literal: string) => key + movedLiteral(literal, relocation),
      );
      if (changed === text) continue;
      strings.set(toPointer(holder), [holder, changed]);
    }
    rehashing.set(hashOfSource(source), hashOfSource({ value: withValueAt(source.value, ['origin'], moved) }));
  }
  return { strings: [...strings.values()], rehashing };
}

function movedOrigin(written: string, relocation: Relocation): string {
  const file = parseOrigin(written)?.file;
  return file === undefined ? written : relocation.rewrite(file) + written.slice(file.length);
}

function movedLiteral(literal: string, relocation: Relocation): string {
  const written = asString(parseValue(literal)) ?? '';
  const moved = movedOrigin(written, relocation);
  return moved === written ? literal : JSON.stringify(moved);
}

/** Keeps the chat's citations on the sources whose origins change. */
export function rehashCitations({ json, chat }: ChatFile, rehashing: Rehashing, relocation: Relocation): TextEdit[] {
  if (rehashing.size === 0) return [];
  return chat.messages.flatMap((message) => {
    const saved = asObject(message.meta?.get('cited')) ?? new Map<string, Json>();
    const cited = new Map([...saved].map(([key, hash]) => [key, rehashing.get(hash as string) ?? hash]));
    // A mark such as [guide.md] names its source by a file name, which may be about to change.
    for (const { mark, targets } of citationsOf(chat, [message])) {
      mark?.labels.forEach((label, i) => {
        const { source } = targets[i]!;
        const file = source && parseOrigin(asString(valueAt(source.value, ['origin'])))?.file;
        const isNamed = (one: string): boolean => path.basename(one).toLowerCase() === label.toLowerCase();
        if (file && isNamed(file) && !isNamed(relocation.rewrite(file)))
          cited.set(pinKey(label), rehashing.get(hashOfSource(source)) ?? hashOfSource(source));
      });
    }
    const isSame = [...cited].every(([key, hash]) => saved.get(key) === hash);
    return isSame ? [] : setValue(json, [...message.path, 'meta', 'cited'], cited);
  });
}
