import path from 'node:path';
import * as vscode from 'vscode';
import type { HandlerSetup } from '../../handlers/kind';
import { openWebPage } from '../open-web-page';
import { foldersOnDisk, scopeOf } from '../scope';
import type { Services } from '../services';

/** The part of the Python extension's API that we use: https://github.com/microsoft/vscode-python/wiki/Python-Environment-APIs */
interface PythonApi {
  environments: {
    getActiveEnvironmentPath(resource: vscode.Uri): { path: string };
    resolveEnvironment(environment: { path: string }): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
  };
}

export function setupFor({ endpoints, log }: Services, uri: vscode.Uri): HandlerSetup {
  const scope = scopeOf(uri);
  return {
    scope,
    keyVariables: endpoints.keyVariables,
    fetch: (url, init) => fetch(url, init),
    log: (source, line) => log.info(`[${source}] ${asLink(line)}`),
    logins: {
      find: (server) => endpoints.keys.findLogin(server),
      store: (server, credentials) => endpoints.keys.storeLogin(server, credentials),
      openPage: openSignInPage,
    },
    // By folder, so that an untitled chat gets the settings of the one that its paths start from.
    python: () => chosenPython(vscode.Uri.file(scope.folder)),
    search: async (request, signal) => (await import('../documents/search')).searchInWorker(request, signal),
  };
}

async function openSignInPage(page: URL, host: string): Promise<void> {
  const question = vscode.l10n.t('The MCP server at {0} asks you to sign in, at {1}.', host, page.host);
  const isAgreed = await vscode.window.showInformationMessage(question, { modal: true }, vscode.l10n.t('Sign In'));
  if (!isAgreed) throw new Error('it was declined.');
  // In a remote window, this forwards the port that the browser will come back to.
  await vscode.env.asExternalUri(vscode.Uri.parse(page.searchParams.get('redirect_uri') ?? page.origin));
  // The user may copy the address instead of opening it, so the wait goes on either way.
  await openWebPage(page.href);
}

/** The log makes a link of `path:line` only if the path has no spaces, and of `path(line)` always. */
function asLink(line: string): string {
  return line.replace(/^(\s+(?:File|at) .+?\.\w+):(\d+)(?::\d+)?/, '$1($2)');
}

async function chosenPython(folder: vscode.Uri): Promise<string | undefined> {
  const setting = vscode.workspace.getConfiguration('chatfile', folder).get<string>('pythonPath');
  if (setting) {
    const workspace = (vscode.workspace.getWorkspaceFolder(folder)?.uri ?? foldersOnDisk()[0] ?? folder).fsPath;
    const isName = path.basename(setting) === setting;
    return isName ? setting : path.resolve(workspace, setting.replace('${workspaceFolder}', '.'));
  }
  try {
    const { environments } = (await vscode.extensions.getExtension<PythonApi>('ms-python.python')?.activate()) ?? {};
    return (await environments?.resolveEnvironment(environments.getActiveEnvironmentPath(folder)))?.executable.uri
      ?.fsPath;
  } catch {
    // Another extension's failure only means that we look for ourselves.
    return undefined;
  }
}
