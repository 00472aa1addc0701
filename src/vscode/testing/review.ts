// Shows each change of the last live or recording run in the diff editor, where it is accepted or rejected.
import * as vscode from 'vscode';
import { memoize } from '../../common/memo';
import { Recording } from '../../recording/recording';
import type { Change, ChangeKind } from '../../testing/change';
import { behaviourText, countChanges, differsFromEarlier } from '../../testing/change-report';
import type { TestResult } from '../../testing/result';
import { renamedUri } from '../chat-document';
import { notify } from '../notify';
import { readOnlyTexts } from '../read-only-texts';
import type { Services } from '../services';

const SCHEME = 'chatfile-change';
const offerText = readOnlyTexts(SCHEME);

interface Proposal {
  id: string;
  chat: vscode.Uri;
  name: string;
  change: Change;
  takes: NonNullable<TestResult['takes']>;
  /** A recording run has saved the new take already, and a live run has not. */
  isSaved: boolean;
}

/** The changes that wait for a decision. */
let proposals: Proposal[] = [];

function setProposals(waiting: Proposal[]): void {
  proposals = waiting;
  void vscode.commands.executeCommand('setContext', 'chatfile.hasChanges', waiting.length > 0);
}

/** A renamed chat takes its recording along, and that is where a decision must be written. */
const followRenames = memoize(({ context }: Services) => {
  const listener = vscode.workspace.onDidRenameFiles((event) => {
    for (const proposal of proposals) proposal.chat = renamedUri(proposal.chat, event) ?? proposal.chat;
  });
  context.subscriptions.push(listener);
});

const label = (kind: ChangeKind, count: number): string =>
  ({
    fixed: vscode.l10n.t('{0} fixed', count),
    regressed: vscode.l10n.t('{0} regressed', count),
    changed: vscode.l10n.t('{0} changed', count),
    new: vscode.l10n.t('{0} new', count),
    same: vscode.l10n.t('{0} same', count),
  })[kind];

export function proposalFor(chat: vscode.Uri, { test, change, takes }: TestResult, isSaved: boolean): Proposal[] {
  return change && takes ? [{ id: crypto.randomUUID(), chat, name: test.name, change, takes, isSaved }] : [];
}

/** Replaces the earlier run's changes, and gives the summary of these. */
export function offerReview(services: Services, found: Proposal[]): string {
  followRenames(services);
  const isRegression = ({ change }: Proposal): number => Number(change.kind === 'regressed');
  setProposals(
    found.filter(({ change }) => differsFromEarlier(change)).sort((a, b) => isRegression(b) - isRegression(a)),
  );
  const summary = countChanges(found.map(({ change }) => change.kind))
    .flatMap(([kind, count]) => (count > 0 ? label(kind, count) : []))
    .join(', ');
  if (proposals.length > 0)
    void notify('Information', summary, [vscode.l10n.t('Review Changes'), 'chatfile.reviewChanges']);
  return summary;
}

export async function reviewChanges(services: Services): Promise<void> {
  if (proposals.length === 0)
    return void notify('Information', vscode.l10n.t('No change is waiting.'), [
      vscode.l10n.t('Run Tests Live'),
      'chatfile.runTestsLive',
    ]);
  const items = proposals.map((proposal) => ({
    label: `$(${proposal.change.kind === 'regressed' ? 'error' : proposal.change.kind === 'fixed' ? 'pass' : 'diff'}) ${proposal.name}`,
    description: `${kindLabel(proposal)} · ${vscode.workspace.asRelativePath(proposal.chat)}`,
    proposal,
  }));
  const picked =
    items.length === 1
      ? items[0]
      : await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Review Changes') });
  if (picked) await show(services, picked.proposal);
}

function kindLabel({ change: { kind } }: Proposal): string {
  if (kind === 'fixed') return vscode.l10n.t('Fixed');
  return kind === 'regressed' ? vscode.l10n.t('Regressed') : vscode.l10n.t('Changed');
}

/** Buttons with words on them, in the status bar, for as long as a change is in front. */
const offerButtons = memoize(({ context }: Services) => {
  const buttons = [
    ['chatfile.acceptChange', `$(check) ${vscode.l10n.t('Accept Change')}`],
    ['chatfile.rejectChange', `$(discard) ${vscode.l10n.t('Reject Change')}`],
  ].map(([command, text]) => Object.assign(vscode.window.createStatusBarItem(command!), { command, text, name: text }));
  const update = (editor: vscode.TextEditor | undefined): void =>
    buttons.forEach((button) => (editor?.document.uri.scheme === SCHEME ? button.show() : button.hide()));
  context.subscriptions.push(...buttons, vscode.window.onDidChangeActiveTextEditor(update));
});

async function show(services: Services, proposal: Proposal): Promise<void> {
  const { id, name, change } = proposal;
  offerButtons(services);
  // Plain text, since a Markdown preview would load any image that the model names. The manifest wraps its long lines.
  const [before, after] = (['before', 'after'] as const).map((side) =>
    offerText(
      services,
      vscode.Uri.from({ scheme: SCHEME, path: `/${side}.chat-change`, query: id }),
      behaviourText(change[side]!),
    ),
  );
  await vscode.commands.executeCommand('vscode.diff', before, after, `${kindLabel(proposal)}: ${name}`, {
    preview: true,
  });
}

/** Accepting leaves the new take in the recording, and rejecting the earlier one. Then the next change is shown. */
export async function decide(services: Services, accepts: boolean): Promise<void> {
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  const id = tab?.input instanceof vscode.TabInputTextDiff ? tab.input.modified.query : undefined;
  const index = proposals.findIndex((proposal) => proposal.id === id);
  const proposal = proposals[index];
  if (!proposal) return reviewChanges(services);
  const failure = accepts === proposal.isSaved ? undefined : await replaceTake(proposal, accepts);
  if (failure) return void notify('Error', failure);
  setProposals(proposals.filter((other) => other !== proposal));
  await vscode.window.tabGroups.close(tab!);
  const next = proposals[index] ?? proposals[0];
  if (next) await show(services, next);
  else vscode.window.setStatusBarMessage(vscode.l10n.t('All changes are reviewed.'), 8000);
}

/** Gives the reason if it cannot. */
async function replaceTake(
  { chat, name, takes: { before, after } }: Proposal,
  accepts: boolean,
): Promise<string | undefined> {
  const recording = await Recording.beside(chat.fsPath);
  if (!recording.ok) return recording.message;
  const current = recording.value.get(name);
  if (current.ok && current.value?.recorded !== (accepts ? before : after)?.recorded)
    return vscode.l10n.t('"{0}" has been recorded again since this run, so its recording was left as it is.', name);
  recording.value.set(name, accepts ? after : before);
  const saved = await recording.value.save();
  return saved.ok ? undefined : saved.message;
}
