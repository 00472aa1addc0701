import { positionsIn, type Position } from '../common/lines';
import { rangeOf } from '../json/locate';
import type { JsonDocument } from '../json/parse';
import { valueAt, type Path } from '../json/path';
import { isObject } from '../json/value';
import { inSourceFile, joinedFile } from './joined';
import type { LoadedChat } from './loaded';
import type { ChatFile } from './read';
import { ROLES } from './types';

export interface PlacedProblem extends Position {
  message: string;
  /** In the text, if it lies at one place. */
  offset?: number;
}

/** The first reason why a loaded chat must not be used, in whichever file it is written. */
export function whyUnusable(
  loaded: LoadedChat,
  whyUnfit = whyNotAChat,
): (PlacedProblem & { file: string }) | undefined {
  const [problem] = loaded.own.json.problems.length > 0 ? [] : loaded.problems;
  if (problem) {
    const { file, path } = problem.place;
    return { ...problemAt(file.json, path, problem.message), file: file.path };
  }
  const unfit = whyUnfit(joinedFile(loaded));
  if (!unfit) return undefined;
  const { file, start } = inSourceFile(loaded, { start: unfit.offset ?? 0, end: Infinity });
  const { text } = loaded.sources.find(({ path }) => path === file)!.json;
  return { ...problemAtOffset(text, start, unfit.message), file };
}

/** The first fault that leaves a file's meaning in doubt, so that it must not be run or rendered. */
export function whyNotAChat({ json, chat }: ChatFile): PlacedProblem | undefined {
  const atPath = (path: Path, message: string): PlacedProblem => problemAt(json, path, message);
  const [syntax] = json.problems;
  if (syntax) return problemAtOffset(json.text, syntax.start, syntax.message);
  const messages = valueAt(json.value, chat.messagesPath);
  // Cases bring their own user message, and may need no other.
  if (messages === undefined && chat.root.has('cases')) return undefined;
  if (!Array.isArray(messages)) return atPath(chat.messagesPath, 'A chat file needs a "messages" list.');
  const stray = messages.findIndex((message) => !isObject(message));
  if (stray >= 0) return atPath([...chat.messagesPath, stray], 'A message must be an object with a "role".');
  const unknown = chat.messages.find(({ role }) => role === undefined);
  if (unknown) return atPath([...unknown.path, 'role'], `A message's "role" must be one of: ${ROLES.join(', ')}.`);
  const notAList = ['tools', 'documents'].find((key) => !Array.isArray(chat.root.get(key) ?? []));
  return notAList === undefined ? undefined : atPath([notAList], `"${notAList}" must be a list.`);
}

export function problemAt(json: JsonDocument, path: Path, message: string): PlacedProblem {
  return problemAtOffset(json.text, rangeOf(json, path).start, message);
}

function problemAtOffset(text: string, offset: number, message: string): PlacedProblem {
  return { ...positionsIn(text)(offset), offset, message };
}
