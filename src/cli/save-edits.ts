import { access, constants } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import type { ChatFile } from '../chat/read';
import { applyEdits, type TextEdit } from '../json/edit';
import { whyUnreadable } from '../files/text-file';
import { UsageError } from './exit';

export async function saveEdits(path: string, { json }: ChatFile, edits: readonly TextEdit[]): Promise<void> {
  try {
    // An atomic write renames over the file, which a read-only one would not prevent.
    await access(path, constants.W_OK);
    await writeFileAtomic(path, applyEdits(json.text, edits));
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${whyUnreadable(error)}.`);
  }
}
