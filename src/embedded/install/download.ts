import { existsSync } from 'node:fs';
import { mkdir, statfs } from 'node:fs/promises';
import path from 'node:path';
import pLimit from 'p-limit';
import { ok, problem, type Problem, type Result } from '../../common/result';
import { whyDownloadFailed } from '../../http/download';
import type { Fetch } from '../../http/types';
import { Unloadable } from '../../prompt/source/files';
import { describeBytes } from '../bytes';
import { bytesOnDisk, downloadChecked, type CheckedFile } from './checked-file';

const PARALLEL_FILES = 8;

/** The engine or a model, as the files that it is made from. */
export interface Download {
  kind: 'engine' | 'model';
  name: string;
  /** The server that it comes from. */
  origin: string;
  /** Where it ends up. */
  folder: string;
  files: CheckedFile[];
  /** How many times its size it needs on disk. */
  diskFactor: number;
  /** Makes the folder out of the checked files. */
  finish(signal: AbortSignal): Promise<void>;
}

export interface Progress {
  download: Download;
  bytes: number;
  total: number;
}

function sizeOf({ files }: Download): number {
  return sum(files.map(({ bytes }) => bytes));
}

export function bytesToFetch(download: Download): number {
  return sizeOf(download) - sum(download.files.map(bytesOnDisk));
}

/** Says before anything is fetched that the downloads will not fit. */
export async function lackOfSpace(downloads: readonly Download[]): Promise<Problem<'setup'> | undefined> {
  const needed = sum(downloads.map((each) => bytesToFetch(each) + sizeOf(each) * (each.diskFactor - 1)));
  const place = path.dirname(downloads[0]!.folder);
  const advice = 'or set XDG_CACHE_HOME to another folder';
  try {
    await mkdir(place, { recursive: true });
    const { bavail, bsize } = await statfs(place);
    if (bavail * bsize >= needed) return undefined;
    const sizes = `it needs ${describeBytes(needed)}, and ${place} has ${describeBytes(bavail * bsize)} free`;
    return problem('setup', `There is too little disk space for the embedded model: ${sizes}. Free some, ${advice}.`);
  } catch (error) {
    return problem(
      'setup',
      `Cannot keep the embedded model in ${place} (${(error as Error).message}). Mend that, ${advice}.`,
    );
  }
}

/** What has arrived stays on disk after a failure or Stop, and the next call goes on from there. */
export async function fetchDownload(
  download: Download,
  { fetch, signal: stop }: { fetch: Fetch; signal: AbortSignal },
  report: (progress: Progress) => void,
): Promise<Result<void, Problem<'setup' | 'stopped'>>> {
  const { kind, name, origin, files, folder } = download;
  const [arrived, total] = [files.map(bytesOnDisk), sizeOf(download)];
  const failed = new AbortController();
  const signal = AbortSignal.any([stop, failed.signal]);
  const fetchFile = (file: CheckedFile, i: number): Promise<void> =>
    downloadChecked(file, { fetch, signal }, (bytes) => {
      arrived[i] = bytes;
      report({ download, bytes: sum(arrived), total });
    }).catch((error: unknown) => failed.abort(error));
  try {
    await pLimit(PARALLEL_FILES).map(files, fetchFile);
    signal.throwIfAborted();
    await download.finish(signal);
  } catch (error) {
    // Another window or command may have finished the same download, and taken its files away.
    if (existsSync(folder)) return ok(undefined);
    if (stop.aborted) return problem('stopped', 'The download was stopped. The next run goes on from where it ended.');
    if (error instanceof Unloadable) return problem('setup', error.message);
    const reason = (error as NodeJS.ErrnoException).code === 'ENOSPC' ? 'the disk is full' : whyDownloadFailed(error);
    return problem(
      'setup',
      `Cannot download the ${kind} (${name}) from ${origin}: ${reason}. The next run goes on from where it ended.`,
    );
  }
  return ok(undefined);
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
