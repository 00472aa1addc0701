import type { Chat } from '../../chat/types';
import { valueAt, type Path } from '../../json/path';
import type { Json, JsonObject } from '../../json/value';
import { textOf } from '../../outgoing/pieces';
import type { Piece } from '../../outgoing/types';
import type { Origin } from '../origins';
import type { Given } from './types';

/** What is written at a path of the file, which for a bare list of messages is not a path of `chat.root`. */
export function writtenAt(chat: Chat, path: Path): Json | undefined {
  return valueAt(
    chat.messagesPath.length === 0 && typeof path[0] === 'number' ? chat.root.get('messages') : chat.root,
    path,
  );
}

export function asItIs(value: Json, path: Path): Given {
  return { value, origin: { path } };
}

export function rewritten(value: Json, path: Path | undefined): Given {
  return { value, origin: { path, isWhole: true } };
}

export function givenText(chat: Chat, pieces: readonly Piece[]): Given {
  const traced = pieces.map((piece) => ({
    ...piece,
    isVerbatim: piece.path !== undefined && writtenAt(chat, piece.path) === piece.text,
  }));
  const [only] = traced;
  if (traced.length === 1 && only!.isVerbatim) return asItIs(only!.text, only!.path!);
  return { value: textOf(pieces), origin: { path: undefined, pieces: traced } };
}

export function givenList(items: readonly Given[], path: Path | undefined): Given<Json[]> {
  const members = new Map(items.map(({ origin }, i) => [i, origin]));
  return { value: items.map(({ value }) => value), origin: { path, members } };
}

type Members = Record<string, Given | undefined>;

/** A new object. Its keys are not the file's, so they lead to `path` itself. */
export function givenObject(members: Members, path: Path | undefined): Given<JsonObject> {
  const { value, origin } = withMembers(new Map(), path, members);
  return { value, origin: { ...origin, isWhole: true } };
}

/** The file's object with some members replaced. `undefined` removes one. */
export function withMembers(raw: JsonObject, path: Path | undefined, changes: Members): Given<JsonObject> {
  const value = new Map(raw);
  const members = new Map<string, Origin>();
  for (const [key, member] of Object.entries(changes)) {
    if (member) members.set(key, member.origin);
    if (member) value.set(key, member.value);
    else value.delete(key);
  }
  return { value, origin: { path, members } };
}
