import { isEqual, isSubset } from '../json/compare';
import { valueAt } from '../json/path';
import type { Json, JsonObject } from '../json/value';

/** An entry with no `when` answers every call. */
function whenOf(entry: Json): Json {
  return valueAt(entry, ['when']) ?? new Map();
}

/** The place of the entry that answers these arguments: the first whose `when` is a subset of them, or -1. */
function matchingEntry(entries: readonly Json[], args: JsonObject | undefined): number {
  return entries.findIndex((entry) => isSubset(whenOf(entry), args));
}

/** What a mock gives for these arguments, if anything. */
export function mockedResult(entries: Json[], args: JsonObject | undefined): Json | undefined {
  return valueAt(entries, [matchingEntry(entries, args), 'result']);
}

/**
 * Where an entry for these arguments goes. The first match wins, so it goes before any entry that would hide it. It
 * replaces that entry if the arguments are the same.
 */
export function placeForEntry(entries: Json[], args: JsonObject): { index: number; isReplacing: boolean } {
  const hiding = matchingEntry(entries, args);
  if (hiding < 0) return { index: entries.length, isReplacing: false };
  return { index: hiding, isReplacing: isEqual(whenOf(entries[hiding]!), args) };
}
