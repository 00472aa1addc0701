import path from 'node:path';
import type { LoadedChat, SourceFile } from '../../chat/loaded';
import { readChatFile } from '../../chat/read';
import { memoize } from '../../common/memo';
import { parseDocument } from '../../json/parse';
import { readRecordBatches, type TextRecord } from '../../json/records';
import { whyUnreadable } from '../../files/text-file';
import { readVerdictsOf } from '../../lint/citations';
import type { Config } from '../../lint/config';
import { fixAll } from '../../lint/fix-all';
import { foreignFormat } from '../../lint/foreign';
import { keyOf, lint, type LintOptions } from '../../lint/lint';
import { checkProviders } from '../../lint/providers';
import { requestIn } from '../../lint/requests';
import { impliedEndpoint } from '../../lint/rules/implied-endpoint';
import { nativeRequest } from '../../lint/rules/native-request';
import type { Diagnostic } from '../../lint/types';
import { standalone, type OpenedFiles } from '../../load/loader';
import { resolvePath } from '../../trust/paths';
import type { Bases } from '../bases';
import { orUsageError, UsageError } from '../exit';
import { readInput, resolveChat, shownPath } from '../input';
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
  /** What has been reported so far, so that a fault in a file that many chats share is reported once. */
  reported: Set<string>;
  bases: Bases;
  /** The shared files, which are read once for all the chats. */
  opened: OpenedFiles;
}

interface Linted {
  loaded: LoadedChat;
  diagnostics: Diagnostic[];
}

export async function checkFile(file: string, given: CheckOptions): Promise<void> {
  const isRecord = /\.(jsonl|ndjson)$/i.test(file);
  if (isRecord && !given.isNamed && (given.allProviders || (await startsWithOtherData(file)))) return;
  const { rules, problem } = await given.findConfig(scopeOf(file).folder);
  if (problem) given.complain(problem);
  const options = { ...given, lint: { ...given.lint, rules, isRecord } };
  if (!isRecord) return checkChat(file, options);
  await checkDataSet(file, options);
  given.report.counts.files++;
}

const realPathOf = memoize((file: SourceFile) => resolvePath(file.path, file.path));

async function checkChat(file: string, options: CheckOptions): Promise<void> {
  const { report, reported, bases, allProviders, trust = false } = options;
  const approve = (): Promise<boolean> => Promise.resolve(trust);
  const load = async (): Promise<LoadedChat> => resolveChat(file, await readInput(file), approve, options.opened);
  const loaded = await load();
  const role = bases.roleOf(file, loaded);
  if (role === 'wait') return;
  const readVerdicts: LintOptions['readVerdicts'] = () => readVerdictsOf(loaded.path);
  const lintOptions = { ...options.lint, readVerdicts, isBase: role === 'base' };
  const news = (diagnostics: Diagnostic[], endpoint = ''): Diagnostic[] => {
    // The real path is used, since a base may also be reached through a link.
    const placeOf = (one: Diagnostic): string => `${endpoint} ${keyOf(one, realPathOf(one.file))}`;
    const unreported = diagnostics.filter((one) => !reported.has(placeOf(one)));
    for (const one of unreported) reported.add(placeOf(one));
    return unreported;
  };
  if (allProviders) {
    report.addProviders({ file, line: 1 }, await checkProviders(loaded, lintOptions), news);
  } else {
    const withFiles = { ...options, lint: { ...lintOptions, files: { scope: scopeOf(file), approve } } };
    report.add({ file, line: 1 }, news(await lintOrFixChat(file, loaded, load, withFiles)));
  }
  report.counts.files++;
  await report.flush();
}

const MAX_FIX_ATTEMPTS = 3;

/** A file is locked only if there is something to fix in it, so a sound one may lie in a read-only folder. */
async function lintOrFixChat(
  file: string,
  first: LoadedChat,
  loadAgain: () => Promise<LoadedChat>,
  options: CheckOptions,
): Promise<Diagnostic[]> {
  for (let attempt = 0; attempt < MAX_FIX_ATTEMPTS; attempt++) {
    const original = attempt === 0 ? first : await loadAgain();
    const { loaded, diagnostics } = await lintOrFix(original, options);
    if (loaded === original) return diagnostics;
    options.opened.clear();
    if (await saveFixes(file, original, loaded, options.report)) return diagnostics;
  }
  throw new UsageError(`${file} was not fixed, since it or a file that it names kept changing.`);
}

/** Stops, and gives false, at a file that has been saved since it was read. */
async function saveFixes(chat: string, original: LoadedChat, fixed: LoadedChat, report: Report): Promise<boolean> {
  const { changeFile } = await import('../../files/write');
  for (const { path: source, json } of fixed.sources) {
    const before = original.sources.find((one) => one.path === source)?.json.text;
    if (before === undefined || before === json.text) continue;
    const file = shownPath(source, chat);
    const saved = await changeFile(file, async () => ((await readInput(file)) === before ? json.text : undefined));
    if (!orUsageError(saved)) return false;
    report.counts.fixed++;
  }
  return true;
}

async function checkDataSet(file: string, options: CheckOptions): Promise<void> {
  if (options.allProviders)
    throw new UsageError(`${file}: --all-providers takes chat files. Check a data set with --endpoint.`);
  const { report } = options;
  const absolute = path.resolve(file);
  const notes = new Set<string>();
  // The note that says which provider's rules apply is printed once, and not for every record.
  const isUnreported = ({ rule, message }: Diagnostic): boolean =>
    (rule !== nativeRequest.id && rule !== impliedEndpoint.id) || notes.size < notes.add(message).size;
  const stream = async (write?: (text: string) => Promise<unknown>): Promise<boolean> => {
    let isChanged = false;
    const counted = report.counts.records;
    for await (const records of recordsOf(file)) {
      let output = '';
      for (const { text, line, before, after } of records) {
        const { loaded, diagnostics } = await lintOrFix(standalone(readChatFile(text), absolute), options);
        const checked = loaded.own;
        report.add({ file, line }, diagnostics.filter(isUnreported));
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
    if (!first) continue;
    const { value } = parseDocument(first.text);
    return !requestIn(value) && foreignFormat(value) !== undefined;
  }
  return true;
}

async function lintOrFix(loaded: LoadedChat, options: CheckOptions): Promise<Linted> {
  return options.fix ? fixAll(loaded, options.lint) : { loaded, diagnostics: await lint(loaded, options.lint) };
}

async function* recordsOf(file: string): AsyncGenerator<TextRecord[]> {
  try {
    yield* readRecordBatches(file);
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${whyUnreadable(error)}.`);
  }
}
