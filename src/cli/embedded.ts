import { describeBytes } from '../embedded/bytes';
import { embeddedEndpoint } from '../embedded/endpoint';
import { bytesToFetch, type Download, type Progress } from '../embedded/install/download';
import type { Installer } from '../embedded/install/install';
import type { EndpointOptions } from '../endpoints/endpoint';
import type { Endpoint } from '../endpoints/types';
import type { Target } from '../profiles/types';
import { permissionFor } from '../trust/permission';
import { cliFetch } from './fetch';
import { ProgressBar } from './progress-bar';

/** The user's answers, so that a command with many files asks about one download once. */
const answers = new Map<string, Promise<boolean>>();

/** Downloads are approved as everything else is: on the terminal, or with `--trust`. */
export function connectEmbedded(target: Target, options: Partial<EndpointOptions>): Endpoint {
  const installer: Installer = {
    fetch: cliFetch,
    token: options.templates?.hub?.token,
    confirm(downloads) {
      const permission = permissionFor(
        'The embedded endpoint runs a model on this machine. It first downloads:',
        downloads.map(describe),
      );
      if (!answers.has(permission.fingerprint))
        answers.set(permission.fingerprint, options.templates?.approve(permission) ?? Promise.resolve(false));
      return answers.get(permission.fingerprint)!;
    },
    withProgress(work) {
      const bar = new ProgressBar();
      return work(process.stderr.isTTY ? onBar(bar) : inLines()).finally(() => bar.clear());
    },
  };
  return embeddedEndpoint(target, installer, options);
}

function describe(download: Download): string {
  const { kind, name, origin, folder } = download;
  return `The ${kind} ${name}: ${describeBytes(bytesToFetch(download))} from ${origin}, kept in ${folder}`;
}

function label({ download, total }: Progress, share: number): string {
  return `Downloading the ${download.kind}: ${Math.floor(100 * share)}% of ${describeBytes(total)}`;
}

function onBar(bar: ProgressBar): (progress: Progress) => void {
  return (progress) => bar.update(progress.bytes / progress.total, label(progress, progress.bytes / progress.total));
}

/** A log gets a line for each quarter. */
function inLines(): (progress: Progress) => void {
  let last = '';
  return (progress) => {
    const line = label(progress, Math.floor((4 * progress.bytes) / progress.total) / 4);
    if (line !== last) console.error((last = line));
  };
}
