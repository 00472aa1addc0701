import type * as vscode from 'vscode';
import { finalAnswer } from '../../chat/progress';
import { rawMessages } from '../../chat/read';
import type { RunOutcome } from '../../run/types';
import { chatFileOf } from '../chat-document';
import type { Runs } from './registry';
import type { StartOptions } from './types';

/** Runs, replacing the answer that the chat ends on, if any. Calls that have results are not repeated. */
export function retry(runs: Runs, document: vscode.TextDocument, options: StartOptions = {}): Promise<RunOutcome> {
  const { chat } = chatFileOf(document);
  const answer = finalAnswer(chat);
  return runs.start(document, { ...options, replacing: answer && rawMessages(chat).slice(answer.index) });
}
