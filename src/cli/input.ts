import { readChatFile, type ChatFile } from '../chat/read';
import { whyNotAChat } from '../chat/usable';
import { readTextFile, whyUnreadable } from '../files/text-file';
import { UsageError } from './exit';

export async function readInput(file: string): Promise<string> {
  try {
    return await readTextFile(file);
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${whyUnreadable(error)}.`);
  }
}

/** Reads a chat that must be whole. */
export async function loadChatFile(file: string, whyUnfit = whyNotAChat): Promise<ChatFile> {
  const chatFile = readChatFile(await readInput(file));
  const problem = whyUnfit(chatFile);
  if (problem) throw new UsageError(`${file}:${problem.line}:${problem.column}: ${problem.message}`);
  return chatFile;
}
