import { figuresOf, type ComparedFigures, type Comparison } from './comparison';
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
  return [
    [[''], ...columns.map(({ name }) => [name])],
    ...FIGURES.map(([key, label]) => [[label], ...columns.map(({ figures }) => [formatFigure(key, figures[key])])]),
    ...rows.map(({ name, cells }) => [[name], ...cells.map(cellLines)]),
  ];
}

/** For a pull request. Every mark that Markdown or the host would act on is escaped, mentions and links too. */
export function comparisonMarkdown(comparison: Comparison): string {
  const escape = (text: string): string =>
    text
      .replace(/[\\`*_[\]<>|&~$!#]/g, '\\$&')
      .replace(/@|:(?=\/\/)|(?<=www)\./g, '$&<!-- -->')
      .replace(/\r\n?|\n/g, '<br>');
  const [heading, ...body] = comparisonTable(comparison).map((row) =>
    row.map((lines) => lines.map(escape).join('<br>')),
  );
  return [heading!, heading!.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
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
