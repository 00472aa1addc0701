import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { Unloadable } from './files';
import type { HubAccess } from './types';

const HUB_NAME = /^hf:(\w[\w.-]*(?:\/\w[\w.-]*)?)(?:@(\w[\w./-]*))?$/;

/** The folder that holds `hf:org/model` or `hf:org/model@revision`, downloaded first if that is due and allowed. */
export async function hubFolder(written: string, hub: HubAccess | undefined): Promise<string> {
  const [, repo, revision = 'main'] = HUB_NAME.exec(written) ?? [];
  if (repo === undefined) throw new Unloadable(`"${written}" is not a model's name. Write hf:org/model.`);
  const cache = process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache');
  const folder = path.join(cache, 'chatfile', 'hub', encodeURIComponent(`${repo}@${revision}`));
  if (existsSync(folder) && !hub?.refresh) return folder;
  if (!hub) throw new Unloadable(`${written} has not been downloaded yet.`, 'not-loaded');
  const { downloadModel } = await import('./hub');
  await downloadModel({ repo, revision }, folder, hub);
  return folder;
}
