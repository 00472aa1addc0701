import * as vscode from 'vscode';
import { whatMockReplaces } from '../../chat/mocks';
import type { Chat, Message, ToolCall } from '../../chat/types';
import { printSpaced } from '../../json/print';
import { clip } from '../../view/clip';
import { turnsOf } from '../../view/layout';

// A button asks first when it would remove more of the user's writing than its name says.

const MAX_SHOWN = 600;

export async function mayRetryFrom(chat: Chat, message: Message): Promise<boolean> {
  const later = turnsOf(chat).filter(({ index }) => index > message.index);
  // Replacing the rest of one answer is what a retry is for.
  if (later.every(({ role }) => role === 'assistant' || role === 'tool')) return true;
  const detail = vscode.l10n.t(
    'Turns after this reply: {0}. They go when the new reply is whole, and Undo brings them back. To keep both, fork the chat first.',
    later.length,
  );
  return confirm(vscode.l10n.t('Retry from here, and remove the later turns?'), detail, vscode.l10n.t('Retry'));
}

export async function mayKeepAsMock(chat: Chat, call: ToolCall): Promise<boolean> {
  const replaced = call.arguments && whatMockReplaces(chat, call.name, call.arguments);
  if (replaced === undefined) return true;
  const question = vscode.l10n.t(
    'The mock takes the place of this in the handlers of {0}. Undo brings it back.',
    call.name,
  );
  return confirm(question, clip(printSpaced(replaced), MAX_SHOWN), vscode.l10n.t('Keep as Mock'));
}

async function confirm(question: string, detail: string, goAhead: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, goAhead)) === goAhead;
}
