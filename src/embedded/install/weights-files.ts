import { rename } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { discardBody, whyDownloadFailed } from '../../http/download';
import type { FetchResponse } from '../../http/types';
import { parseValue } from '../../json/parse';
import { valueAt } from '../../json/path';
import { asArray, asNumber, asString } from '../../json/value';
import { Unloadable } from '../../prompt/source/files';
import { hubRefusal, requestFromHub } from '../../prompt/source/hub';
import { offlineProblem } from '../../prompt/source/hub-cache';
import { hubAddress, hubAuthorization, isHubOffline } from '../../prompt/source/hub-settings';
import type { HubLogin } from '../../prompt/source/types';
import { isGguf, type HubWeights } from '../../prompt/source/weights';
import type { Download } from './download';

const LISTING_SECONDS = 90;

interface Listing {
  revision: string;
  files: { path: string; bytes: number; sha256: string }[];
}

/** The default model is one known file. Any other is checked against the hash that the hub lists for it. */
const PINNED = new Map<string, Listing>([
  [
    'ggml-org/SmolLM3-3B-GGUF:Q4_K_M',
    {
      revision: '4965cb60b150737b68a0408c36aeefb65078f894',
      files: [
        {
          path: 'SmolLM3-Q4_K_M.gguf',
          bytes: 1_915_305_312,
          sha256: '8334b850b7bd46238c16b0c550df2138f0889bf433809008cc17a8b05761863e',
        },
      ],
    },
  ],
]);

/** The quantization ends a file's name, or comes before the number of its part. */
const QUANTIZATION = /[-._/]((?:UD-)?(?:[IT]?Q\d\w*|B?F(?:P?16|32)|MXFP4\w*))(?:-\d{5}-of-\d{5})?\.gguf$/i;
const PART = /-\d{5}-of-\d{5}\.gguf$/i;

export async function weightsDownload(weights: HubWeights, hub: HubLogin): Promise<Download> {
  const { repo, quantization, folder } = weights;
  const name = `hf:${repo}:${quantization}`;
  if (isHubOffline()) throw offlineProblem(name);
  if (!URL.canParse(hubAddress()))
    throw new Unloadable('HF_ENDPOINT is not an address. Write it with https:// at its start.');
  const { revision, files } = PINNED.get(`${repo}:${quantization}`) ?? (await listWeights(weights, hub));
  // The hash is in the name, so a download is never resumed after the hub's file has changed.
  const unfinished = `${folder}.download-${files[0]!.sha256.slice(0, 8)}`;
  return {
    kind: 'model',
    name,
    origin: new URL(hubAddress()).origin,
    folder,
    files: files.map((file) => ({
      url: `${hubAddress()}/${repo}/resolve/${revision}/${file.path.split('/').map(encodeURIComponent).join('/')}`,
      authorization: hubAuthorization(hub.token),
      target: path.join(unfinished, path.basename(file.path)),
      bytes: file.bytes,
      algorithm: 'sha256',
      digest: file.sha256,
      refusal: (response: FetchResponse) => hubRefusal(response, { repo, revision }, hub),
    })),
    diskFactor: 1,
    finish: () => rename(unfinished, folder),
  };
}

async function listWeights({ repo, quantization }: HubWeights, hub: HubLogin): Promise<Listing> {
  const all = (await listFiles(repo, hub)).filter((file) => isGguf(file.path) && !/mmproj/i.test(file.path));
  const quantizationOf = (file: { path: string }): string | undefined =>
    QUANTIZATION.exec(`/${file.path}`)?.[1]?.toUpperCase();
  const [first] = all.filter((file) => quantizationOf(file) === quantization);
  if (!first) {
    const offered = [...new Set(all.flatMap((file) => quantizationOf(file) ?? []))];
    const advice =
      offered.length > 0
        ? `It has: ${offered.join(', ')}.`
        : 'Name a repository of GGUF files, such as one whose name ends in -GGUF.';
    throw new Unloadable(`hf:${repo} has no GGUF file for ${quantization}. ${advice}`);
  }
  const files = all.filter((file) => file.path.replace(PART, '') === first.path.replace(PART, ''));
  if (files.some(({ sha256, bytes }) => !/^[\da-f]{64}$/.test(sha256) || !(bytes > 0))) {
    throw new Unloadable(
      `${hubAddress()} lists no hash for ${first.path}, so it cannot be checked. Download it yourself, and name its path.`,
    );
  }
  return { revision: 'main', files };
}

async function listFiles(repo: string, hub: HubLogin): Promise<Listing['files']> {
  const signal = AbortSignal.any([hub.signal, AbortSignal.timeout(LISTING_SECONDS * 1000)]);
  try {
    const response = await requestFromHub(`${hubAddress()}/api/models/${repo}/tree/main?recursive=true`, {
      ...hub,
      signal,
    });
    if (response.status !== 200 || !response.body) {
      await discardBody(response);
      throw hubRefusal(response, { repo, revision: 'main' }, hub);
    }
    return (asArray(parseValue(await text(response.body))) ?? []).map((entry) => ({
      path: asString(valueAt(entry, ['path'])) ?? '',
      bytes: asNumber(valueAt(entry, ['lfs', 'size']) ?? valueAt(entry, ['size'])) ?? 0,
      sha256: asString(valueAt(entry, ['lfs', 'oid'])) ?? '',
    }));
  } catch (error) {
    if (error instanceof Unloadable) throw error;
    throw new Unloadable(`Cannot list the files of hf:${repo} at ${hubAddress()}: ${whyDownloadFailed(error)}.`);
  }
}
