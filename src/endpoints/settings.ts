import type { Chat } from '../chat/types';
import { valueAt } from '../json/path';
import { toJson, type Json, type JsonObject } from '../json/value';
import { notTaken } from '../profiles/profiles';
import { settingsOf } from '../profiles/settings';
import type { Profile } from '../profiles/types';

/** Keys of other request formats, whose loss would change the answer. */
const MISPLACED = Object.entries({ system: 'as a "system" message', functions: 'under "tools"' });

/** The chat's settings that the profile accepts, in its spelling. Each of the others gets a note. */
export function acceptedSettings(chat: Chat, profile: Profile, notes: string[]): JsonObject {
  const accepted: JsonObject = new Map();
  for (const [setting, { key, value }] of settingsOf(chat)) {
    const spelling = profile.settings[setting];
    if (spelling === undefined) notes.push(`"${key}" was left out: ${notTaken(profile, setting, 'it')}.`);
    else if (setting === 'stop' && typeof value === 'string') accepted.set(spelling, [value]);
    else accepted.set(spelling, setting === 'response_format' ? commonFormat(value) : value);
  }
  for (const [key, place] of MISPLACED) {
    if (chat.root.has(key)) notes.push(`"${key}" was left out: a chat file holds that ${place}.`);
  }
  return accepted;
}

/** Removes settings that the API refuses in this request, though it knows them. */
export function leaveOut(settings: JsonObject, keys: string[], reason: string, notes: string[]): void {
  for (const key of keys) if (settings.delete(key)) notes.push(`"${key}" was left out: ${reason}.`);
}

/** Removes a setting that the API takes in another form, and gives its value. */
export function take(settings: JsonObject, key: string): Json | undefined {
  const value = settings.get(key);
  settings.delete(key);
  return value;
}

/** The schema of a `response_format` in OpenAI's spelling. */
export function schemaOf(format: Json | undefined): Json | undefined {
  return valueAt(format, ['json_schema', 'schema']);
}

/** A `response_format` in OpenAI's spelling. */
export function schemaFormat(schema: Json): Json {
  return toJson({ type: 'json_schema', json_schema: { name: 'response', schema } });
}

/** Cohere and llama.cpp put a schema straight under `json_object`. */
function commonFormat(format: Json): Json {
  const schema = valueAt(format, ['json_schema']) ?? valueAt(format, ['schema']);
  return valueAt(format, ['type']) === 'json_object' && schema ? schemaFormat(schema) : format;
}
