import * as vscode from 'vscode';

/** A button, and the command that it runs with its arguments. */
export type NextStep = [label: string, command: string, ...args: unknown[]];

/** Notifications and prompts turn `[text](command:…)` into a link, and a model or a server may have written that. */
export function asPlainText(text: string): string {
  return text.replaceAll('](', '] (');
}

/** Shows a message with the next steps as buttons. It resolves only when the user acts, so do not wait for it. */
export async function notify(
  level: 'Information' | 'Warning' | 'Error',
  text: string,
  ...steps: NextStep[]
): Promise<void> {
  const chosen = await vscode.window[`show${level}Message`](asPlainText(text), ...steps.map(([label]) => label));
  const [, command, ...args] = steps.find(([label]) => label === chosen) ?? [];
  if (command) await vscode.commands.executeCommand(command, ...args);
}
