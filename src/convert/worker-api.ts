import { joinedFile } from '../chat/joined';
import { readChat } from '../chat/read';
import { whyUnusable } from '../chat/usable';
import { proseOf } from '../chat/progress';
import type { Position } from '../common/lines';
import { ok, problem, type Problem, type Result } from '../common/result';
import type { TextEdit } from '../json/edit';
import { printPretty } from '../json/print';
import { whyUnreadable } from '../files/text-file';
import { ChatLoader } from '../load/loader';
import type { TargetChoice } from '../profiles/target';
import type { PathScope } from '../trust/paths';
import type { Approve } from '../trust/types';
import { editsToAdd, partOfAChat } from './add';
import { convertSet, intoFolder, type Tally } from './convert-set';
import { findRecord, openSource, type Batches, type OpenSet, type Source } from './data-set';
import { exporterFor } from './export';
import type { Imported } from './types';

/** It has a place if the input itself is at fault. */
export type ConvertProblem = Problem & Partial<Position>;

type Outcome<Value> = Promise<Result<Value, ConvertProblem>>;

type Reading =
  | { kind: 'chat'; text: string; notes: string[]; part: ReturnType<typeof partOfAChat> }
  /** The opening words of its first records. */
  | { kind: 'set'; openings: string[] };

interface ExportJob {
  text: string;
  format: string;
  choice: TargetChoice;
  scope: PathScope;
}

/** A chat that the editor has loaded. The thread reads no file for it, since `shared` has the text of each by path. */
interface ChatTexts {
  path: string;
  text: string;
  scope: PathScope;
  shared: Map<string, string>;
}

const MAX_OPENINGS = 500;

let converted = 0;

/** What the editor asks of its thread. Only texts cross, since an exact number would not survive the trip. */
export const convertApi = {
  /** `record` counts from 1. */
  async read(source: Source, record?: number): Outcome<Reading> {
    const opened = record === undefined ? await open(source) : await openRecord(source, record);
    if (!opened.ok) return opened;
    const content = opened.value;
    if (content.kind === 'set') return ok({ kind: 'set', openings: await openingsOf(content.batches) });
    const text = `${printPretty(content.root)}\n`;
    return ok({ kind: 'chat', text, notes: [...content.notes], part: partOfAChat(content) });
  },

  async add(
    source: Source,
    record: number | undefined,
    chat: ChatTexts,
  ): Outcome<{ edits: TextEdit[]; notes: string[] }> {
    const content = await openRecord(source, record ?? 1);
    if (!content.ok) return content;
    const read = (file: string): Promise<string> => Promise.resolve(chat.shared.get(file) ?? '');
    const access = { scope: chat.scope, read, approve: () => Promise.resolve(true) };
    const loaded = await new ChatLoader().load(chat.path, chat.text, access);
    const unfit = whyUnusable(loaded);
    if (unfit) return problem('unusable', `Line ${unfit.line} of the chat: ${unfit.message}`);
    const addition = editsToAdd(joinedFile(loaded), content.value);
    return addition.ok ? ok({ edits: addition.value.edits, notes: [...addition.value.notes] }) : addition;
  },

  async writeAll(source: Source, sourceName: string, folder: string): Outcome<Tally> {
    const content = await open(source);
    if (!content.ok) return content;
    if (content.value.kind !== 'set') return problem('changed', 'The file no longer holds several records.');
    const access = { scope: { folder, roots: [] }, approve: () => Promise.resolve(false) };
    const exporter = (await exporterFor('chat', { choice: {}, access }))!;
    const refusals = new Map<string, number>();
    try {
      const tally = await convertSet(content.value.batches, exporter, {
        write: intoFolder(folder, sourceName, exporter.extension),
        refuse: (record, why) => refusals.size < MAX_OPENINGS && refusals.set(`Record ${record}: ${why.message}`, 1),
        progress: (now) => (converted = now.converted),
      });
      return ok({ ...tally, notes: new Map([...refusals, ...tally.notes]) });
    } catch (error) {
      return problem('unreadable', whyUnreadable(error));
    }
  },

  countConverted: (): number => converted,

  async write(
    { text, format, choice, scope }: ExportJob,
    approve: Approve,
  ): Outcome<{ text: string; notes: string[] }> {
    const opened = await open({ text });
    if (!opened.ok) return opened;
    const content = opened.value;
    if (content.kind === 'set') return problem('data-set', 'This is a data set. Import one of its records first.');
    const exporter = await exporterFor(format, { choice, access: { scope, approve } });
    if (!exporter) return problem('no-format', `There is no format named "${format}".`);
    const written = await exporter.write(readChat(content.root), content.notes);
    return written.ok ? ok({ text: written.value, notes: [...content.notes] }) : written;
  },
};

/** The thread supplies `approve` itself, as a call back to the editor. */
export type ConvertApi = Omit<typeof convertApi, 'write'> & {
  write(job: ExportJob): ReturnType<typeof convertApi.write>;
};

function open(source: Source): Outcome<Imported | OpenSet> {
  return reading(() => openSource(source));
}

async function openRecord(source: Source, number: number): Outcome<Imported> {
  const opened = await open(source);
  return opened.ok ? reading(() => findRecord(opened.value, number)) : opened;
}

async function reading<Value>(work: () => Outcome<Value>): Outcome<Value> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
    return problem('unreadable', `Cannot read the file: ${whyUnreadable(error)}.`);
  }
}

async function openingsOf(batches: Batches): Promise<string[]> {
  const openings: string[] = [];
  for await (const { records } of batches) {
    for (const read of records) {
      const record = await read();
      const chat = record.ok ? readChat(record.value.root) : undefined;
      const question = chat?.messages.find(({ role }) => role === 'user');
      const words = !record.ok ? record.message : question ? proseOf(question) : (chat?.tools[0]?.name ?? '');
      if (openings.push(words.slice(0, 200).replace(/\s+/g, ' ')) === MAX_OPENINGS) return openings;
    }
  }
  return openings;
}
