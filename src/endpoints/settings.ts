import type { Chat } from '../chat/types';
import { valueAt } from '../json/path';
import { toJson, type Json, type JsonObject } from '../json/value';
import type { Adjustments } from '../outgoing/adjustments';
import { notTaken } from '../profiles/profiles';
import { settingsOf, type Setting } from '../profiles/settings';
import type { Profile } from '../profiles/types';

/** Keys of other request formats, whose loss would change the answer. */
const MISPLACED = new Map(Object.entries({ system: 'as a "system" message', functions: 'under "tools"' }));

/** The chat's settings that the profile accepts, in its spelling. Each of the others gets a note, unless it is `inPrompt`. */
export function acceptedSettings(
  chat: Chat,
  profile: Profile,
  adjustments: Adjustments,
  inPrompt?: ReadonlySet<string>,
): JsonObject {
  const accepted: JsonObject = new Map();
  for (const [setting, { key, value }] of settingsOf(chat)) {
    const spelling = profile.settings[setting];
    if (spelling !== undefined) accepted.set(spelling, commonForm(setting, value));
    else if (!inPrompt?.has(key))
      adjustments.setting(key, `"${key}" was left out: ${notTaken(profile, setting, 'it')}.`);
  }
  MISPLACED.forEach((place, key) => {
    if (chat.root.has(key) && !inPrompt?.has(key))
      adjustments.content([key], `"${key}" was left out: a chat file holds that ${place}.`);
  });
  return accepted;
}

/** Removes settings that the API refuses in this request, though it knows them. */
export function leaveOut(settings: JsonObject, keys: string[], reason: string, adjustments: Adjustments): void {
  for (const key of keys) if (settings.delete(key)) adjustments.setting(key, `"${key}" was left out: ${reason}.`);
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

function commonForm(setting: Setting, value: Json): Json {
  if (setting === 'stop' && typeof value === 'string') return [value];
  if (setting !== 'response_format' || valueAt(value, ['type']) !== 'json_object') return value;
  // Cohere and llama.cpp put a schema straight under `json_object`.
  const schema = valueAt(value, ['json_schema']) ?? valueAt(value, ['schema']);
  return schema ? schemaFormat(schema) : value;
}
