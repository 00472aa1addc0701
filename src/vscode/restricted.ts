import * as vscode from 'vscode';
import { problem } from '../common/result';
import type { Failure } from '../endpoints/types';
import { notify } from './notify';

/** Why nothing may run or be sent just now, if that is so. */
export function whyRestricted(): Failure | undefined {
  if (vscode.workspace.isTrusted) return undefined;
  const message = vscode.l10n.t('In Restricted Mode nothing runs and nothing is sent. Trust this workspace to go on.');
  return problem('setup', message);
}

/** For a command that runs or sends something. In Restricted Mode it says why not, and gives false. */
export function requireTrust(): boolean {
  const failure = whyRestricted();
  if (failure)
    void notify('Warning', failure.message, [vscode.l10n.t('Manage Workspace Trust'), 'workbench.trust.manage']);
  return !failure;
}
