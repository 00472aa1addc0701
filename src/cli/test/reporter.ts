import { STALE } from '../../testing/attempt';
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
  /** The first test that was stale for each reason. */
  private readonly firstStale = new Map<string, string>();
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
    if (!this.isBrief || !entry.passed) this.say(this.describeOnce(entry));
    this.bar.update((this.done += share), this.totals());
  }

  /** A changed system prompt makes every case stale in the same way, and that difference is worth reading once. */
  private describeOnce(entry: ReportEntry): string {
    const reason = entry.failures.length === 1 && entry.failures[0]!.message.split(STALE)[1];
    if (!reason) return describe(entry);
    const first = this.firstStale.get(reason);
    if (first) return `${STATUS_MARKS.failed} ${nameOf(entry)}: stale for the same reason as ${first}`;
    this.firstStale.set(reason, nameOf(entry));
    return describe(entry);
  }

  say(text: string): void {
    this.bar.clear();
    // Off a terminal, results that come close together go out in one write.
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

export function nameOf({ file, name }: Pick<ReportEntry, 'file' | 'name'>): string {
  return name === file ? file : `${file} › ${name}`;
}

function describe({ file, name, status, runs, passes, failures, notes = [] }: ReportEntry): string {
  const rate =
    runs > 1 && status !== 'empty' ? ` (${passes} of ${runs} passed, ${Math.round((100 * passes) / runs)}%)` : '';
  const heading = `${STATUS_MARKS[status]} ${nameOf({ file, name })}${rate}`;
  if (status === 'empty') return `${heading}: nothing to assert; add "expect"`;
  const details = status === 'failed' ? [...failures.map((failure) => describeMismatch(file, failure)), ...notes] : [];
  return [heading, ...details].join('\n').replaceAll('\n', '\n    ');
}
