import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Ready } from '../../view/protocol';
import { notify } from '../notify';
import type { Services } from '../services';

export interface PageOptions<In> {
  /** The bundle of `src/webview/NAME.page.tsx`. */
  name: string;
  title: string;
  /** Gets `ready` when the page has loaded or reloaded. Until then it has nothing, and hears nothing. */
  receive: (message: In | Ready) => unknown;
}

/** Loads one of our pages into a webview, for as long as that lives. Gives the function that posts to it. */
export function hostPage<In extends { type: string }, Out>(
  { context, log }: Services,
  webview: vscode.Webview,
  { name, title, receive }: PageOptions<In>,
): (message: Out) => void {
  const folder = vscode.Uri.joinPath(context.extensionUri, 'dist', 'webview');
  const asset = (file: string): string => escape(webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString());
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
  webview.onDidReceiveMessage(async (message: In | Ready) => {
    try {
      await receive(message);
    } catch (error) {
      log.error(error as Error);
      void notify('Error', (error as Error).message);
    }
  });
  const nonce = randomBytes(18).toString('base64');
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  // Each file is a round trip through the editor, and the code that pages share would otherwise wait for the page's own.
  const shared = readdirSync(folder.fsPath).filter((file) => /^chunk-.*\.js$/.test(file));
  const preloads = shared.map((file) => `<link rel="modulepreload" nonce="${nonce}" href="${asset(file)}">`);
  webview.html = `<!doctype html>
<html lang="${escape(vscode.env.language)}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(title)}</title>
<link rel="stylesheet" href="${asset(`${name}.page.css`)}">
${preloads.join('\n')}
<script type="module" nonce="${nonce}" src="${asset(`${name}.page.js`)}"></script>
</head>
<body><div id="root" data-l10n="${escape(JSON.stringify(vscode.l10n.bundle ?? {}))}"></div></body>
</html>`;
  return (message) => void webview.postMessage(message);
}

export function tabIcon({ context }: Services): { light: vscode.Uri; dark: vscode.Uri } {
  const icon = (theme: string): vscode.Uri => vscode.Uri.joinPath(context.extensionUri, 'media', `file-${theme}.svg`);
  return { light: icon('light'), dark: icon('dark') };
}

function escape(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
