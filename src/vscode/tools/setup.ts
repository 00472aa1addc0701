import path from 'node:path';
import * as vscode from 'vscode';
import type { HandlerSetup } from '../../handlers/kind';
import type { Services } from '../services';
import { scopeOf } from './approvals';

/** The part of the Python extension's API that we use: https://github.com/microsoft/vscode-python/wiki/Python-Environment-APIs */
interface PythonApi {
  environments: {
    getActiveEnvironmentPath(resource: vscode.Uri): { path: string };
    resolveEnvironment(environment: { path: string }): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
  };
}

export function setupFor({ endpoints, log }: Services, uri: vscode.Uri): HandlerSetup {
  return {
    scope: scopeOf(uri),
    keyVariables: endpoints.keyVariables,
    fetch: (url, init) => fetch(url, init),
    log: (source, line) => log.info(`[${source}] ${asLink(line)}`),
    python: () => chosenPython(uri),
    search: async (request, signal) => (await import('../documents/search')).searchInWorker(request, signal),
  };
}

/** The log makes a link of `path:line` only if the path has no spaces, and of `path(line)` always. */
function asLink(line: string): string {
  return line.replace(/^(\s+(?:File|at) .+?\.\w+):(\d+)(?::\d+)?/, '$1($2)');
}

async function chosenPython(uri: vscode.Uri): Promise<string | undefined> {
  const setting = vscode.workspace.getConfiguration('chatfile', uri).get<string>('pythonPath');
  if (setting) {
    const workspace = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? scopeOf(uri).folder;
    const isName = path.basename(setting) === setting;
    return isName ? setting : path.resolve(workspace, setting.replace('${workspaceFolder}', '.'));
  }
  try {
    const { environments } = (await vscode.extensions.getExtension<PythonApi>('ms-python.python')?.activate()) ?? {};
    return (await environments?.resolveEnvironment(environments.getActiveEnvironmentPath(uri)))?.executable.uri?.fsPath;
  } catch {
    // Another extension's failure only means that we look for ourselves.
    return undefined;
  }
}
