import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { discardBody, requestFile, whyDownloadFailed } from '../../http/download';
import type { FetchResponse } from '../../http/types';
import { parseValue } from '../../json/parse';
import { valueAt } from '../../json/path';
import { asArray, asString } from '../../json/value';
import { MAX_MEGABYTES, Unloadable } from './files';
import { MODEL_FILES, TEKKEN_FILE, TEMPLATE_FOLDER, TOKENIZER_FILE } from './folder';
import { hubAddress, hubAuthorization } from './hub-settings';
import type { HubAccess, HubLogin } from './types';

interface HubModel {
  repo: string;
  revision: string;
}

/** Longer than the longest wait after a rate limit. */
const IDLE_SECONDS = 90;

/** Fetches a model's small files, never its weights. The folder appears whole or not at all. */
export async function downloadModel(model: HubModel, folder: string, given: HubAccess): Promise<void> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), IDLE_SECONDS * 1000);
  const progress: HubAccess['progress'] = (file, bytes, total) => {
    if (bytes > MAX_MEGABYTES * 2 ** 20) throw new Error(`${file} is larger than ${MAX_MEGABYTES} MB`);
    timer.refresh();
    given.progress(file, bytes, total);
  };
  const hub = { ...given, progress, signal: AbortSignal.any([given.signal, silence.signal]) };
  const home = hubAddress();
  const revision = encodeURIComponent(model.revision);
  let scratch: string | undefined;
  let discardScratch: (() => void) | undefined;
  const save = async (url: string, file: string): Promise<boolean> => {
    const response = await requestFromHub(url, hub);
    if (response.status === 200) await writeBody(response, path.join(scratch!, file), file, hub);
    else await discardBody(response);
    if (response.status !== 200 && !isAbsentFile(response)) throw hubRefusal(response, model, hub);
    return response.status === 200;
  };
  try {
    await mkdir(path.dirname(folder), { recursive: true });
    scratch = await mkdtemp(`${folder}.part-`);
    discardScratch = (await import('../../files/leftovers')).temporary(scratch);
    await mkdir(path.join(scratch, TEMPLATE_FOLDER));
    const fetchFile = (file: string): Promise<boolean> =>
      save(`${home}/${model.repo}/resolve/${revision}/${file}`, file);
    const found: boolean[] = [];
    for (const file of MODEL_FILES) found.push(await fetchFile(file));
    if (!found[MODEL_FILES.indexOf(TOKENIZER_FILE)]) found.push(await fetchFile(TEKKEN_FILE));
    if (!found.includes(true)) {
      throw new Unloadable(`hf:${model.repo} does not exist, or has no tokenizer files. Check its name.`);
    }
    const listing = await requestFromHub(`${home}/api/models/${model.repo}/tree/${revision}/${TEMPLATE_FOLDER}`, hub);
    for (const file of await namedTemplates(listing, scratch, hub)) await fetchFile(file);
    await rm(folder, { recursive: true, force: true });
    await rename(scratch, folder);
  } catch (error) {
    if (error instanceof Unloadable) throw error;
    const stopped = given.signal.aborted ? 'it was stopped' : `nothing came for ${IDLE_SECONDS} seconds`;
    const reason = hub.signal.aborted ? stopped : whyDownloadFailed(error);
    throw new Unloadable(`Cannot download hf:${model.repo} from ${home}: ${reason}.`, 'not-loaded');
  } finally {
    clearTimeout(timer);
    discardScratch?.();
  }
}

export function requestFromHub(url: string, { fetch, signal, token }: HubLogin): Promise<FetchResponse> {
  return requestFile(url, { fetch, signal, authorization: hubAuthorization(token) });
}

function writeBody({ body, headers }: FetchResponse, target: string, file: string, hub: HubAccess): Promise<void> {
  const total = headers.get('content-encoding') ? undefined : Number(headers.get('content-length')) || undefined;
  return pipeline(async function* () {
    let bytes = 0;
    for await (const chunk of body ?? []) {
      hub.progress(file, (bytes += chunk.length), total);
      yield chunk;
    }
  }, createWriteStream(target));
}

/** Mirrors often serve no listing; the model then has its main template only. */
async function namedTemplates(listing: FetchResponse, scratch: string, hub: HubAccess): Promise<string[]> {
  if (listing.status !== 200) return discardBody(listing).then(() => []);
  const file = path.join(scratch, 'listing.json');
  await writeBody(listing, file, TEMPLATE_FOLDER, hub);
  const entries = asArray(parseValue(await readFile(file, 'utf8'))) ?? [];
  const isTemplate = new RegExp(`^${TEMPLATE_FOLDER}/[\\w-]+\\.jinja$`);
  return entries.map((entry) => asString(valueAt(entry, ['path'])) ?? '').filter((entry) => isTemplate.test(entry));
}

function isAbsentFile({ status, headers }: FetchResponse): boolean {
  return status === 404 && (headers.get('x-error-code') ?? 'EntryNotFound') === 'EntryNotFound';
}

/** Why the hub would not give a model's file, and what to do about it. */
export function hubRefusal(
  { status, headers }: FetchResponse,
  { repo, revision }: HubModel,
  hub: HubLogin,
): Unloadable {
  const code = headers.get('x-error-code');
  if (code === 'RevisionNotFound') return new Unloadable(`hf:${repo} has no revision "${revision}".`);
  if (status !== 401 && status !== 403 && status !== 404) {
    return new Unloadable(`Cannot download hf:${repo}: the hub answered ${status}. Try again.`, 'not-loaded');
  }
  const state = code === 'GatedRepo' ? 'is gated' : 'is gated or private, or does not exist';
  const next = hubAuthorization(hub.token)
    ? 'Your Hugging Face token has no access to it: accept the terms on its page, or use another token.'
    : 'Accept the terms on its page, and set a Hugging Face token (HF_TOKEN, or "hf auth login").';
  return new Unloadable(`hf:${repo} ${state} (HTTP ${status}). ${next}`, 'gated');
}
