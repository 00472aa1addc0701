import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { TextDecoder } from 'node:util';

/** For any text that is held whole: a file, or one record of a data set. */
export const MAX_MEGABYTES = 100;

/** A file's name, or a stream such as standard input. */
type Source = string | AsyncIterable<Buffer>;

/** Reads UTF-8, or UTF-16 with a byte-order mark, which stays in the text as U+FEFF. Throws on any other bytes. */
export async function readTextFile(file: Source): Promise<string> {
  return decodeText(await readBytes(file, MAX_MEGABYTES));
}

/** Throws on bytes that the encoding does not allow, since replacing them would alter the user's text. */
export function decodeText(bytes: Uint8Array, encoding?: string): string {
  const decoder = decoderFor(bytes, encoding);
  // Unless told to stream, Node 20 takes windows-1252 for Latin-1 and loses the euro sign.
  return decoder.decode(bytes, { stream: decoder.encoding === 'windows-1252' });
}

/** For a file that starts with these bytes. A byte-order mark outranks `encoding`, as it does in a browser. */
export function decoderFor(start: Uint8Array, encoding = 'utf-8'): TextDecoder {
  return new TextDecoder(markedEncoding(start) ?? encoding, { fatal: true, ignoreBOM: true });
}

/** The bytes of a text that `readTextFile` gave, in the encoding of the file that starts with `oldBytes`. */
export function encodeLike(text: string, oldBytes: Uint8Array): Buffer {
  const encoding = markedEncoding(oldBytes);
  if (!encoding?.startsWith('utf-16')) return Buffer.from(text);
  const bytes = Buffer.from(text.startsWith('\uFEFF') ? text : `\uFEFF${text}`, 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

const BYTE_ORDER_MARKS = { 'utf-8': [0xef, 0xbb, 0xbf], 'utf-16le': [0xff, 0xfe], 'utf-16be': [0xfe, 0xff] };

function markedEncoding(start: Uint8Array): string | undefined {
  return Object.entries(BYTE_ORDER_MARKS).find(([, mark]) => mark.every((byte, i) => start[i] === byte))?.[0];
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

/** Whether `decodeText` knows an encoding by this name. The names are those that browsers take. */
export function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}
