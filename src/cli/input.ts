import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { LoadedChat } from '../chat/loaded';
import type { ChatFile } from '../chat/read';
import { whyNotAChat, whyUnusable } from '../chat/usable';
import { decodeText, readTextFile, whyUnreadable } from '../files/text-file';
import { ChatLoader, type OpenedFiles } from '../load/loader';
import type { Approve } from '../trust/types';
import { UsageError } from './exit';
import { scopeOf } from './trust';

export async function readInput(file: string): Promise<string> {
  try {
    // A command has nothing else to do meanwhile, and over many small files the thread pool costs more than the reading.
    const stats = statSync(file);
    const isSmall = stats.isFile() && stats.size > 0 && stats.size < 2 ** 20;
    return isSmall ? decodeText(readFileSync(file)) : await readTextFile(file);
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${whyUnreadable(error)}.`);
  }
}

const loader = new ChatLoader();

/** Follows a chat's `extends` and `$file`, and leaves its problems to the caller. */
export function resolveChat(
  file: string,
  own: string | ChatFile,
  approve: Approve,
  opened?: OpenedFiles,
): Promise<LoadedChat> {
  return loader.load(file, own, { scope: scopeOf(file), approve }, opened);
}

/** Reads a chat that must be whole, with the files that it names. */
export async function loadChat(file: string, approve: Approve, whyUnfit = whyNotAChat): Promise<LoadedChat> {
  return usableChat(file, await resolveChat(file, await readInput(file), approve), whyUnfit);
}

export function usableChat(file: string, loaded: LoadedChat, whyUnfit = whyNotAChat): LoadedChat {
  const problem = whyUnusable(loaded, whyUnfit);
  if (!problem) return loaded;
  throw new UsageError(`${shownPath(problem.file, file)}:${problem.line}:${problem.column}: ${problem.message}`);
}

/** One of a chat's files, named as the user named the chat: from the working folder, or in full. */
export function shownPath(source: string, chat: string): string {
  if (source === path.resolve(chat)) return chat;
  return path.isAbsolute(chat) ? source : path.relative('.', source);
}
