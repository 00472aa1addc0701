import * as vscode from 'vscode';
import { joinedFile } from '../../chat/joined';
import { editsToSaveAsTest } from '../../testing/save-as-test';
import { editOwn, loadChat } from '../analysis/load';
import { chatFileOf } from '../chat-document';
import { editChat, reportUnchanged } from '../edit';
import { reveal } from '../reveal';
import type { Services } from '../services';

export async function saveAsTest(services: Services, document: vscode.TextDocument): Promise<void> {
  const loaded = await loadChat(services, document, { mayAsk: true });
  if (!editsToSaveAsTest(joinedFile(loaded))) {
    return void vscode.window.showInformationMessage(
      vscode.l10n.t('Run the chat to its answer first. The test is made from that turn.'),
    );
  }
  if (
    !(await editChat(
      document,
      editOwn(loaded, (file) => editsToSaveAsTest(file) ?? []),
    ))
  )
    return reportUnchanged(document);
  const cases = chatFileOf(document).chat.root.get('cases');
  await reveal(document, Array.isArray(cases) && cases.length > 0 ? ['cases', cases.length - 1] : ['expect']);
  vscode.window.setStatusBarMessage(
    vscode.l10n.t('Saved as a test. Record it from the Testing view to replay it without a key.'),
    8000,
  );
}
