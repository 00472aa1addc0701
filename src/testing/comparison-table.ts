import { figuresOf, type ComparedFigures, type Comparison } from './comparison';
import { escapeMarkdown, markdownTable } from './markdown';
import type { TestResult } from './result';
import { answerOf, describeCall } from './transcript';

const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** Each figure's name in a table, and how its value is written. */
const FIGURES: [keyof ComparedFigures, string, (value: number) => string][] = [
  ['passRate', 'Pass rate', percent],
  ['citedShare', 'Cited', percent],
  ['tokens', 'Tokens', (count) => String(Math.round(count))],
  ['ms', 'Latency', (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`)],
];

const MAX_ANSWER = 400;

function formatFigure(key: keyof ComparedFigures, value: number | undefined): string {
  return value === undefined ? '–' : FIGURES.find(([one]) => one === key)![2](value);
}

/** The heading, a row for each figure and a row for each case. A cell is a list of lines. */
export function comparisonTable({ columns, rows }: Comparison): string[][][] {
  const row = (label: string, cell: (column: Comparison['columns'][number]) => string | undefined): string[][][] =>
    columns.some(cell) ? [[[label], ...columns.map((column) => [cell(column) ?? '–'])]] : [];
  const [passRate, ...figures] = FIGURES.flatMap(([key, label]) =>
    row(label, ({ figures }) => formatFigure(key, figures[key])),
  );
  return [
    [[''], ...columns.map(({ name }) => [name])],
    passRate!,
    ...row('95% interval', ({ interval }) => interval?.map(percent).join(' to ')),
    ...row('Regressions', ({ regressions }) => regressions?.toString()),
    ...row('Fixes', ({ fixes }) => fixes?.toString()),
    ...figures,
    ...rows.map(({ name, cells }) => [[name], ...cells.map(cellLines)]),
  ];
}

/** What a reader must know before trusting the table. */
export function comparisonNotes({ columns, rows, unfinished }: Comparison): string[] {
  const stopped = `Stopped early: ${unfinished} of ${rows.length * columns.length} tests did not finish. The figures cover only the cases that every variant finished.`;
  return [
    ...(unfinished > 0 ? [stopped] : []),
    ...columns.flatMap(({ name, sameAs, isTie }) => {
      if (sameAs !== undefined)
        return `"${name}" sends the same request as "${sameAs}", so any difference between them is chance.`;
      return isTie
        ? `The intervals of "${name}" and "${columns[0]!.name}" overlap, so these runs do not show which is better.`
        : [];
    }),
  ];
}

export function comparisonMarkdown(comparison: Comparison): string {
  const notes = comparisonNotes(comparison).map((note) => `\n${escapeMarkdown(note)}\n`);
  return markdownTable(comparisonTable(comparison)) + notes.join('');
}

function cellLines(result: TestResult | undefined): string[] {
  if (!result?.shown) return ['not run'];
  const { status, shown, passes, runs } = result;
  const verdict = status === 'empty' ? 'nothing to assert' : runs > 1 ? `${passes} of ${runs} passed` : status;
  const { citedShare, tokens, ms } = figuresOf([result]);
  const figures = `${formatFigure('citedShare', citedShare)} cited, ${formatFigure('tokens', tokens)} tokens, ${formatFigure('ms', ms)}`;
  const answer = answerOf(shown).trim();
  return [
    shown.isComplete ? `${verdict}: ${figures}` : verdict,
    ...shown.mismatches.map(({ message }) => message),
    ...shown.calls.map(describeCall),
    ...(answer ? [answer.length > MAX_ANSWER ? `${answer.slice(0, MAX_ANSWER).toWellFormed()}…` : answer] : []),
  ];
}
