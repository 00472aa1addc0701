import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';

/** For any text that is held whole: a file, or one record of a data set. */
export const MAX_MEGABYTES = 100;

/** A file's name, or a stream such as standard input. */
type Source = string | AsyncIterable<Buffer>;

/** Throws on bytes that are not UTF-8: guessing would corrupt the file when it is written back. Keeps a byte-order mark. */
export async function readTextFile(file: Source): Promise<string> {
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await readBytes(file, MAX_MEGABYTES));
}

/** Throws past the limit: at once for a file, and on reaching it for a pipe or a device, which tells no size. */
export async function readBytes(file: Source, maxMegabytes: number): Promise<Buffer> {
  const allow = (size: number): void => {
    if (size > maxMegabytes * 2 ** 20) throw tooLarge('it', maxMegabytes);
  };
  if (typeof file === 'string') {
    const stats = await stat(file);
    allow(stats.size);
    return stats.isFile() && stats.size > 0 ? readFile(file) : readBytes(createReadStream(file), maxMegabytes);
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file) {
    allow((size += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** It has a code, as the system's errors have, so that callers can tell it from a bug. */
export function tooLarge(what: string, maxMegabytes: number): NodeJS.ErrnoException {
  return Object.assign(new Error(`${what} is larger than the limit of ${maxMegabytes} MB`), { code: 'EFBIG' });
}

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text; save it as UTF-8',
};

/** Why a file could not be read, in words that follow "Cannot read FILE: ". */
export function whyUnreadable(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return REASONS[code] ?? message;
}
