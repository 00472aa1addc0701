import { stat } from 'node:fs/promises';
import { positionsIn } from '../common/lines';
import { tooLarge } from '../files/text-file';

const MAX_FILE_MB = 50;

/** Its message follows "Skipped FILE: " or "Cannot read FILE: ", and has no full stop. */
export class Unreadable extends Error {}

/** Throws for what a document or a table cannot be read from. A pipe would never end. */
export async function checkReadable(file: string): Promise<void> {
  const stats = await stat(file);
  if (!stats.isFile()) throw new Unreadable('it is not a file');
  if (stats.size > MAX_FILE_MB * 1e6) throw tooLarge('it', MAX_FILE_MB);
}

/** Without a byte-order mark, and with `\n` for every line end. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

/** A syntax problem of a JSON text that starts on `firstLine` of its file. */
export function faultIn(text: string, { start, message }: { start: number; message: string }, firstLine = 1): string {
  return `line ${positionsIn(text)(start).line + firstLine - 1}: ${message.replace(/\.$/, '')}`;
}
