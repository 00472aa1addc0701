import * as vscode from 'vscode';
import { Endpoints } from './endpoints/registry';
import { Runs } from './run/registry';

/** What features share and holds state. Whatever must be disposed goes in `context.subscriptions`. */
export interface Services {
  context: vscode.ExtensionContext;
  /** The Chatfile output channel. Never give it a secret. */
  log: vscode.LogOutputChannel;
  endpoints: Endpoints;
  runs: Runs;
  /** Registers a command for as long as the extension is active. */
  command: <Args extends unknown[]>(id: string, run: (...args: Args) => unknown) => void;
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
  };
  return services;
}
