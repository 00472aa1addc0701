import * as vscode from 'vscode';
import type { CallDecision } from '../../run/types';
import type { QuestionView } from '../../view/types';
import type { RunState } from '../run/types';

export interface OpenQuestion {
  view: QuestionView;
  answer: (decision: CallDecision) => void;
}

// A question belongs to its run, not to the page that shows it, so it waits while the panel shows another file.
const open = new Map<RunState, OpenQuestion>();
const asked = new vscode.EventEmitter<vscode.Uri>();

/** A file's question has been put or answered. */
export const onDidAsk = asked.event;

export function ask(run: RunState, view: QuestionView): Promise<CallDecision> {
  return new Promise((resolve) => {
    const answer = (decision: CallDecision): void => {
      open.delete(run);
      resolve(decision);
      asked.fire(run.uri);
    };
    open.set(run, { view, answer });
    asked.fire(run.uri);
  });
}

export function questionFor(uri: vscode.Uri): OpenQuestion | undefined {
  for (const run of open.keys()) if (!run.running) open.delete(run);
  return [...open].find(([run]) => run.uri.toString() === uri.toString())?.[1];
}
