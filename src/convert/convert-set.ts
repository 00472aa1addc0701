import path from 'node:path';
import { readChat } from '../chat/read';
import type { Problem } from '../common/result';
import type { Batches } from './data-set';
import type { Exporter } from './export';
import type { Refusal } from './types';

/** A set may have a new column or tool in each record. */
const MAX_NOTES = 100;

export interface Tally {
  converted: number;
  failed: number;
  bytes: number;
  /** How many records each note is about. */
  notes: Map<string, number>;
}

export interface SetSink {
  /** `texts` has a batch's records by their numbers, from 1. */
  write(texts: Map<number, string>): Promise<void>;
  refuse(record: number, why: Refusal | Problem<'unconvertible'>): void;
  progress(tally: Tally): void;
}

/** Converts a batch at a time, so memory does not grow with the set. A record that fails does not stop the rest. */
export async function convertSet(batches: Batches, exporter: Exporter, sink: SetSink): Promise<Tally> {
  const tally: Tally = { converted: 0, failed: 0, bytes: 0, notes: new Map() };
  for await (const { records, bytes } of batches) {
    const texts = new Map<number, string>();
    for (const read of records) {
      const number = tally.converted + tally.failed + 1;
      const record = await read();
      const text = record.ok ? await exporter.write(readChat(record.value.root), record.value.notes) : record;
      if (!text.ok) {
        tally.failed++;
        sink.refuse(number, text);
        continue;
      }
      tally.converted++;
      texts.set(number, text.value);
      for (const note of record.ok ? record.value.notes : []) {
        const kept =
          tally.notes.has(note) || tally.notes.size < MAX_NOTES
            ? note
            : 'More was left out. Convert a record alone to see what.';
        tally.notes.set(kept, (tally.notes.get(kept) ?? 0) + 1);
      }
    }
    await sink.write(texts);
    tally.bytes += bytes;
    sink.progress(tally);
  }
  return tally;
}

/** Writes `train.jsonl`'s records as `train-0001.chat.json` and so on. It calls `fail` rather than replace a file. */
export function intoFolder(
  folder: string,
  source: string,
  extension: string,
  fail: (message: string) => never = (message) => {
    throw new Error(message);
  },
): SetSink['write'] {
  const stem = path.parse(source).name.replace(/\.chat$/, '');
  return async (texts) => {
    const { createFile } = await import('../files/write');
    for (const [number, text] of texts) {
      const made = await createFile(path.join(folder, `${stem}-${String(number).padStart(4, '0')}${extension}`), text);
      if (!made.ok) fail(made.message);
    }
  };
}
