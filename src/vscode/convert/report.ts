import * as vscode from 'vscode';
import type { ConvertProblem } from '../../convert/worker-api';
import { asPlainText, notify } from '../notify';
import type { Services } from '../services';

const SHOWN_NOTES = 3;

/** Whatever was left out is named: the first few things here, and all of them in the log. */
export function reportDone({ log }: Services, message: string, notes: string[]): void {
  if (notes.length === 0) return void vscode.window.setStatusBarMessage(message, 5000);
  for (const line of [message, ...notes]) log.info(line);
  const more = notes.length > SHOWN_NOTES ? [vscode.l10n.t('Show All {0} Notes', notes.length)] : [];
  const text = asPlainText([message, ...notes.slice(0, SHOWN_NOTES)].join(' '));
  void vscode.window.showInformationMessage(text, ...more).then((chosen) => chosen && log.show());
}

/** `origin` is where the text that was read starts in its file. */
export function reportProblem({ message, ...place }: ConvertProblem, origin = new vscode.Position(0, 0)): void {
  if (place.line === undefined || place.column === undefined) return void notify('Error', message);
  const [line, column] = [origin.line + place.line, place.column + (place.line === 1 ? origin.character : 0)];
  void notify(
    'Error',
    vscode.l10n.t(
      'Line {0}, column {1}: {2} Formats tried: chat files, requests, responses, curl, JSONL, ShareGPT, BFCL, tool lists, and Python and JavaScript literals.',
      line,
      column,
      message,
    ),
  );
}
