import * as vscode from 'vscode';
import type { Chat } from '../../chat/types';
import type { Endpoint, Failure } from '../../endpoints/types';

/** An endpoint that the editor itself supplies, with no address and no key. */
export interface EditorEndpoint {
  connect(chat: Chat): Promise<Endpoint | Failure>;
  listModels(): Promise<string[]>;
}

/** The user's endpoints and keys. */
export class Endpoints {
  private readonly changed = new vscode.EventEmitter<void>();
  /** The definitions, the default or a key changed. */
  readonly onDidChange = this.changed.event;
  /** By name. A feature adds its own when it registers. */
  readonly provided = new Map<string, EditorEndpoint>();
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly context: vscode.ExtensionContext) {
    this.listeners = [
      context.secrets.onDidChange(() => this.changed.fire()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        const keys = ['chatfile.endpoints', 'chatfile.defaultEndpoint'];
        if (keys.some((key) => change.affectsConfiguration(key))) this.changed.fire();
      }),
    ];
  }

  /** `chatfile.endpoints`, as the user wrote it. */
  get setting(): unknown {
    return userSetting('endpoints') ?? {};
  }

  get defaultName(): string | undefined {
    const value = userSetting('defaultEndpoint');
    return typeof value === 'string' && value !== '' ? value : undefined;
  }

  /** The endpoint that the chat names, or the default one, with its key. */
  async connect(chat: Chat): Promise<Endpoint | Failure> {
    const provided = this.provided.get(chat.endpoint ?? this.defaultName ?? '');
    return provided?.connect(chat) ?? { kind: 'setup', message: vscode.l10n.t('Choose an endpoint.') };
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, this.changed).dispose();
  }
}

/** A workspace's value is never read, so that a repository cannot choose where a key goes. */
function userSetting(key: string): unknown {
  return vscode.workspace.getConfiguration('chatfile').inspect(key)?.globalValue;
}
