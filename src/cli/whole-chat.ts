import { readChatFile } from '../chat/read';
import { printPretty } from '../json/print';
import { foreignFormat } from '../lint/foreign';
import { withOriginsRebased } from '../load/origins';
import type { Approve } from '../trust/types';
import { readInput, resolveChat, usableChat } from './input';

/**
 * The text of a chat with all that it shares written into it, or `undefined` if it shares nothing. The origins of its
 * documents are changed only for a new chat file, since a request must hold what a run would send.
 */
export async function wholeChatText(
  file: string,
  approve: Approve,
  isForChatFile: boolean,
): Promise<string | undefined> {
  const own = readChatFile(await readInput(file));
  // Another program's file is an import, whatever its name.
  if (own.json.problems.length > 0 || foreignFormat(own.json.value) !== undefined) return undefined;
  const loaded = await resolveChat(file, own, approve);
  if (loaded.chat === own.chat) return undefined;
  const { chat } = usableChat(file, loaded, () => undefined);
  return printPretty(isForChatFile ? withOriginsRebased(loaded) : chat.root);
}
