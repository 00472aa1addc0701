// Puts changes into words, for the terminal, a pull request and the editor.
import { isEqual } from '../json/compare';
import { printAsText, printSpaced } from '../json/print';
import type { RecordedTurn } from '../recording/take';
import type { Behaviour, Change, ChangeKind } from './change';

/** In the order in which they are counted. */
const KINDS: ChangeKind[] = ['fixed', 'regressed', 'changed', 'new', 'same'];
const LONGEST_LINE = 600;
const LEAD_IN = 100;

export interface NamedChange {
  name: string;
  change: Change;
}

export function countChanges(kinds: readonly (ChangeKind | undefined)[]): [ChangeKind, number][] {
  return KINDS.map((kind) => [kind, kinds.filter((one) => one === kind).length]);
}

/** "3 fixed, 1 regressed, 2 changed" */
export function summarize(kinds: readonly (ChangeKind | undefined)[]): string {
  return countChanges(kinds)
    .flatMap(([kind, count]) => (count > 0 ? `${count} ${kind}` : []))
    .join(', ');
}

export function differsFromEarlier({ kind }: Change): boolean {
  return kind !== 'new' && kind !== 'same';
}

/** A heading, and a row for each change with the earlier run beside the new one. Regressions come first. */
export function changesTable(changes: readonly NamedChange[]): string[][][] {
  const rank = ({ change }: NamedChange): number => (change.kind === 'regressed' ? -1 : KINDS.indexOf(change.kind));
  const rows = changes
    .toSorted((a, b) => rank(a) - rank(b))
    .map(({ name, change: { kind, before, after } }) => [[kind, name], cell(before!, after), cell(after, before!)]);
  return [[[''], ['Before'], ['Now']], ...rows];
}

/** Leaves out the turns that both runs share, and the shared start of a long answer, so that the difference shows. */
function cell(own: Behaviour, other: Behaviour): string[] {
  const turns = own.turns.flatMap((turn, i) => {
    const [lines, others] = [linesOf(turn), other.turns[i] ? linesOf(other.turns[i]) : []];
    if (own.turns.length > 1 && isEqual(lines, others)) return [];
    return [...(own.turns.length > 1 ? [`Turn ${i + 1}:`] : []), ...lines.map((line, j) => clip(line, others[j]))];
  });
  return [...turns, ...(own.status === 'passed' ? ['✓ passed'] : own.failures.map((failure) => clip(`✗ ${failure}`)))];
}

function linesOf({ calls, answer }: RecordedTurn): string[] {
  return [...calls.map(describeRecordedCall), answer.trim() || '(no answer)'];
}

function describeRecordedCall({ name, arguments: args }: RecordedTurn['calls'][number]): string {
  return `${name}(${printAsText(args)})`;
}

function clip(line: string, other = ''): string {
  if (line.length <= LONGEST_LINE) return line;
  let same = 0;
  while (line !== other && same < line.length && line[same] === other[same]) same++;
  const start = Math.max(0, same - LEAD_IN);
  const end = start + LONGEST_LINE;
  return `${start > 0 ? '…' : ''}${line.slice(start, end).toWellFormed()}${end < line.length ? '…' : ''}`;
}

/** A whole run as text, for a diff editor. */
export function behaviourText({ status, failures, turns }: Behaviour): string {
  const blocks = turns.flatMap(({ user, calls, answer }) => [
    `> ${printAsText(user)}`,
    ...calls.map(
      (call) => describeRecordedCall(call) + (call.result === undefined ? '' : `\n→ ${printSpaced(call.result)}`),
    ),
    answer.trim(),
  ]);
  const verdict = status === 'passed' ? ['✓ passed'] : failures.map((failure) => `✗ ${failure}`);
  return `${[...blocks, ...verdict].filter(Boolean).join('\n\n')}\n`;
}
