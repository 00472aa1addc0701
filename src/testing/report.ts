import { dirname, join, relative } from 'node:path';
import type { ChatFile } from '../chat/read';
import { positionsIn, type Position } from '../common/lines';
import { rangeOf } from '../json/locate';
import { memoize } from '../common/memo';
import type { JsonDocument } from '../json/parse';
import { toPointer, type Path } from '../json/path';
import { printJson } from '../json/print';
import type { JsonLike } from '../json/value';
import type { ChangeKind } from './change';
import type { Mismatch } from './check';
import type { Status, TestResult } from './result';
import { answerOf, callAsData } from './transcript';

/** A result as plain data, without its transcript. It is one entry of `chatfile test --json`. */
export interface ReportEntry {
  file: string;
  name: string;
  case?: string;
  variant?: string;
  status: Status;
  passed: boolean;
  runs: number;
  passes: number;
  failures: PlacedMismatch[];
  notes?: string[];
  cited_share?: number;
  tokens?: number;
  time_ms?: number;
  /** The last turn's. */
  answer?: string;
  /** Of all turns, each `{name, arguments, result}`. */
  calls?: JsonLike[];
  change?: ChangeKind;
}

export interface PlacedMismatch extends Position, Omit<Mismatch, 'path'> {
  /** Set if the expectation is written in another file than the test's, such as a base. */
  file?: string | undefined;
  pointer: string;
}

export const STATUS_MARKS: Record<Status, string> = { passed: '✓', failed: '✗', empty: '–' };

const positionsOf = memoize((json: JsonDocument) => positionsIn(json.text));

export function reportEntry(
  path: string,
  file: ChatFile,
  { test, status, runs, passes, shown, figures, change }: TestResult,
): ReportEntry {
  return {
    file: path,
    name: test.name,
    case: test.case?.name,
    variant: test.variant?.name,
    status,
    passed: status === 'passed',
    runs,
    passes,
    failures: (shown?.mismatches ?? []).map(({ path: at, ...words }) => ({ ...placed(path, file, at), ...words })),
    notes: shown?.notes.length ? shown.notes : undefined,
    cited_share: figures.citedShare,
    tokens: figures.tokens,
    time_ms: figures.ms && Math.round(figures.ms),
    answer: shown && answerOf(shown),
    calls: shown?.calls.map(callAsData),
    change: change?.kind,
  };
}

function placed(chatPath: string, { json: joined, loaded }: ChatFile, at: Path): Omit<PlacedMismatch, 'message'> {
  const place = loaded?.placeOf(at);
  const [json, path] = place ? [place.file.json, place.path] : [joined, at];
  const file = place && otherFile(chatPath, loaded!.path, place.file.path);
  return { file, ...positionsOf(json)(rangeOf(json, path).start), pointer: toPointer(path) };
}

/** JSON text of values that hold report entries. It keeps the numbers and key order of calls exact. */
export function printReport(report: object): string {
  return printJson(report as JsonLike);
}

/** The path of one of a chat's files, starting from where `chatPath` does. Nothing for the chat itself. */
export function otherFile(chatPath: string, chat: string, source: string): string | undefined {
  return source === chat ? undefined : join(dirname(chatPath), relative(dirname(chat), source));
}

/** A file whose tests could not be read, or whose recording could not be written, counts as one failed test. */
export function brokenFileEntry(
  path: string,
  message: string,
  position: Pick<PlacedMismatch, 'file' | 'line' | 'column'> = { line: 1, column: 1 },
): ReportEntry {
  const { file, line, column } = position;
  return {
    file: path,
    name: path,
    status: 'failed',
    passed: false,
    runs: 0,
    passes: 0,
    failures: [{ file, line, column, pointer: '', message }],
  };
}

export function describeMismatch(chat: string, mismatch: PlacedMismatch): string {
  const { file = chat, line, column, message, expected, actual } = mismatch;
  const labelled = (label: string, text: string | undefined): string[] =>
    text === undefined ? [] : [`  ${label} ${text.replaceAll('\n', '\n            ')}`];
  return [
    `${file}:${line}:${column}: ${message}`,
    ...labelled('expected:', expected),
    ...labelled('actual:  ', actual),
  ].join('\n');
}
