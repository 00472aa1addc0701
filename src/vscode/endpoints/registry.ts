import * as vscode from 'vscode';
import { readChat } from '../../chat/read';
import type { Chat } from '../../chat/types';
import { ok, problem, type Result } from '../../common/result';
import type { EndpointOptions } from '../../endpoints/endpoint';
import type { Endpoint, Failure } from '../../endpoints/types';
import { toJson, type JsonLike } from '../../json/value';
import { readDefinitions } from '../../profiles/definitions';
import { endpointNames, keyVariables, resolveTarget, type TargetChoice } from '../../profiles/target';
import type { Definitions, Target } from '../../profiles/types';
import { whyRestricted } from '../restricted';
import { Keys } from './keys';

/** The user's endpoints and keys. */
export class Endpoints {
  private readonly changed = new vscode.EventEmitter<void>();
  /** The definitions, the default or a key changed. */
  readonly onDidChange = this.changed.event;
  readonly keys: Keys;
  private readonly listeners: vscode.Disposable[];

  constructor({ secrets }: vscode.ExtensionContext) {
    this.keys = new Keys(secrets, () => this.targets);
    // If the storage is locked, the first use of a key tries again and reports it.
    this.keys.upgrade().catch(() => {});
    this.listeners = [
      secrets.onDidChange(() => this.changed.fire()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        const keys = ['chatfile.endpoints', 'chatfile.defaultEndpoint'];
        if (keys.some((key) => change.affectsConfiguration(key))) this.changed.fire();
      }),
    ];
  }

  /** `chatfile.endpoints`, as the user wrote it. */
  get setting(): Record<string, JsonLike> {
    return (userSetting('endpoints') ?? {}) as Record<string, JsonLike>;
  }

  get defaultName(): string | undefined {
    const value = userSetting('defaultEndpoint');
    return typeof value === 'string' && value !== '' ? value : undefined;
  }

  get definitions(): Definitions {
    return readDefinitions(toJson(this.setting)).definitions;
  }

  get choice(): TargetChoice {
    return { definitions: this.definitions, defaultEndpoint: this.defaultName };
  }

  get keyVariables(): string[] {
    return keyVariables(this.definitions);
  }

  /** The user's own endpoints, then the built-in ones, less any that lack an address. */
  get targets(): Target[] {
    return endpointNames(this.definitions).flatMap((name) => {
      const target = this.named(name);
      return target.ok ? target.value : [];
    });
  }

  /** Where the chat's requests would go. It needs no key and no network. */
  resolve(chat: Chat): Result<Target, Failure> {
    const fault = this.faultIn(chat.endpoint ?? this.defaultName);
    return fault ?? resolveTarget(chat, this.choice);
  }

  named(name: string): Result<Target, Failure> {
    return this.resolve(readChat(toJson({ endpoint: name })));
  }

  /** The endpoint that the chat names, or the default one, with its key. */
  async connect(chat: Chat, options?: Partial<EndpointOptions>): Promise<Result<Endpoint, Failure>> {
    const target = this.resolve(chat);
    return target.ok ? this.connectTo(target.value, options) : target;
  }

  async connectTo(target: Target, options?: Partial<EndpointOptions>): Promise<Result<Endpoint, Failure>> {
    const refusal = whyRestricted() ?? this.faultIn(target.name);
    if (refusal) return refusal;
    if (target.profile.runsIn === 'editor')
      return (await import('./language-model')).connectLanguageModel(target, options);
    if (target.profile.runsIn === 'child-process')
      return ok((await import('./embedded')).connectEmbedded(target, options));
    return (await import('./connect')).connect(target, await this.keys.find(target), options);
  }

  async listModels(target: Target, signal: AbortSignal): Promise<Result<string[], Failure>> {
    const refusal = whyRestricted();
    if (refusal) return refusal;
    if (target.profile.runsIn === 'editor') return ok(await (await import('./language-model')).listLanguageModels());
    if (target.profile.runsIn === 'child-process') return ok([target.profile.defaultModel!]);
    return (await import('./connect')).modelsOf(target, await this.keys.find(target), signal);
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, this.changed).dispose();
  }

  /** A faulty definition named `openai` must not fall back to the built-in one, which is another host. */
  private faultIn(name: string | undefined): Failure | undefined {
    if (name === undefined || !Object.hasOwn(this.setting, name)) return undefined;
    const [fault] = readDefinitions(toJson(new Map([[name, this.setting[name]!]]))).problems;
    if (fault === undefined) return undefined;
    return problem('setup', vscode.l10n.t('{0} Mend it in the setting chatfile.endpoints.', fault));
  }
}

/** A workspace's value is never read, so that a repository cannot choose where a key goes. */
function userSetting(key: string): unknown {
  return vscode.workspace.getConfiguration('chatfile').inspect(key)?.globalValue;
}
