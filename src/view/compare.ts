import { finalAnswer } from '../chat/progress';
import { figuresOf, type ComparedFigures, type Comparison } from '../testing/comparison';
import { describeCall } from '../testing/transcript';
import type { Status, TestResult } from '../testing/result';
import { answerView } from './answer';
import { oneLine } from './clip';
import type { AnswerView } from './types';

const MAX_CALL = 300;

export interface ComparisonView {
  fileName: string;
  running: boolean;
  isLive: boolean;
  /** Variants that were made for this comparison have no recording. */
  canReplay: boolean;
  columns: Comparison['columns'];
  /** The first rows, as many as the page has asked for. A `same` cell is one that the page has already. */
  rows: { name: string; cells: (CellView | 'same' | null)[] }[];
  rowCount: number;
  /** How many tests have no result. */
  unfinished: number;
}

export interface CellView {
  status: Status;
  runs: number;
  passes: number;
  problems: string[];
  calls: string[];
  answer: AnswerView | undefined;
  figures: ComparedFigures;
}

export interface Cell {
  row: number;
  column: number;
}

export type FromCompare =
  | { type: 'replay' | 'stop' | 'copy-markdown' | 'more' }
  | { type: 'live'; repeat: number }
  /** Opens the cell's transcript, at a source if there is a key. */
  | { type: 'open'; cell: Cell; key?: string }
  | { type: 'open-origin'; cell: Cell; key: string }
  | { type: 'copy'; text: string };

/** `sent` holds the results that the page has, and gains those that are in these rows. */
export function rowViews({ rows }: Comparison, count: number, sent: WeakSet<TestResult>): ComparisonView['rows'] {
  const viewOf = (result: TestResult | undefined): CellView | 'same' | null => {
    if (!result) return null;
    if (sent.has(result)) return 'same';
    sent.add(result);
    return cellView(result);
  };
  return rows.slice(0, count).map(({ name, cells }) => ({ name, cells: cells.map(viewOf) }));
}

function cellView(result: TestResult): CellView {
  const { status, runs, passes, shown } = result;
  const answer = shown?.isComplete ? finalAnswer(shown.chat) : undefined;
  return {
    status,
    runs,
    passes,
    problems: shown?.mismatches.map(({ message }) => message) ?? [],
    calls: shown?.calls.map((call) => oneLine(describeCall(call), MAX_CALL)) ?? [],
    answer: answer && answerView(shown!.chat, answer),
    figures: figuresOf([result]),
  };
}
