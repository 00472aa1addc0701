import * as vscode from 'vscode';

export type Level = 'Information' | 'Warning' | 'Error';

/** A button, and the command that it runs with its arguments. */
export type NextStep = [label: string, command: string, ...args: unknown[]];

/** Notifications and prompts turn `[text](command:…)` into a link, and a model or a server may have written that. */
export function asPlainText(text: string): string {
  return text.replaceAll('](', '] (');
}

/** Shows a message with the next steps as buttons. It resolves only when the user acts, so do not wait for it. */
export async function notify(level: Level, text: string, ...steps: NextStep[]): Promise<void> {
  const takeStep = await offer(level, text, steps);
  await takeStep?.();
}

/** As `notify`, but the step that the user chooses is left for the caller to take. */
export async function offer(level: Level, text: string, steps: NextStep[]): Promise<(() => unknown) | undefined> {
  const chosen = await vscode.window[`show${level}Message`](asPlainText(text), ...steps.map(([label]) => label));
  const [, command, ...args] = steps.find(([label]) => label === chosen) ?? [];
  return command ? () => vscode.commands.executeCommand(command, ...args) : undefined;
}

/** A notification stays listed for good, so a step that is chosen in it is taken only if what it says still holds. */
export async function takeIfTrue(takeStep: (() => unknown) | undefined, isTrue: () => boolean): Promise<void> {
  if (!takeStep) return;
  if (isTrue()) await takeStep();
  else vscode.window.setStatusBarMessage(vscode.l10n.t('That notice was out of date, so nothing was done.'), 8000);
}
