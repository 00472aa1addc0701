import * as vscode from 'vscode';
import { editsForChange, marksStart } from '../../chat/change';
import { inSteps } from '../../chat/edit';
import { startedIds } from '../../chat/progress';
import type { Failure } from '../../endpoints/types';
import type { RunEvent } from '../../run/types';
import { fileNameOf } from '../chat-document';
import { editChat, type ChatEdit } from '../edit';
import { editsToRemove } from './replacing';
import type { RunFile } from './run-file';
import type { RunState } from './types';

/** A real call may start only once the file on disk says that it has. Any other change is safe in the editor. */
export async function saveChange(
  file: RunFile,
  state: RunState,
  { basis, change, chat }: Extract<RunEvent, { type: 'change' }>,
): Promise<Failure | undefined> {
  const { replacing } = state;
  const { document } = file;
  let isPlaced = false;
  const place: ChatEdit = (now) => {
    const edits = editsForChange(now, basis, change);
    isPlaced = edits.length > 0;
    return edits;
  };
  const isSaved = await file.write(
    replacing ? (before) => inSteps(before, [(now) => editsToRemove(now, replacing.messages), place]) : place,
  );
  state.replacing = undefined;
  // A copy that the run has moved to meanwhile leaves no trace in the file that will be run next.
  const hasLeftDisk = !document.isUntitled && file.document.isUntitled;
  if (!marksStart(change) || (isPlaced && isSaved && !hasLeftDisk)) return undefined;
  // Left in the editor, the mark would tell the next run that the call may have had its effect.
  if (isPlaced && change.type === 'set') {
    const value = startedIds(basis.messages.find(({ index }) => index === change.index)!);
    await editChat(file.document, (now) => editsForChange(now, chat, { ...change, value }));
  }
  const message = isPlaced
    ? vscode.l10n.t(
        '{0} could not be saved, so the call was not started. Save it, and run again.',
        fileNameOf(document.uri),
      )
    : vscode.l10n.t('The call was taken out of the file or started elsewhere, so it was not started.');
  return { kind: 'interrupted', message };
}
