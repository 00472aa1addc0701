import { createHash } from 'node:crypto';
import { constants, createReadStream, existsSync, statSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { discardBody, requestFile, type DownloadOptions } from '../../http/download';
import type { FetchResponse } from '../../http/types';
import { Watchdog } from '../../http/watchdog';

/** Longer than the longest wait after a rate limit. */
const IDLE_SECONDS = 90;

/** A file whose size and hash are known before it is fetched. */
export interface CheckedFile {
  url: string;
  authorization: string | undefined;
  /** Where it goes. Nothing is at this path until the file is whole and its hash is right. */
  target: string;
  bytes: number;
  algorithm: 'sha256' | 'sha512';
  /** In hexadecimal. */
  digest: string;
  /** Says why the server would not give it. */
  refusal: (response: FetchResponse) => Error;
}

/** How much of the file an earlier download left on disk. */
export function bytesOnDisk({ target, bytes }: CheckedFile): number {
  if (existsSync(target)) return bytes;
  return Math.min(bytes, statSync(partOf(target), { throwIfNoEntry: false })?.size ?? 0);
}

/** Fetches what is missing of the file, and checks all of it. `onProgress` is told how many bytes are on disk. */
export async function downloadChecked(
  file: CheckedFile,
  options: Pick<DownloadOptions, 'fetch' | 'signal'>,
  onProgress: (bytes: number) => void,
): Promise<void> {
  const { target } = file;
  if (existsSync(target)) return;
  await mkdir(path.dirname(target), { recursive: true });
  const watchdog = new Watchdog(options.signal);
  try {
    options.signal.throwIfAborted();
    // A connection that breaks after some progress is taken up again, so a long download survives a poor network.
    for (let had = bytesOnDisk(file); had < file.bytes; had = bytesOnDisk(file)) {
      watchdog.hangUpAfter(IDLE_SECONDS * 1000);
      const failure = await fetchRest(file, had, options.fetch, watchdog, onProgress).catch((error: Error) => error);
      if (watchdog.signal.aborted) throw new Error(`nothing came for ${IDLE_SECONDS} seconds`);
      if (bytesOnDisk(file) === had) throw failure ?? new Error(`${path.basename(target)} ended early`);
    }
  } finally {
    watchdog.dispose();
  }
  if (existsSync(target)) return;
  const hash = createHash(file.algorithm);
  await pipeline(createReadStream(partOf(target), { highWaterMark: 2 ** 20 }), hash, { signal: options.signal });
  if ((hash.read() as Buffer).toString('hex') === file.digest) return rename(partOf(target), target);
  await rm(partOf(target), { force: true });
  throw new Error(`${path.basename(target)} does not have the expected hash, so it was deleted`);
}

/** Bytes are written at their own positions, so two processes that fetch one file at once do it no harm. */
async function fetchRest(
  file: CheckedFile,
  from: number,
  fetch: DownloadOptions['fetch'],
  watchdog: Watchdog,
  onProgress: (bytes: number) => void,
): Promise<void> {
  const response = await requestFile(file.url, {
    fetch,
    signal: watchdog.signal,
    authorization: file.authorization,
    from,
  });
  if (response.status !== 200 && response.status !== 206) {
    await discardBody(response);
    throw file.refusal(response);
  }
  let position = response.status === 206 ? from : 0;
  const part = await open(partOf(file.target), constants.O_CREAT | constants.O_WRONLY);
  await pipeline(
    async function* () {
      for await (const chunk of response.body ?? []) {
        watchdog.hangUpAfter(IDLE_SECONDS * 1000);
        yield chunk;
        onProgress(Math.min(file.bytes, (position += chunk.length)));
        // A server that sends more than was promised fails the hash, and must not fill the disk first.
        if (position > file.bytes) return;
      }
    },
    part.createWriteStream({ start: position }),
  );
}

function partOf(target: string): string {
  return `${target}.part`;
}
