import { asArray, isObject, type Json, type JsonObject } from '../../json/value';
import { quoted } from '../notes';
import type { Notes } from '../types';

/** Every key and role of every API is in ASCII. */
export function isForeignWord(word: string): boolean {
  return /[^ -~]/.test(word);
}

export function isTranslated(object: JsonObject): boolean {
  for (const key of object.keys()) if (isForeignWord(key)) return true;
  return false;
}

export function noteTranslatedKeys(root: JsonObject, notes: Notes): void {
  const keys = new Set<string>();
  const collect = (value: Json, goesDeep: boolean): void => {
    if (!isObject(value)) return;
    for (const [key, member] of value) {
      if (!isForeignWord(key)) {
        if (key === 'function' || key === 'parameters') collect(member, goesDeep);
        continue;
      }
      keys.add(key);
      if (goesDeep) collect(member, true);
    }
  };
  for (const message of asArray(root.get('messages')) ?? []) collect(message, false);
  for (const tool of asArray(root.get('tools')) ?? []) collect(tool, true);
  if (keys.size > 0) {
    notes.add(`These keys look translated, and came in as written: ${quoted(keys)}. Check the file to mend them.`);
  }
}
