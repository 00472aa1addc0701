import { unescape } from 'node:querystring';
import { valueAt, type Path } from '../json/path';
import { isObject, toJsonObject, type Json, type JsonObject } from '../json/value';
import type { ProfileName } from '../profiles/types';
import type { RequestCheck } from './checking/types';

/** What was left out or changed on the way, each in a sentence. */
export type Notes = Set<string>;

/** Recognises and reads a protocol's traffic: what people paste, what logs hold, and what an app sends. */
export interface Importer {
  /** The built-in endpoint whose reader takes these replies. */
  endpoint: ProfileName;
  /** Matches the path of a request's URL. */
  route: RegExp;
  /** `isOnRoute` says that the body is known to have been sent to `route`. A pasted one has only its shape to go by. */
  isRequest(body: JsonObject, isOnRoute: boolean): boolean;
  /** Gives the value of a chat file. It copies what it does not know, since a later step names or refuses that. */
  readRequest(body: JsonObject, context: ImportContext): JsonObject;
  /** For an API whose requests have another form than a chat file: how one is checked without being imported. */
  check?: RequestCheck;
  /** Whether this is a whole reply, or an event of one. */
  isReply(payload: JsonObject): boolean;
  /** For an API whose events have no `type`: whether this payload is an event that more must follow. */
  isUnfinished?(payload: JsonObject): boolean;
  /** For a dialect whose replies look like another protocol's: whether this JSON text could only be its own. */
  isOwnDialect?(text: string): boolean;
  /** Rewrites a reply into the payloads that the endpoint's reader takes. */
  rewriteReply?(payloads: Json[], notes: Notes): Json[];
  /** For an API with citations of its own: the sources that a reply quotes, by the id that the reader gives them. */
  quotedSources?(payloads: Json[]): Map<string, Json>;
  /** Names what the reader passes over in one payload. */
  noteLosses?(payload: Json, notes: Notes): void;
}

/** The readers of the forms that many APIs share, which an importer uses for the parts that are not its own. */
export interface ImportContext {
  notes: Notes;
  /** The path of the request's URL, or empty if that is not known. Some APIs name the model there. */
  route: string;
  /** Reads a request that has `messages`, and perhaps `system` and `tools`. */
  readCommon: (body: JsonObject) => JsonObject;
  /** `path` is where the list is in the body. */
  readMessages: (list: Json[], path: Path) => JsonObject[];
  readTools: (tools: Json | undefined) => Json[] | undefined;
}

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

/** The items of the list at a path. A lone value counts as a list of one. */
export function listAt(value: Json | undefined, ...path: Path): Json[] {
  return [valueAt(value, path) ?? []].flat();
}

/** The `tool_choice` that forces the function which `choice` names. */
export function namedChoice(choice: Json | undefined): Json {
  return toJsonObject({ type: 'function', function: { name: valueAt(choice, ['name']) } });
}

/** The model that the pattern's group finds in the path of a request's URL. */
export function modelInRoute(route: string, pattern: RegExp): string | undefined {
  const written = pattern.exec(route)?.[1];
  return written && unescape(written);
}

/** A message's content: the text alone, if that is its only part and has nothing else to it. */
export function contentOf(parts: Json[]): Json {
  const [first] = parts;
  const isLoneText = parts.length === 1 && isObject(first) && first.size === 2 && first.get('type') === 'text';
  return (isLoneText ? first.get('text') : undefined) ?? parts;
}

/** Leaves out the objects that hold nothing, at the top and one level down. Deeper ones may be the user's own. */
export function withoutEmpty(object: JsonObject): JsonObject {
  const saysSomething = ([, value]: [string, Json]): boolean => !isObject(value) || value.size > 0;
  const pruned = Array.from(object, ([key, value]): [string, Json] => {
    return [key, isObject(value) ? new Map([...value].filter(saysSomething)) : value];
  });
  return new Map(pruned.filter(saysSomething));
}
