import * as vscode from 'vscode';
import { startCapture, type Capture } from '../../capture/capture';
import { baseUrlVariables } from '../../profiles/base-url-variables';
import { notify } from '../notify';
import type { Services } from '../services';
import { chooseCapture, type CaptureChoice } from './choose';
import { CapturedList, LIST_ID } from './list';

type Running = Capture & CaptureChoice & { terminal?: vscode.Terminal };

/** The window's one capture, with its status item and its list. The list stays after the capture has stopped. */
export class Captures {
  private running: Running | undefined;
  private isStarting = false;
  private readonly list = new CapturedList();
  private readonly status = vscode.window.createStatusBarItem('chatfile.capture', vscode.StatusBarAlignment.Left);

  constructor(private readonly services: Services) {
    this.status.name = vscode.l10n.t('Chatfile Capture');
    this.status.command = 'chatfile.showCaptureMenu';
  }

  async start(): Promise<void> {
    if (this.running) return this.showMenu();
    if (this.isStarting) return;
    this.isStarting = true;
    try {
      const choice = await chooseCapture(this.services);
      if (choice) await this.listen(choice);
    } finally {
      this.isStarting = false;
    }
  }

  async stop(): Promise<void> {
    const { running } = this;
    if (!running) return;
    this.show(undefined);
    await running.stop();
    if (!running.hasRepeats()) return;
    void notify(
      'Information',
      vscode.l10n.t('Several conversations repeat one prompt and its tools. They can share a single copy.'),
      [vscode.l10n.t('Move to a Shared Base'), 'chatfile.extractBase', vscode.Uri.file(running.folder)],
    );
  }

  openTerminal(): void {
    const { running } = this;
    if (!running) return;
    if (!running.terminal || running.terminal.exitStatus) {
      running.terminal = vscode.window.createTerminal({
        name: vscode.l10n.t('Capture: {0}', running.target.name),
        iconPath: new vscode.ThemeIcon('record'),
        env: baseUrlVariables(running.baseUrl, process.env, running.target),
        message: vscode.l10n.t('An app that you start here sends its requests through {0}.', running.baseUrl),
        // The port closes with the window, so a restored terminal would lead nowhere.
        isTransient: true,
      });
    }
    running.terminal.show();
  }

  async showMenu(): Promise<void> {
    const { running } = this;
    if (!running) return;
    const actions: { label: string; run: () => unknown }[] = [
      { label: vscode.l10n.t('Copy the Base URL'), run: () => vscode.env.clipboard.writeText(running.baseUrl) },
      { label: vscode.l10n.t('Open a Terminal for the App'), run: () => this.openTerminal() },
      { label: vscode.l10n.t('Show the Conversations'), run: () => vscode.commands.executeCommand(`${LIST_ID}.focus`) },
      { label: vscode.l10n.t('Stop Capture'), run: () => this.stop() },
    ];
    await (await vscode.window.showQuickPick(actions, { title: running.baseUrl }))?.run();
  }

  dispose(): void {
    void this.running?.stop();
    vscode.Disposable.from(this.list, this.status).dispose();
  }

  private async listen(choice: CaptureChoice): Promise<void> {
    const { endpoints, log } = this.services;
    const started = await startCapture({
      ...choice,
      definitions: endpoints.definitions,
      port: 0,
      onKept: (kept) => {
        const { status = '---', method, route, file = '', failure = '', notes } = kept;
        log.info([status, method, route, file, failure, ...notes].filter(Boolean).join(' '));
        this.list.add(kept);
      },
    });
    if (!started.ok) return void notify('Error', started.message);
    this.list.clear();
    this.show({ ...started.value, ...choice });
    await vscode.commands.executeCommand('setContext', 'chatfile.hasCaptured', true);
    await vscode.commands.executeCommand(`${LIST_ID}.focus`);
    this.openTerminal();
    if (!started.value.isFirst) return;
    void notify(
      'Information',
      vscode.l10n.t(
        'The folder “{0}” will hold the app’s real conversations. Keys are masked, but what people said is not, so read the files before you commit them.',
        vscode.workspace.asRelativePath(choice.folder),
      ),
      // The editor cuts a notification that has no button down to one line.
      [vscode.l10n.t('Show the Conversations'), `${LIST_ID}.focus`],
    );
  }

  private show(running: Running | undefined): void {
    this.running = running;
    this.list.showAddress(running?.baseUrl);
    void vscode.commands.executeCommand('setContext', 'chatfile.isCapturing', running !== undefined);
    if (!running) return this.status.hide();
    this.status.text = `$(record) ${running.baseUrl}`;
    this.status.tooltip = vscode.l10n.t('Capturing requests to {0}. Click for actions.', running.target.name);
    this.status.show();
  }
}
