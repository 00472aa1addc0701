import type * as vscode from 'vscode';
import type { LanguageService, Snapshot } from '../../language/service';
import { scopeOf } from '../scope';
import type { Services } from '../services';
import { WorkerClient } from '../worker-client';

/** No language feature parses a chat on the extension host's own thread, however small the file is. */
export class Language {
  readonly quick = new WorkerClient<LanguageService>('language');
  /** For the rules that read templates and tokenizers, which may take a second. */
  readonly slow = new WorkerClient<LanguageService>('language');

  constructor(readonly services: Services) {}

  snapshotOf(document: vscode.TextDocument): Snapshot {
    const { definitions, defaultEndpoint } = this.services.endpoints.choice;
    return {
      uri: document.uri.toString(),
      text: document.getText(),
      scope: scopeOf(document.uri),
      definitions,
      defaultEndpoint,
    };
  }

  /** Gives `undefined` if the document has changed meanwhile, since offsets into the old text would mislead. */
  async ask<Answer>(
    document: vscode.TextDocument,
    question: (api: Language['quick']['api'], snapshot: Snapshot) => Promise<Answer>,
    thread = this.quick,
  ): Promise<Answer | undefined> {
    const { version } = document;
    const answer = await question(thread.api, this.snapshotOf(document));
    return document.version === version && !document.isClosed ? answer : undefined;
  }

  dispose(): void {
    this.quick.dispose();
    this.slow.dispose();
  }
}
