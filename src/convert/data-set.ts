import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { ok, problem, type Problem } from '../common/result';
import { decodeText, MAX_MEGABYTES, readBytes } from '../files/text-file';
import { readRecordBatches, type TextRecord } from '../json/records';
import { importEventStream, importRecord, importText, isEventStream, startsDataSet, startsTrace } from './import';
import type { Imported, ReadResult, SetRecord } from './types';

/** Some records of a data set, and about how many of the file's bytes they took. */
interface Batch {
  records: SetRecord[];
  bytes: number;
}

export type Batches = AsyncIterable<Batch> | Batch[];

/** A file is named and not read beforehand, so that a large data set can stream. */
export type Source = { text: string } | { bytes: Buffer } | { file: string };

export interface OpenSet {
  kind: 'set';
  batches: Batches;
  /** What the batches' bytes add up to. */
  size: number;
}

/** Throws as `readTextFile` does, and so may going through a set's batches. */
export async function openSource(source: Source): Promise<ReadResult<Imported | OpenSet>> {
  if ('file' in source) {
    const stats = await stat(source.file);
    // A pipe can be read only once.
    const isSet =
      stats.isFile() && !isEventStream(await startOf(source.file)) && (await isDataSetFile(source.file, stats.size));
    if (isSet) return ok({ kind: 'set', batches: readDataSet(source.file), size: stats.size });
  }
  const content =
    'text' in source
      ? await importText(source.text)
      : await importBytes('file' in source ? await readBytes(source.file, MAX_MEGABYTES) : source.bytes);
  if (!content.ok) return content;
  const { value } = content;
  return ok(value.kind === 'set' ? { kind: 'set', batches: [{ records: value.records, bytes: 1 }], size: 1 } : value);
}

function importBytes(bytes: Buffer): ReturnType<typeof importText> {
  return isEventStream(bytes) ? importEventStream(bytes) : importText(decodeText(bytes));
}

function startOf(file: string): Promise<Buffer> {
  return readBytes(createReadStream(file, { end: 255 }), MAX_MEGABYTES);
}

/** Whether a file should be streamed. BFCL's sets are named `.json`, so the name alone does not tell. */
async function isDataSetFile(file: string, size: number): Promise<boolean> {
  const opening: TextRecord[] = [];
  for await (const batch of readRecordBatches(file)) {
    opening.push(...batch.slice(0, 2));
    if (opening.length > 1) break;
  }
  // The requests of a log can be joined only if it is read whole. A larger one gives a chat for each request.
  const isJoined = opening.length > 0 && size <= MAX_MEGABYTES * 2 ** 20 && (await startsTrace(opening[0]!));
  return !isJoined && startsDataSet(opening);
}

async function* readDataSet(file: string): AsyncGenerator<Batch> {
  for await (const batch of readRecordBatches(file)) {
    const bytes = batch.reduce((sum, { text }) => sum + Buffer.byteLength(text) + 1, 0);
    yield { records: batch.map((record) => () => importRecord(record)), bytes };
  }
}

/** The record with this number, counted from 1. */
export async function findRecord(
  opened: Imported | OpenSet,
  number: number,
): Promise<ReadResult | Problem<'no-record'>> {
  const missing = (count: number): Problem<'no-record'> =>
    problem('no-record', `There is no record ${number}: the input has ${count}.`);
  if (opened.kind !== 'set') return number === 1 ? ok(opened) : missing(1);
  let count = 0;
  for await (const { records } of opened.batches) {
    const record = records[number - 1 - count];
    if (record) return record();
    count += records.length;
  }
  return missing(count);
}
