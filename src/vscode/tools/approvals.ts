import * as vscode from 'vscode';
import type { Permission } from '../../trust/types';
import { requireTrust } from '../restricted';
import type { Services } from '../services';

/** In the editor's own storage for the workspace, which no repository can write. */
const STORAGE_KEY = 'approvals';

/** Whether the user has allowed it always. Never asks. */
export function isApproved(services: Services, { fingerprint }: Permission): boolean {
  return vscode.workspace.isTrusted && remembered(services).some((each) => each.fingerprint === fingerprint);
}

export async function approve(services: Services, permission: Permission): Promise<boolean> {
  if (isApproved(services, permission)) return true;
  if (!requireTrust()) return false;
  const [once, always] = [vscode.l10n.t('Allow Once'), vscode.l10n.t('Always Allow in This Workspace')];
  const detail = permission.details.join('\n');
  const answer = await vscode.window.showWarningMessage(permission.summary, { modal: true, detail }, once, always);
  if (answer === always) await remember(services, [...remembered(services), permission]);
  return answer !== undefined;
}

export async function forgetApprovals(services: Services): Promise<void> {
  const items = remembered(services).map(({ summary, details, fingerprint }) => ({
    label: summary,
    detail: details.join(' · '),
    picked: true,
    fingerprint,
  }));
  if (items.length === 0) {
    void vscode.window.showInformationMessage(vscode.l10n.t('Nothing is always allowed in this workspace.'));
    return;
  }
  const title = vscode.l10n.t('Forget Approvals');
  const chosen = await vscode.window.showQuickPick(items, { title, canPickMany: true, matchOnDetail: true });
  const forgotten = new Set(chosen?.map(({ fingerprint }) => fingerprint));
  await remember(
    services,
    remembered(services).filter(({ fingerprint }) => !forgotten.has(fingerprint)),
  );
}

function remembered({ context }: Services): Permission[] {
  return context.workspaceState.get<Permission[]>(STORAGE_KEY, []);
}

function remember({ context }: Services, permissions: Permission[]): Thenable<void> {
  return context.workspaceState.update(STORAGE_KEY, permissions);
}
