import type { Json, JsonObject } from '../json/value';
import type { Notes } from './types';

export function quoted(words: Iterable<string>): string {
  return Array.from(words, (word) => JSON.stringify(word)).join(', ');
}

/** Names the keys that say something and are not among those that were read. */
export function noteOtherKeys(object: JsonObject, read: readonly string[], owner: string, notes: Notes): void {
  for (const [key, value] of object) {
    if (!read.includes(key) && !isBlank(value)) notes.add(`${owner} ${quoted([key])} was left out.`);
  }
}

export function isBlank(value: Json | undefined): boolean {
  return value === undefined || value === null || value === '' || (Array.isArray(value) && value.length === 0);
}
