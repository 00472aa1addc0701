import * as vscode from 'vscode';
import type { TabName } from '../../view/protocol';
import { tryToOpen } from '../chat-document';
import { countAsOnScreen } from '../chat-on-screen';
import type { Services } from '../services';
import { PREVIEW_TYPE } from '.';
import { Preview } from './preview';

const previews = new Set<Preview>();

/** A file has one preview, which opens beside it and leaves the focus in the text. */
export async function openPreview(services: Services, document: vscode.TextDocument, tab?: TabName): Promise<void> {
  if (!vscode.window.visibleTextEditors.some((editor) => editor.document === document)) {
    await vscode.window.showTextDocument(document, { preview: false });
  }
  let preview = [...previews].find(({ followed }) => followed.uri.toString() === document.uri.toString());
  if (preview) preview.panel.reveal(undefined, true);
  else {
    const where = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableFindWidget: true, retainContextWhenHidden: true, enableScripts: true };
    preview = adopt(services, vscode.window.createWebviewPanel(PREVIEW_TYPE, '', where, options), document);
  }
  if (tab) preview.showTab(tab);
}

export async function restorePreview(services: Services, panel: vscode.WebviewPanel, uri?: string): Promise<void> {
  const document = uri && (await tryToOpen(vscode.Uri.parse(uri)));
  if (document) adopt(services, panel, document);
  else panel.dispose();
}

function adopt(services: Services, panel: vscode.WebviewPanel, document: vscode.TextDocument): Preview {
  const preview = new Preview(services, panel, document);
  previews.add(preview);
  countAsOnScreen(panel, () => preview.followed.document);
  panel.onDidDispose(() => {
    previews.delete(preview);
    preview.dispose();
  });
  return preview;
}
