import { ok, problem, type Problem, type Result } from '../../common/result';
import { untilAborted } from '../../http/until-aborted';
import { Unloadable } from '../../prompt/source/files';
import type { HubAccess } from '../../prompt/source/types';
import type { HubWeights } from '../../prompt/source/weights';
import { fetchDownload, lackOfSpace, type Download, type Progress } from './download';
import { engineDownload } from './engine-files';
import { weightsDownload } from './weights-files';

export type Installed = Result<void, Problem<'setup' | 'stopped'>>;

/** How the editor or the command line takes part in a download. */
export interface Installer extends Pick<HubAccess, 'fetch' | 'token'> {
  /** Asks the user, naming each download's size. */
  confirm(downloads: readonly Download[]): Promise<boolean>;
  /** Shows the work's progress. `cancelled` aborts if the user cancels it there. */
  withProgress(
    work: (report: (progress: Progress) => void, cancelled?: AbortSignal) => Promise<Installed>,
  ): Promise<Installed>;
}

export interface Missing {
  engine: boolean;
  weights: HubWeights | undefined;
}

/** Gets what is missing, after one question for all of it. */
export async function install(missing: Missing, installer: Installer, signal: AbortSignal): Promise<Installed> {
  const { fetch, token } = installer;
  const downloads: Download[] = [];
  try {
    if (missing.engine) downloads.push(await engineDownload());
    if (missing.weights) downloads.push(await weightsDownload(missing.weights, { fetch, token, signal }));
  } catch (error) {
    if (!(error instanceof Unloadable)) throw error;
    return signal.aborted ? problem('stopped', 'Stopped.') : problem('setup', error.message);
  }
  const lack = await lackOfSpace(downloads);
  if (lack) return lack;
  // A dialog cannot be taken back, and the next run must not wait behind one whose run was stopped.
  if (!(await untilAborted(installer.confirm(downloads), signal))) {
    if (signal.aborted) return problem('stopped', 'Stopped.');
    return problem(
      'setup',
      'The embedded endpoint needs a download, which was not allowed. Allow it, or choose another endpoint.',
    );
  }
  return installer.withProgress(async (report, cancelled) => {
    const either = cancelled ? AbortSignal.any([signal, cancelled]) : signal;
    for (const download of downloads) {
      const fetched = await fetchDownload(download, { fetch, signal: either }, report);
      if (!fetched.ok) return fetched;
    }
    return ok(undefined);
  });
}
