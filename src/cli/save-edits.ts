import { joinedFile } from '../chat/joined';
import type { ChatFile } from '../chat/read';
import { changeFile } from '../files/write';
import { applyEdits, type TextEdit } from '../json/edit';
import type { Approve } from '../trust/types';
import { orUsageError } from './exit';
import { loadChat } from './input';

/**
 * Changes a chat file under its lock. `edit` gets the joined file, and gives edits of the chat's own text. If the file
 * is saved meanwhile, it is asked again about the new text.
 */
export async function saveEdits(
  path: string,
  approve: Approve,
  edit: (file: ChatFile) => readonly TextEdit[] | Promise<readonly TextEdit[]>,
): Promise<void> {
  const saved = await changeFile(path, async () => {
    const loaded = await loadChat(path, approve);
    const edits = await edit(joinedFile(loaded));
    return edits.length > 0 ? applyEdits(loaded.own.json.text, edits) : undefined;
  });
  orUsageError(saved);
}
