import type { Range } from '../../json/parse';
import type { Prompt } from '../../prompt/render';
import type { Tokens } from '../../prompt/tokens/types';
import type { RowPatch, Run } from './types';

/** The page lays out each row by itself, so an edit costs one row and not the whole prompt. */
const MAX_ROW = 8000;

const CLOSES_TURN = /^(?:<\/s>|<eos>|\[\/\w+\])$|end_of_turn|im_end|eot|eom|end▁of|\|end\|/i;

/** Cuts a prompt wherever its kind of text changes, and at each token if `tokens` are given. */
export function rowsOf(prompt: Prompt, controls: readonly Range[], tokens: Tokens | undefined): Run[][] {
  const { text } = prompt;
  const [data, added, control] = [new Walker(wholeValues(prompt)), new Walker(prompt.added), new Walker(controls)];
  const rows: Run[][] = [];
  const row: Run[] = [];
  let [rowStart, token, lineEnd] = [0, 0, 0];
  for (let start = 0; start < text.length;) {
    if (lineEnd <= start) lineEnd = text.indexOf('\n', start) + 1 || text.length;
    const change = Math.min(data.moveTo(start), added.moveTo(start), control.moveTo(start));
    const end = Math.min(lineEnd, change, tokens?.ends[token] || Infinity);
    const controlKind = data.isIn ? 'control-in-data' : 'control';
    const kind = control.isIn ? controlKind : data.isIn ? 'data' : 'template';
    const run: Run = { text: text.slice(start, end), kind: added.isIn ? 'added' : kind };
    for (; tokens && (tokens.ends[token] ?? Infinity) <= end; token++) {
      run.ids = [run.ids, tokens.ids?.[token]].filter((id) => id !== undefined && id !== '').join(' ');
    }
    row.push(run);
    start = end;
    const closesTurn = kind === 'control' && text[end] !== '\n' && CLOSES_TURN.test(run.text);
    if (end === lineEnd || closesTurn || end - rowStart >= MAX_ROW) {
      // The list is copied to drop its spare capacity, which over thousands of short rows comes to megabytes.
      rows.push(row.splice(0));
      rowStart = end;
    }
  }
  return rows;
}

/** A string may be traced in pieces, which need no run each. */
function wholeValues({ spans }: Prompt): Range[] {
  const ranges: Range[] = [];
  spans.forEach(({ start, end, path }, i) => {
    const before = spans[i - 1];
    if (before?.end === start && before.path.join() === path.join()) ranges.at(-1)!.end = end;
    else ranges.push({ start, end });
  });
  return ranges;
}

/** Follows offsets that only grow through some ranges. */
class Walker {
  isIn = false;
  private at = 0;

  constructor(private readonly ranges: readonly Range[]) {}

  /** Gives the offset at which `isIn` next changes. */
  moveTo(offset: number): number {
    const { ranges } = this;
    while (this.at < ranges.length && ranges[this.at]!.end <= offset) this.at++;
    this.isIn = this.at < ranges.length && ranges[this.at]!.start <= offset;
    if (this.at === ranges.length) return Infinity;
    return this.isIn ? ranges[this.at]!.end : ranges[this.at]!.start;
  }
}

/** The rows between those that are the same at the start and at the end. */
export function patchBetween(before: readonly Run[][], after: readonly Run[][]): RowPatch {
  const same = (a: Run[], b: Run[]): boolean =>
    a.length === b.length &&
    a.every(({ text, kind, ids }, i) => text === b[i]!.text && kind === b[i]!.kind && ids === b[i]!.ids);
  const shorter = Math.min(before.length, after.length);
  let [at, kept] = [0, 0];
  while (at < shorter && same(before[at]!, after[at]!)) at++;
  while (at + kept < shorter && same(before.at(-1 - kept)!, after.at(-1 - kept)!)) kept++;
  return { at, removed: before.length - at - kept, rows: after.slice(at, after.length - kept) };
}
