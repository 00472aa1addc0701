import { once } from 'node:events';
import { styleText } from 'node:util';
import type { SourceFile } from '../../chat/loaded';
import { positionsIn, type Position } from '../../common/lines';
import { memoize } from '../../common/memo';
import { toPointer } from '../../json/path';
import type { ProviderReport } from '../../lint/providers';
import { withKeysHidden } from '../../lint/secrets';
import { SEVERITIES, type Diagnostic, type Severity } from '../../lint/types';
import { visible } from '../../trust/permission';
import { HarmlessText, writeUnguarded } from '../output-guard';
import { shownPath } from '../input';
import { codeFrame } from './frame';

export const FORMATS = ['pretty', 'json', 'github'] as const;
export type Format = (typeof FORMATS)[number];

/** The chat that was checked: a whole file, or one record of a data set with the line that it starts on. */
interface Source {
  file: string;
  line: number;
}

export interface Report {
  counts: Counts;
  add(source: Source, diagnostics: Diagnostic[]): void;
  /** The table counts every diagnostic, but only those that `pick` passes are printed. */
  addProviders(
    source: Source,
    report: ProviderReport,
    pick: (all: Diagnostic[], endpoint?: string) => Diagnostic[],
  ): void;
  /** Writes what has been added, and waits for a slow reader, so that nothing piles up in memory. */
  flush(): Promise<void>;
  end(): Promise<void>;
}

type Counts = Record<Severity | 'files' | 'records' | 'fixable' | 'fixed', number>;

interface Problem extends Omit<Diagnostic, 'file'> {
  file: string;
  /** With any API key hidden. */
  text: string;
  from: Position;
  to: Position;
  endpoint: string | undefined;
}

export function createReport(format: Format, isQuiet: boolean): Report {
  const counts = { error: 0, warning: 0, info: 0, hint: 0, files: 0, records: 0, fixable: 0, fixed: 0 };
  let pending = '';
  let printed = 0;
  const write = (text: string): boolean =>
    format === 'json' ? process.stdout.write(text) : writeUnguarded(process.stdout, text);

  const textOf = memoize(({ json }: SourceFile) => (format === 'pretty' ? withKeysHidden(json.text) : json.text));
  const positionsOf = memoize(({ json }: SourceFile) => positionsIn(json.text));

  const add = ({ file: chat, line }: Source, diagnostics: Diagnostic[], endpoint?: string): void => {
    for (const diagnostic of diagnostics) {
      if (isQuiet && diagnostic.severity !== 'error') continue;
      counts[diagnostic.severity]++;
      counts.fixable += Number(diagnostic.fixes.some(({ safe }) => safe));
      const [from, to] = [diagnostic.start, diagnostic.end]
        .map((offset) => positionsOf(diagnostic.file)(offset))
        .map((position) => ({ ...position, line: position.line + line - 1 })) as [Position, Position];
      const file = shownPath(diagnostic.file.path, chat);
      if (format === 'json') pending += printed === 0 ? '[\n' : ',\n';
      pending += PRINTERS[format]({ ...diagnostic, file, text: textOf(diagnostic.file), from, to, endpoint });
      printed++;
    }
  };

  const flush = async (): Promise<void> => {
    const isFull = pending !== '' && !write(pending);
    pending = '';
    if (isFull) await once(process.stdout, 'drain');
  };

  return {
    counts,
    add,
    flush,
    addProviders(source, report, pick) {
      add(source, pick(report.common));
      for (const { endpoint, diagnostics } of report.providers) add(source, pick(diagnostics, endpoint), endpoint);
      if (format === 'pretty') pending += providerTable(source.file, report);
    },
    async end() {
      if (format === 'json') pending += printed === 0 ? '[]\n' : '\n]\n';
      await flush();
      if (format !== 'json' && counts.files > 0) console.error(summary(counts));
    },
  };
}

const COLOURS = { error: 'red', warning: 'yellow', info: 'blue', hint: 'gray' } as const;
const GITHUB_LEVELS = { error: 'error', warning: 'warning', info: 'notice', hint: 'notice' };

const PRINTERS: Record<Format, (problem: Problem) => string> = {
  pretty(problem) {
    const { file, from, severity, message, rule, endpoint } = problem;
    const { code, marks } = codeFrame(problem.text, problem);
    const gutter = (label: string): string => paint('gray', `${label.padStart(Math.max(4, `${from.line}`.length))} |`);
    const heading = `${paint(COLOURS[severity], severity)}${endpoint ? ` on ${endpoint}` : ''}: ${plain(message)}`;
    return [
      `${plain(file)}:${from.line}:${from.column}: ${heading} ${paint('gray', `[${rule}]`)}`,
      `${gutter(`${from.line}`)} ${plain(code)}`,
      `${gutter('')} ${paint(COLOURS[severity], marks)}\n\n`,
    ].join('\n');
  },
  json({ file, from, to, path, rule, severity, message, endpoint }) {
    const pointer = toPointer(path);
    return `  ${JSON.stringify({ file, ...from, endLine: to.line, endColumn: to.column, pointer, rule, severity, message, endpoint })}`;
  },
  github({ file, from, to, rule, severity, message, endpoint }) {
    const property = (text: string): string => visible(text.replace(/[%\r\n:,]/g, encodeURIComponent));
    const place = `file=${property(file)},line=${from.line},col=${from.column},endLine=${to.line},endColumn=${to.column}`;
    const title = endpoint ? `${rule} on ${endpoint}` : rule;
    return `::${GITHUB_LEVELS[severity]} ${place},title=${title}::${visible(message.replace(/[%\r\n]/g, encodeURIComponent))}\n`;
  },
};

function providerTable(file: string, { common, providers }: ProviderReport): string {
  const rows = providers.map(({ endpoint, diagnostics }) => {
    const all = [...common, ...diagnostics];
    return `  ${endpoint.padEnd(18)}${tally((severity) => all.filter((one) => one.severity === severity).length) || 'no problems'}\n`;
  });
  return `${plain(file)}\n${rows.join('')}\n`;
}

function summary(counts: Counts): string {
  const { files, records, fixable, fixed } = counts;
  return [
    `${tally((severity) => counts[severity]) || 'No problems'} in ${plural(files, 'file')}${records > 0 ? ` (${plural(records, 'record')})` : ''}.`,
    fixed > 0 ? ` Fixed ${plural(fixed, 'file')}.` : '',
    fixable > 0 ? ` ${fixable} can be fixed with --fix.` : '',
  ].join('');
}

function tally(countOf: (severity: Severity) => number): string {
  return SEVERITIES.filter(countOf)
    .map((severity) => plural(countOf(severity), severity === 'info' ? 'note' : severity))
    .join(', ');
}

function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The report has colours of its own, so it makes a user's text harmless by itself. */
function plain(text: string): string {
  const harmless = new HarmlessText();
  return harmless.push(visible(text)) + harmless.end();
}

function paint(colour: (typeof COLOURS)[Severity], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text;
}
