import { decodeText } from '../files/text-file';
import { parseValue } from '../json/parse';
import { printJson } from '../json/print';
import type { Json } from '../json/value';
import { MAX_OUTPUT_BYTES, tooMuchOutput } from './limits';

/** Stops reading as soon as the limit is passed. */
export async function readOutput(chunks: AsyncIterable<Uint8Array> | null): Promise<Buffer> {
  const kept: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks ?? []) {
    size += chunk.length;
    if (size > MAX_OUTPUT_BYTES) throw tooMuchOutput();
    kept.push(chunk);
  }
  return Buffer.concat(kept);
}

/** Refuses bytes that do not fit, since the model would otherwise be given altered names and prices. */
export function decodeOutput(bytes: Uint8Array, charset = 'UTF-8'): string {
  try {
    return decodeText(bytes, charset).replace(/^\uFEFF/, '');
  } catch {
    throw new Error(`The output is not ${charset} text. Have it written as UTF-8.`);
  }
}

export function jsonOrText(output: string): Json {
  const value = parseValue(output);
  return value === undefined ? output : value;
}

export function printWithinLimit(result: Json): string {
  const text = printJson(result);
  if (Buffer.byteLength(text) > MAX_OUTPUT_BYTES) throw tooMuchOutput();
  return text;
}
