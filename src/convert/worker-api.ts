import { joinedFile } from '../chat/joined';
import { readChat } from '../chat/read';
import { whyUnusable } from '../chat/usable';
import { proseOf } from '../chat/progress';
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
import type { Imported, Refusal } from './types';

/** `place` is set if the input itself is at fault. */
export interface Problem {
  kind: 'problem';
  message: string;
  place?: Pick<Refusal, 'line' | 'column'>;
}

type ImportOutcome =
  | Problem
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
  async read(source: Source, record?: number): Promise<ImportOutcome> {
    const content = await open(source, record);
    if (content.kind === 'set') return { kind: 'set', openings: await openingsOf(content.batches) };
    if (content.kind === 'problem') return content;
    return {
      kind: 'chat',
      text: `${printPretty(content.root)}\n`,
      notes: [...content.notes],
      part: partOfAChat(content),
    };
  },

  async add(
    source: Source,
    record: number | undefined,
    chat: ChatTexts,
  ): Promise<Problem | { kind: 'edits'; edits: TextEdit[]; notes: string[] }> {
    const content = await open(source, record ?? 1);
    if (content.kind !== 'chat') return content as Problem;
    const read = (file: string): Promise<string> => Promise.resolve(chat.shared.get(file) ?? '');
    const access = { scope: chat.scope, read, approve: () => Promise.resolve(true) };
    const loaded = await new ChatLoader().load(chat.path, chat.text, access);
    const unfit = whyUnusable(loaded);
    const addition = unfit
      ? { problem: `Line ${unfit.line} of the chat: ${unfit.message}` }
      : editsToAdd(joinedFile(loaded), content);
    if ('problem' in addition) return { kind: 'problem', message: addition.problem };
    return { kind: 'edits', edits: addition.edits, notes: [...addition.notes] };
  },

  async writeAll(source: Source, sourceName: string, folder: string): Promise<Problem | ({ kind: 'tally' } & Tally)> {
    const content = await open(source);
    if (content.kind !== 'set') return content as Problem;
    const access = { scope: { folder, roots: [] }, approve: () => Promise.resolve(false) };
    const exporter = (await exporterFor('chat', { choice: {}, access }))!;
    const refusals = new Map<string, number>();
    try {
      const tally = await convertSet(content.batches, exporter, {
        write: intoFolder(folder, sourceName, exporter.extension),
        refuse: (record, why) =>
          refusals.size < MAX_OPENINGS &&
          refusals.set(`Record ${record}: ${'problem' in why ? why.problem : why.message}`, 1),
        progress: (now) => (converted = now.converted),
      });
      return { kind: 'tally', ...tally, notes: new Map([...refusals, ...tally.notes]) };
    } catch (error) {
      return { kind: 'problem', message: whyUnreadable(error) };
    }
  },

  countConverted: (): number => converted,

  async write(
    { text, format, choice, scope }: ExportJob,
    approve: Approve,
  ): Promise<Problem | { kind: 'text'; text: string; notes: string[] }> {
    const content = await open({ text });
    if (content.kind !== 'chat')
      return content.kind === 'set'
        ? { kind: 'problem', message: 'This is a data set. Import one of its records first.' }
        : content;
    const exporter = await exporterFor(format, { choice, access: { scope, approve } });
    const written = (await exporter?.write(readChat(content.root), content.notes)) ?? {
      problem: `There is no format named "${format}".`,
    };
    if (typeof written !== 'string') return { kind: 'problem', message: written.problem };
    return { kind: 'text', text: written, notes: [...content.notes] };
  },
};

/** The thread supplies `approve` itself, as a call back to the editor. */
export type ConvertApi = Omit<typeof convertApi, 'write'> & {
  write(job: ExportJob): ReturnType<typeof convertApi.write>;
};

async function open(source: Source, number?: number): Promise<Imported | Problem | OpenSet> {
  try {
    const opened = await openSource(source);
    if (opened.kind === 'set' && number === undefined) return opened;
    const content = await findRecord(opened, number ?? 1);
    if (typeof content === 'number')
      return { kind: 'problem', message: `There is no record ${number}: the set has ${content}.` };
    return content.kind === 'refusal' ? { kind: 'problem', message: content.message, place: content } : content;
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
    return { kind: 'problem', message: `Cannot read the file: ${whyUnreadable(error)}.` };
  }
}

async function openingsOf(batches: Batches): Promise<string[]> {
  const openings: string[] = [];
  for await (const { records } of batches) {
    for (const read of records) {
      const record = await read();
      const chat = record.kind === 'chat' ? readChat(record.root) : undefined;
      const question = chat?.messages.find(({ role }) => role === 'user');
      const words =
        record.kind === 'refusal' ? record.message : question ? proseOf(question) : (chat?.tools[0]?.name ?? '');
      if (openings.push(words.slice(0, 200).replace(/\s+/g, ' ')) === MAX_OPENINGS) return openings;
    }
  }
  return openings;
}
