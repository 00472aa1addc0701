import { readChatFile, type ChatFile } from '../../chat/read';
import { parseDocument } from '../../json/parse';
import { readRecordBatches, type TextRecord } from '../../json/records';
import { whyUnreadable } from '../../files/text-file';
import type { Config } from '../../lint/config';
import { fixAll } from '../../lint/fix-all';
import { foreignFormat } from '../../lint/foreign';
import { byPlace, lint, lintWithFiles, type LintOptions } from '../../lint/lint';
import { checkProviders } from '../../lint/providers';
import type { Diagnostic } from '../../lint/types';
import { orUsageError, UsageError } from '../exit';
import { readInput } from '../input';
import { scopeOf } from '../trust';
import type { Report } from './report';

export interface CheckOptions {
  fix?: boolean;
  allProviders?: boolean;
  trust?: boolean;
  /** By an argument of its own, rather than by a folder or glob. */
  isNamed: boolean;
  lint: LintOptions;
  findConfig: (folder: string) => Promise<Config>;
  report: Report;
  complain: (message: string) => void;
}

interface Linted {
  file: ChatFile;
  diagnostics: Diagnostic[];
}

export async function checkFile(file: string, given: CheckOptions): Promise<void> {
  const isRecord = /\.(jsonl|ndjson)$/i.test(file);
  if (isRecord && !given.isNamed && (given.allProviders || (await startsWithOtherData(file)))) return;
  const { rules, problem } = await given.findConfig(scopeOf(file).folder);
  if (problem) given.complain(problem);
  const options = { ...given, lint: { ...given.lint, rules, isRecord } };
  await (isRecord ? checkDataSet : checkChat)(file, options);
  given.report.counts.files++;
}

async function checkChat(file: string, options: CheckOptions): Promise<void> {
  const original = readChatFile(await readInput(file));
  const { report, allProviders, trust = false } = options;
  if (allProviders) {
    report.addProviders({ file, text: original.json.text, line: 1 }, checkProviders(original, options.lint));
  } else {
    const { file: checked, diagnostics } = await lintOrFixChat(file, original, options);
    const { text } = checked.json;
    const access = { scope: scopeOf(file), approve: () => Promise.resolve(trust) };
    report.add(
      { file, text, line: 1 },
      [...diagnostics, ...(await lintWithFiles(checked, options.lint, access))].sort(byPlace),
    );
  }
  await report.flush();
}

/** The file is locked only if there is something to fix, so a sound one may lie in a read-only folder. */
async function lintOrFixChat(file: string, original: ChatFile, options: CheckOptions): Promise<Linted> {
  let linted = lintOrFix(original, options);
  if (linted.file === original) return linted;
  const { changeFile } = await import('../../files/write');
  const saved = await changeFile(file, async () => {
    const text = await readInput(file);
    if (text !== original.json.text) linted = lintOrFix(readChatFile(text), options);
    return linted.file.json.text === text ? undefined : linted.file.json.text;
  });
  if (orUsageError(saved)) options.report.counts.fixed++;
  return linted;
}

async function checkDataSet(file: string, options: CheckOptions): Promise<void> {
  if (options.allProviders)
    throw new UsageError(`${file}: --all-providers takes chat files. Check a data set with --endpoint.`);
  const { report } = options;
  const stream = async (write?: (text: string) => Promise<unknown>): Promise<boolean> => {
    let isChanged = false;
    const counted = report.counts.records;
    for await (const records of recordsOf(file)) {
      let output = '';
      for (const { text, line, before, after } of records) {
        const { file: checked, diagnostics } = lintOrFix(readChatFile(text), options);
        report.add({ file, text: checked.json.text, line }, diagnostics);
        isChanged ||= checked.json.text !== text;
        if (write) output += before + checked.json.text + after;
      }
      report.counts.records += records.length;
      await write?.(output);
      await report.flush();
    }
    if (report.counts.records === counted) throw new UsageError(`${file} holds no records.`);
    return isChanged;
  };
  if (!options.fix) return void (await stream());
  const { changeFile } = await import('../../files/write');
  const saved = await changeFile(file, async ({ write }) => ((await stream(write)) ? [] : undefined), { isLog: true });
  if (orUsageError(saved)) report.counts.fixed++;
}

/** A folder may hold logs and other `.jsonl` files that are none of our business. */
async function startsWithOtherData(file: string): Promise<boolean> {
  for await (const [first] of recordsOf(file)) {
    if (first) return foreignFormat(parseDocument(first.text).value) !== undefined;
  }
  return true;
}

function lintOrFix(file: ChatFile, options: CheckOptions): Linted {
  return options.fix ? fixAll(file, options.lint) : { file, diagnostics: lint(file, options.lint) };
}

async function* recordsOf(file: string): AsyncGenerator<TextRecord[]> {
  try {
    yield* readRecordBatches(file);
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${whyUnreadable(error)}.`);
  }
}
