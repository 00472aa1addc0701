import path from 'node:path';
import * as vscode from 'vscode';
import type { ExchangeReport } from '../../capture/exchange-report';

export const LIST_ID = 'chatfile.captured';

/** Older conversations leave the list, and stay in the folder. */
const MAX_LISTED = 500;
/** A busy app would otherwise have the tree drawn for every request. */
const REDRAW_MS = 100;

type Row = vscode.TreeItem & { children?: Row[] };

const ERROR = new vscode.ThemeIcon('error', new vscode.ThemeColor('problemsErrorIcon.foreground'));
const WARNING = new vscode.ThemeIcon('warning', new vscode.ThemeColor('problemsWarningIcon.foreground'));

/** The captured conversations, the latest first, each with the problems that its last exchange left. */
export class CapturedList {
  private readonly rows = new Map<string, Row>();
  private readonly changed = new vscode.EventEmitter<void>();
  private redraw: NodeJS.Timeout | undefined;
  private address: string | undefined;
  private readonly view = vscode.window.createTreeView<Row>(LIST_ID, {
    treeDataProvider: {
      onDidChangeTreeData: this.changed.event,
      getChildren: (row) => (row ? row.children : [...this.rows.values()].reverse()),
      getTreeItem: (row) => row,
    },
  });

  add(kept: ExchangeReport): void {
    const row = rowFor(kept);
    this.rows.set(row.id!, row);
    if (this.rows.size > MAX_LISTED) this.rows.delete(this.rows.keys().next().value!);
    this.redraw ??= setTimeout(() => this.draw(), REDRAW_MS);
  }

  clear(): void {
    this.rows.clear();
    this.draw();
  }

  /** `undefined` once the capture has stopped. */
  showAddress(address: string | undefined): void {
    this.address = address;
    this.draw();
  }

  dispose(): void {
    clearTimeout(this.redraw);
    vscode.Disposable.from(this.view, this.changed).dispose();
  }

  private draw(): void {
    clearTimeout(this.redraw);
    this.redraw = undefined;
    const { address, view } = this;
    const whileEmpty = address
      ? vscode.l10n.t('Start your app in the capture’s terminal, or give it the base URL {0}.', address)
      : vscode.l10n.t('No request came.');
    view.description = address ? undefined : vscode.l10n.t('stopped');
    view.message = this.rows.size === 0 ? whileEmpty : undefined;
    this.changed.fire();
  }
}

function rowFor({ method, route, status, file, failure, notes, findings }: ExchangeReport): Row {
  const uri = file?.endsWith('.chat.json') ? vscode.Uri.file(file) : undefined;
  const detail = (label: string, iconPath: vscode.ThemeIcon): Row => ({ label, tooltip: label, iconPath });
  const problems: Row[] = [
    ...(failure === undefined ? [] : [detail([status, failure].filter(Boolean).join(' '), ERROR)]),
    ...findings.map(({ line, column, severity, rule, message }) => {
      const selection = new vscode.Range(line - 1, column - 1, line - 1, column - 1);
      return {
        ...detail(message, severity === 'error' ? ERROR : WARNING),
        description: rule,
        command: { title: '', command: 'vscode.open', arguments: [uri, { selection, viewColumn: 1 }] },
      };
    }),
  ];
  const children = [...problems, ...notes.map((note) => detail(note, file ? new vscode.ThemeIcon('info') : WARNING))];
  const worst = [ERROR, WARNING].find((icon) => children.some(({ iconPath }) => iconPath === icon));
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  // Requests that are no chats have one row for each route.
  const request = `${method} ${route.split('?')[0]}`;
  return {
    id: uri?.toString() ?? request,
    label: uri ? path.basename(uri.fsPath, '.chat.json') : request,
    description:
      problems.length > 1
        ? vscode.l10n.t('{0} problems', problems.length)
        : problems.length > 0 && vscode.l10n.t('1 problem'),
    tooltip: file && vscode.workspace.asRelativePath(file),
    iconPath: worst ?? new vscode.ThemeIcon(uri ? 'comment-discussion' : 'arrow-swap'),
    collapsibleState: children.length === 0 ? None : worst === ERROR ? Expanded : Collapsed,
    command: uri && { title: vscode.l10n.t('Open Preview'), command: 'chatfile.openPreview', arguments: [uri] },
    children,
  };
}
