import { describeMismatch, STATUS_MARKS, type ReportEntry } from '../../testing/report';
import type { Status } from '../../testing/result';
import { ProgressBar } from '../progress-bar';
import { forTerminal } from '../terminal';

const FLUSH_MS = 100;

/** Prints results as they come, and keeps them for the reports. */
export class Reporter {
  readonly counts: Record<Status, number> = { passed: 0, failed: 0, empty: 0 };
  private readonly placed: { entry: ReportEntry; order: number }[] = [];
  private readonly bar = new ProgressBar();
  private done = 0;
  private flushing: NodeJS.Timeout | undefined;

  constructor(
    private readonly out: NodeJS.WriteStream,
    /** When the results go to stdout as JSON, only what needs attention is printed. */
    private readonly isBrief: boolean,
  ) {}

  /** In the suite's order, whichever finished first. */
  get entries(): ReportEntry[] {
    return this.placed.sort((a, b) => a.order - b.order).map(({ entry }) => entry);
  }

  /** `share` is how much of the whole suite this result stands for. */
  add(entry: ReportEntry, order: number, share: number): void {
    this.placed.push({ entry, order });
    this.counts[entry.status]++;
    if (!this.isBrief || !entry.passed) this.say(describe(entry));
    this.bar.update((this.done += share), this.totals());
  }

  say(text: string): void {
    this.bar.clear();
    // Where nobody watches, results that come close together go out in one write.
    if (!this.out.isTTY && !this.out.writableCorked) {
      this.out.cork();
      this.flushing = setTimeout(() => this.flush(), FLUSH_MS);
    }
    this.out.write(`${forTerminal(text)}\n`);
  }

  flush(): void {
    clearTimeout(this.flushing);
    this.out.uncork();
  }

  totals(): string {
    const { passed, failed, empty } = this.counts;
    return `${passed} passed, ${failed} failed${empty > 0 ? `, ${empty} with nothing to assert` : ''}`;
  }
}

function describe({ file, name, status, runs, passes, failures, notes = [] }: ReportEntry): string {
  const rate =
    runs > 1 && status !== 'empty' ? ` (${passes} of ${runs} passed, ${Math.round((100 * passes) / runs)}%)` : '';
  const heading = `${STATUS_MARKS[status]} ${file}${name === file ? '' : ` › ${name}`}${rate}`;
  if (status === 'empty') return `${heading}: nothing to assert; add "expect"`;
  const details = status === 'failed' ? [...failures.map((failure) => describeMismatch(file, failure)), ...notes] : [];
  return [heading, ...details].join('\n').replaceAll('\n', '\n    ');
}
