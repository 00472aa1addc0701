import * as vscode from 'vscode';
import { describeBytes } from '../../embedded/bytes';
import { embeddedEndpoint } from '../../embedded/endpoint';
import { bytesToFetch, type Download } from '../../embedded/install/download';
import type { Installer } from '../../embedded/install/install';
import type { EndpointOptions } from '../../endpoints/endpoint';
import type { Endpoint } from '../../endpoints/types';
import type { Target } from '../../profiles/types';

export function connectEmbedded(target: Target, options: Partial<EndpointOptions> = {}): Endpoint {
  // The global `fetch` is the extension host's, which follows VS Code's proxy and certificate settings.
  return embeddedEndpoint(target, { fetch, token: options.templates?.hub?.token, confirm, withProgress }, options);
}

async function confirm(downloads: readonly Download[]): Promise<boolean> {
  const total = describeBytes(downloads.reduce((sum, each) => sum + bytesToFetch(each), 0));
  const lines = downloads.map((download) => {
    const facts = [download.name, describeBytes(bytesToFetch(download)), new URL(download.origin).host];
    return download.kind === 'engine'
      ? vscode.l10n.t('The engine, {0}: {1} from {2}', ...facts)
      : vscode.l10n.t('The model, {0}: {1} from {2}', ...facts);
  });
  const detail = [...lines, vscode.l10n.t('This happens once. After that it needs no key and no network.')].join(
    '\n\n',
  );
  const question = vscode.l10n.t('Download {0} to run a model on this machine?', total);
  return (
    (await vscode.window.showInformationMessage(question, { modal: true, detail }, vscode.l10n.t('Download'))) !==
    undefined
  );
}

const withProgress: Installer['withProgress'] = async (work) =>
  vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, cancellable: true },
    (progress, token) => {
      const cancel = new AbortController();
      token.onCancellationRequested(() => cancel.abort());
      // Each report crosses to the window, so there is one for each percent.
      let shown: { download?: Download; percent: number } = { percent: 0 };
      return work(({ download, bytes, total }) => {
        const percent = Math.floor((100 * bytes) / total);
        if (download === shown.download && percent === shown.percent) return;
        const sizes = [describeBytes(bytes), describeBytes(total)];
        const message =
          download.kind === 'engine'
            ? vscode.l10n.t('Downloading the engine: {0} of {1}', ...sizes)
            : vscode.l10n.t('Downloading the model: {0} of {1}', ...sizes);
        progress.report({ message, increment: percent - shown.percent });
        shown = { download, percent };
      }, cancel.signal);
    },
  );
