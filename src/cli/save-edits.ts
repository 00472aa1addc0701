import type { ChatFile } from '../chat/read';
import { changeFile } from '../files/write';
import { applyEdits, type TextEdit } from '../json/edit';
import { orUsageError } from './exit';
import { loadChatFile } from './input';

/** Changes a chat file under its lock. If the file is saved meanwhile, `edit` is asked again about the new text. */
export async function saveEdits(
  path: string,
  edit: (file: ChatFile) => readonly TextEdit[] | Promise<readonly TextEdit[]>,
): Promise<void> {
  const saved = await changeFile(path, async () => {
    const file = await loadChatFile(path);
    const edits = await edit(file);
    return edits.length > 0 ? applyEdits(file.json.text, edits) : undefined;
  });
  orUsageError(saved);
}
