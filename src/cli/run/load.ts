import { readChat, readChatFile, type ChatFile } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { foreignFormat } from '../../lint/foreign';
import type { Approve } from '../../trust/types';
import { UsageError } from '../exit';
import { readInput, resolveChat, usableChat } from '../input';

/** For a run that saves nothing: a request in another API's form runs as the chat that `convert` would make of it. */
export async function loadChatOrRequest(
  path: string,
  approve: Approve,
  note: (message: string) => void,
): Promise<Chat> {
  const file = readChatFile(await readInput(path));
  const format = requestFormatOf(file);
  if (!format) return usableChat(path, await resolveChat(path, file, approve)).chat;
  const read = await (await import('../../convert/import')).importText(file.json.text);
  if (!read.ok) throw new UsageError(`${path}:${read.line}:${read.column}: ${read.message}`);
  const imported = read.value;
  if (imported.kind === 'set') throw new UsageError(`${path} holds several chats. Pick one with "chatfile convert".`);
  note(`This is ${format}, and runs as "chatfile convert" reads it.`);
  imported.notes.forEach((message) => note(message));
  return readChat(imported.root);
}

function requestFormatOf({ json }: ChatFile): string | undefined {
  const format = json.problems.length === 0 ? foreignFormat(json.value) : undefined;
  return format?.endsWith(' request') ? format : undefined;
}
