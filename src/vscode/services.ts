import * as vscode from 'vscode';
import { chatDocumentFor } from './chat-on-screen';
import { Endpoints } from './endpoints/registry';
import { Runs } from './run/registry';

/** The stateful objects that features share. Whatever must be disposed goes in `context.subscriptions`. */
export interface Services {
  context: vscode.ExtensionContext;
  /** The Chatfile output channel. Never give it a secret. */
  log: vscode.LogOutputChannel;
  endpoints: Endpoints;
  runs: Runs;
  /** Registers a command for as long as the extension is active. */
  command: <Args extends unknown[]>(id: string, run: (...args: Args) => unknown) => void;
  /** Registers a command that is about one chat: the file that it is given, or else the one on screen. */
  chatCommand: <Args extends unknown[]>(
    id: string,
    run: (document: vscode.TextDocument, ...args: Args) => unknown,
  ) => void;
}

export function createServices(context: vscode.ExtensionContext): Services {
  const log = vscode.window.createOutputChannel('Chatfile', { log: true });
  const endpoints = new Endpoints(context);
  const runs = new Runs(() => services);
  context.subscriptions.push(runs, endpoints, log);
  const services: Services = {
    context,
    log,
    endpoints,
    runs,
    command: (id, run) => context.subscriptions.push(vscode.commands.registerCommand(id, run)),
    chatCommand: (id, run) =>
      services.command(id, async (target?: unknown, ...args: never[]) => {
        const document = await chatDocumentFor(target);
        return document && run(document, ...(args as never));
      }),
  };
  return services;
}
