// The variables and files through which Hugging Face's own tools are set up:
// https://huggingface.co/docs/huggingface_hub/package_reference/environment_variables
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

export function hubAddress(): string {
  return (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
}

export function isHubOffline(): boolean {
  return isOn(process.env.HF_HUB_OFFLINE || process.env.TRANSFORMERS_OFFLINE);
}

/** The header for the token that the user gave us, or else for the one that `hf auth login` saved. */
export function hubAuthorization(given: string | undefined): string | undefined {
  const file = process.env.HF_TOKEN_PATH || path.join(hubHome(), 'token');
  const token = given ?? (isOn(process.env.HF_HUB_DISABLE_IMPLICIT_TOKEN) ? undefined : firstLineOf(file));
  return token && `Bearer ${token}`;
}

/** The folder in which transformers or `hf download` left this revision of a model, if they did. */
export function hubSnapshot(repo: string, revision: string): string | undefined {
  const cache = process.env.HF_HUB_CACHE || path.join(hubHome(), 'hub');
  const home = path.join(cache, `models--${repo.replace('/', '--')}`);
  if (revision.includes('..')) return undefined;
  const folder = path.join(home, 'snapshots', firstLineOf(path.join(home, 'refs', revision)) ?? revision);
  return existsSync(folder) ? folder : undefined;
}

/** A path in the folder where Chatfile keeps what it downloads. */
export function cachePath(...names: string[]): string {
  return path.join(userCache(), 'chatfile', ...names);
}

function hubHome(): string {
  return process.env.HF_HOME || path.join(userCache(), 'huggingface');
}

function userCache(): string {
  return process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache');
}

function isOn(value = ''): boolean {
  return /^(?:1|on|yes|true)$/i.test(value);
}

function firstLineOf(file: string): string | undefined {
  try {
    return /\S+/.exec(readFileSync(file, 'utf8'))?.[0];
  } catch {
    return undefined;
  }
}
