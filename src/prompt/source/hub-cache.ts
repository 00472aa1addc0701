import { existsSync } from 'node:fs';
import { Unloadable } from './files';
import { cachePath, hubSnapshot, isHubOffline } from './hub-settings';
import type { HubAccess } from './types';

const HUB_NAME = /^hf:(\w[\w.-]*(?:\/\w[\w.-]*)?)(?:@(\w[\w./-]*))?$/;

/** The folder that holds `hf:org/model` or `hf:org/model@revision`, downloaded first if that is due and allowed. */
export async function hubFolder(written: string, hub: HubAccess | undefined): Promise<string> {
  const [, repo, revision = 'main'] = HUB_NAME.exec(written) ?? [];
  if (repo === undefined) throw new Unloadable(`"${written}" is not a model's name. Write hf:org/model.`);
  const folder = cachePath('hub', encodeURIComponent(`${repo}@${revision}`));
  if (existsSync(folder) && (!hub?.refresh || isHubOffline())) return folder;
  if (isHubOffline()) {
    const snapshot = hubSnapshot(repo, revision);
    if (snapshot) return snapshot;
    throw offlineProblem(written);
  }
  if (!hub) throw new Unloadable(`${written} has not been downloaded yet.`, 'not-loaded');
  const { downloadModel } = await import('./hub');
  await downloadModel({ repo, revision }, folder, hub);
  return folder;
}

export function offlineProblem(written: string): Unloadable {
  return new Unloadable(
    `${written} has not been downloaded, and HF_HUB_OFFLINE is set. Unset it to download the model.`,
  );
}
