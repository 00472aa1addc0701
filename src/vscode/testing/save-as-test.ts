import * as vscode from 'vscode';
import { editsToSaveAsTest } from '../../testing/save-as-test';
import { chatFileOf } from '../chat-document';
import { editChat, reportUnchanged } from '../edit';
import { reveal } from '../reveal';

export async function saveAsTest(document: vscode.TextDocument): Promise<void> {
  if (!editsToSaveAsTest(chatFileOf(document))) {
    return void vscode.window.showInformationMessage(
      vscode.l10n.t('Run the chat to its answer first. The test is made from that turn.'),
    );
  }
  if (!(await editChat(document, (file) => editsToSaveAsTest(file) ?? []))) return reportUnchanged(document);
  const cases = chatFileOf(document).chat.root.get('cases');
  await reveal(document, Array.isArray(cases) && cases.length > 0 ? ['cases', cases.length - 1] : ['expect']);
  vscode.window.setStatusBarMessage(
    vscode.l10n.t('Saved as a test. Record it from the Testing view to replay it without a key.'),
    8000,
  );
}
