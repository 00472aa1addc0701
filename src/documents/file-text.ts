import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { positionsIn } from '../common/lines';
import { problem, type Problem } from '../common/result';
import { decodeText, tooLarge, whyUnreadable } from '../files/text-file';
import { formatOf, whyFormatIsUnread } from './formats';

const MAX_FILE_MB = 50;
const BINARY = 'it is binary, or UTF-16 with no byte-order mark';

/**
 * Why a document or a table cannot be read. The message follows "Skipped FILE: " or "Cannot read FILE: ", and has no
 * full stop. For the kind `encoding`, the caller adds how to name one.
 */
export type FileProblem = Problem<'encoding' | 'unreadable'>;

/** Ends the reading of one file, from however deep in its parser. `problemOf` turns it into a value. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly kind: FileProblem['kind'] = 'unreadable',
  ) {
    super(message);
  }
}

export function unreadable(message: string): FileProblem {
  return problem('unreadable', message);
}

export function problemOf(error: unknown): FileProblem {
  return problem(error instanceof Unreadable ? error.kind : 'unreadable', whyUnreadable(error));
}

/** Throws for what a document or a table cannot be read from. A pipe would never end. */
export async function checkReadable(file: string): Promise<void> {
  const stats = await stat(file);
  if (!stats.isFile()) throw new Unreadable('it is not a file');
  if (stats.size > MAX_FILE_MB * 1e6) throw tooLarge('it', MAX_FILE_MB);
  const reason = whyFormatIsUnread(file);
  if (reason) throw new Unreadable(reason);
}

/** Reads by the byte-order mark, else by `encoding`, else by the charset that an HTML page declares, else as UTF-8. */
export async function readPlainText(file: string, encoding: string | undefined): Promise<string> {
  const bytes = await readFile(file);
  // Editors leave the old declaration in a page that they save as UTF-8.
  const followsDeclaration = !encoding && formatOf(file) === 'html' && !isUtf8(bytes);
  const label = followsDeclaration
    ? (await import('encoding-sniffer/sniffer')).getEncoding(bytes, {
        defaultEncoding: 'utf-8',
        maxBytes: bytes.length,
      })
    : encoding;
  let text: string;
  try {
    text = decodeText(bytes, label);
  } catch {
    throw new Unreadable(bytes.includes(0) ? BINARY : `it is not ${label ?? 'UTF-8'} text`, 'encoding');
  }
  if (text.includes('\0')) throw new Unreadable(BINARY, 'encoding');
  if (text.startsWith('{\\rtf')) throw new Unreadable(whyFormatIsUnread('.rtf')!);
  return withPlainLineEnds(text);
}

/** Without a byte-order mark, and with `\n` for every line end. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

/** A syntax problem of a JSON text that starts on `firstLine` of its file. */
export function faultIn(text: string, { start, message }: { start: number; message: string }, firstLine = 1): string {
  return `line ${positionsIn(text)(start).line + firstLine - 1}: ${message.replace(/\.$/, '')}`;
}
