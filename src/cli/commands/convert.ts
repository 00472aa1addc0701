import { once } from 'node:events';
import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { readChat } from '../../chat/read';
import { ok } from '../../common/result';
import { convertSet, intoFolder, type SetSink } from '../../convert/convert-set';
import { findRecord, openSource, type OpenSet } from '../../convert/data-set';
import { exporterFor, formatNames, type Exporter } from '../../convert/export';
import { FORMATS_TRIED } from '../../convert/import';
import type { Imported, Notes, Refusal } from '../../convert/types';
import { MAX_MEGABYTES, readBytes, whyUnreadable } from '../../files/text-file';
import { applyEdits } from '../../json/edit';
import { rewriteChat } from '../../moves/rewrite';
import type { Approve } from '../../trust/types';
import { addEndpointOptions, readEndpointFlags, type EndpointFlags } from '../endpoint-options';
import { EXIT, UsageError } from '../exit';
import { ProgressBar } from '../progress-bar';
import { cliTemplateAccess } from '../templates';
import { forTerminal, printProgress } from '../terminal';
import { scopeOf, trustOption } from '../trust';
import { wholeChatText } from '../whole-chat';

interface Flags extends EndpointFlags {
  to: string;
  record?: number;
  out?: string;
  into?: string;
  trust?: boolean;
}

/** Off a terminal there is no bar, so a long conversion says how far it is this often. */
const PROGRESS_MS = 2000;

export const command = addEndpointOptions(
  new Command('convert')
    .description(
      'Turn a request, response, curl command, data set, tool list or code snippet into a chat, or a chat into code.',
    )
    .argument('<file>', 'the file to read, or - for standard input; it is never changed')
    .option('--to <format>', `one of: ${formatNames().join(', ')}`, 'chat')
    .option('--record <n>', 'take only this record of a data set, counting from 1', recordNumber)
    .option('--out <folder>', 'write a file for each record, in place of standard output')
    .addOption(new Option('--into <chat>', 'add a response, or tools, to this chat file').conflicts(['to', 'out']))
    .addOption(trustOption()),
).action(async (file: string, flags: Flags) => {
  const options = { choice: await readEndpointFlags(flags), access: cliTemplateAccess(file, flags) };
  const exporter = async (isCompact: boolean): Promise<Exporter> =>
    (await exporterFor(flags.to, { ...options, isCompact })) ??
    fail(
      `There is no format named "${flags.to}". Choose one of: ${formatNames(options.choice.definitions).join(', ')}.`,
    );
  const printing = await exporter(false);
  const pretty = flags.out && flags.to === 'chat' ? withPathsFrom(flags.out, printing, file, flags) : printing;

  const whole = file.endsWith('.chat.json')
    ? await wholeChatText(file, options.access.approve, flags.to === 'chat')
    : undefined;
  const opened = await reading(file, async () =>
    openSource(
      whole ? { text: whole } : file === '-' ? { bytes: await readBytes(process.stdin, MAX_MEGABYTES) } : { file },
    ),
  );
  if (!opened.ok) refuse(file, opened);
  const source = opened.value;
  if (source.kind === 'set' && flags.record === undefined) {
    if (flags.into) fail(`${file} holds several records. Pick one with --record.`);
    if (!flags.out && !/\.jsonl?$/.test(pretty.extension))
      fail(`${file} holds several records. Pick one with --record, or name a folder for them with --out.`);
    return reading(file, async () => convertAll(file, source, flags.out ? pretty : await exporter(true), flags.out));
  }
  const record = await reading(file, () => findRecord(source, flags.record ?? 1));
  if (!record.ok) return record.kind === 'refusal' ? refuse(file, record) : fail(`${file}: ${record.message}`);
  const imported = record.value;
  if (flags.into) return addTo(flags.into, file, imported, options.access.approve);
  const text = await pretty.write(readChat(imported.root), imported.notes);
  printNotes(imported.notes);
  if (!text.ok) fail(`${file}: ${text.message}`);
  await writerFor(file, pretty, flags.out)(new Map([[flags.record ?? 1, text.value]]));
});

/** The chats are for another folder, so their paths must start from there. */
function withPathsFrom(folder: string, exporter: Exporter, file: string, { trust = false }: Flags): Exporter {
  const places = { before: scopeOf(file), after: scopeOf(path.join(folder, path.basename(file))), moves: [] };
  if (places.before.folder === places.after.folder) return exporter;
  return {
    ...exporter,
    async write(chat, notes) {
      const text = await exporter.write(chat, notes);
      if (!text.ok) return text;
      const { edits, withheld } = await rewriteChat(text.value, places, () => Promise.resolve(trust));
      for (const one of withheld) notes.add(`The path ${one} needs approval, so it was left as written. Pass --trust.`);
      return ok(applyEdits(text.value, edits));
    },
  };
}

function recordNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Records are counted from 1.');
  return Number(text);
}

async function convertAll(
  file: string,
  { batches, size }: OpenSet,
  exporter: Exporter,
  folder?: string,
): Promise<void> {
  const bar = new ProgressBar();
  let toldAt = performance.now();
  const { converted, failed, notes } = await convertSet(batches, exporter, {
    write: writerFor(file, exporter, folder),
    refuse(record, why) {
      bar.clear();
      printProgress(why.kind === 'refusal' ? placed(file, why) : `${file}: record ${record}: ${why.message}`);
    },
    progress({ converted, bytes }) {
      if (folder ?? !process.stdout.isTTY) bar.update(bytes / size, `${converted} records`);
      if (process.stderr.isTTY || performance.now() - toldAt < PROGRESS_MS) return;
      toldAt = performance.now();
      printProgress(`${Math.min(100, Math.floor((100 * bytes) / size))}%: ${converted} records`);
    },
  });
  bar.clear();
  for (const [note, count] of notes) printProgress(`${note} (${count} of the records)`);
  if (failed > 0) printProgress(FORMATS_TRIED);
  printProgress(`Converted ${converted} of ${converted + failed} records.`);
  if (failed > 0) process.exitCode = converted > 0 ? EXIT.failed : EXIT.usage;
}

function writerFor(file: string, { extension }: Exporter, folder: string | undefined): SetSink['write'] {
  if (folder === undefined) {
    return async (texts) => {
      const text = [...texts.values()].join('');
      if (!process.stdout.write(process.stdout.isTTY ? forTerminal(text) : text)) await once(process.stdout, 'drain');
    };
  }
  return intoFolder(folder, file === '-' ? 'record' : file, extension, fail);
}

async function addTo(chat: string, file: string, imported: Imported, approve: Approve): Promise<void> {
  const [{ editsToAdd }, { saveEdits }] = await Promise.all([import('../../convert/add'), import('../save-edits')]);
  let notes: Notes = new Set();
  await saveEdits(chat, approve, (chatFile) => {
    const addition = editsToAdd(chatFile, imported);
    if (!addition.ok) fail(`${file}: ${addition.message}`);
    notes = addition.value.notes;
    return addition.value.edits;
  });
  printNotes(notes);
  printProgress(`Added to ${chat}.`);
}

async function reading<Value>(file: string, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
    return fail(`Cannot read ${file}: ${whyUnreadable(error)}.`);
  }
}

function printNotes(notes: Notes): void {
  for (const note of notes) printProgress(note);
}

function placed(file: string, { line, column, message }: Refusal): string {
  return `${file}:${line}:${column}: ${message}`;
}

function refuse(file: string, refusal: Refusal): never {
  return fail(`${placed(file, refusal)}\n${FORMATS_TRIED}`);
}

function fail(message: string): never {
  throw new UsageError(forTerminal(message));
}
