import { Command, InvalidArgumentError, Option } from 'commander';
import { joinedFile } from '../../chat/joined';
import { whyUnusable } from '../../chat/usable';
import { readTextFile, whyUnreadable } from '../../files/text-file';
import type { OpenedFiles } from '../../load/loader';
import { whyNotTestable } from '../../testing/cases';
import {
  changesTable,
  countChanges,
  differsFromEarlier,
  summarize,
  type NamedChange,
} from '../../testing/change-report';
import { brokenFileEntry, otherFile, printReport, reportEntry, type ReportEntry } from '../../testing/report';
import { runSuite, type Selection } from '../../testing/suite';
import { TestFile, type TestHost } from '../../testing/test-file';
import { Bases } from '../bases';
import { EXIT, orUsageError, UsageError } from '../exit';
import { findFiles } from '../find-files';
import { resolveChat } from '../input';
import { interruptSignal } from '../terminal';
import { addSuiteOptions, withHosts, type SuiteFlags } from '../test/host';
import { nameOf, Reporter } from '../test/reporter';

interface Flags extends SuiteFlags {
  record?: boolean;
  onlyStale?: boolean;
  markdown?: string;
  shard?: Shard;
  filter?: string;
  junit?: string;
  json?: boolean;
}

interface Shard {
  index: number;
  count: number;
}

export const command = addSuiteOptions(new Command('test'))
  .description('Run chat files as tests: by default from their recordings, with no model request.')
  .argument('<paths...>', 'files, folders or globs')
  .addOption(new Option('--record', 'ask the model, and keep the traffic beside each file').conflicts('live'))
  .addOption(
    new Option('--only-stale', 'record only the tests whose recording is stale or missing')
      .implies({ record: true })
      .conflicts('live'),
  )
  .option('--shard <i/n>', 'run only the i-th of n equal parts of the suite', readShard)
  .option('--filter <text>', 'run only tests whose file, case or variant name holds this text')
  .option('--junit <file>', 'also write a JUnit XML report')
  .option('--markdown <file>', 'also write the totals and the changes as Markdown, as for a pull request')
  .option('--json', 'print the results as JSON')
  .action(test);

async function test(patterns: string[], flags: Flags): Promise<void> {
  const paths = await findFiles(patterns, ['.chat.json']);
  const reporter = new Reporter(flags.json ? process.stderr : process.stdout, Boolean(flags.json));
  const signal = interruptSignal();
  // The status says "failed" until the report, so that a suite whose reader closes the pipe early does not look green.
  process.exitCode = EXIT.failed;
  const shares = new WeakMap<TestFile, number>();
  const changes: NamedChange[] = [];
  let matched = 0;
  let selected = 0;

  const isInShard = (): boolean => matched++ % (flags.shard?.count ?? 1) === (flags.shard?.index ?? 1) - 1;
  const matchesFilter = (name: string): boolean => name.toLowerCase().includes(flags.filter?.toLowerCase() ?? '');

  async function* select(hostFor: (file: string) => TestHost): AsyncGenerator<Selection> {
    const bases = new Bases(paths);
    const opened: OpenedFiles = new Map();
    for (const path of bases) {
      const file = await openTestFile(path, hostFor(path), bases, opened);
      if (!file) continue;
      if (!(file instanceof TestFile)) {
        // Between the tests before it and those after.
        if (isInShard()) reporter.add(file, selected - 0.5, 1 / paths.length);
        continue;
      }
      const tests = file.tests.filter(({ name }) => matchesFilter(`${path} › ${name}`) && isInShard());
      shares.set(file, 1 / paths.length / tests.length);
      selected += tests.length;
      yield { file, tests };
    }
  }

  const mode = flags.record ? 'record' : flags.live ? 'live' : 'replay';
  await withHosts(flags, signal, (hostFor) =>
    runSuite(
      select(hostFor),
      { ...flags, mode, signal },
      {
        finished(file, result, order) {
          const entry = reportEntry(file.path, file.file, result);
          const { change, shown } = result;
          reporter.add(entry, order, shares.get(file)!);
          if (change && differsFromEarlier(change)) changes.push({ name: nameOf(entry), change });
          if (shown?.askedOnlyJudge)
            reporter.say(`${nameOf(entry)}: its recording still replays, so only the judge was asked.`);
        },
        recorded: (path) => reporter.say(`Recorded ${path}`),
        unsaved: ({ path }, { message }) => reporter.add(brokenFileEntry(path, message), Infinity, 0),
      },
    ),
  );
  if (matched === 0 && !signal.aborted) throw new UsageError(`No test's name holds "${flags.filter}".`);
  await report(reporter, changes, flags, signal.aborted);
}

/** A base that asks no question has no test of its own, and gives nothing. */
async function openTestFile(
  path: string,
  host: TestHost,
  bases: Bases,
  opened: OpenedFiles,
): Promise<TestFile | ReportEntry | undefined> {
  let text: string;
  try {
    text = await readTextFile(path);
  } catch (error) {
    return brokenFileEntry(path, `Cannot read it: ${whyUnreadable(error)}.`);
  }
  const loaded = await resolveChat(path, text, host.approve, opened);
  if (bases.roleOf(path, loaded) !== 'chat') return undefined;
  const problem = whyUnusable(loaded, whyNotTestable);
  if (!problem) return new TestFile(path, joinedFile(loaded), host);
  return brokenFileEntry(path, problem.message, { ...problem, file: otherFile(path, loaded.path, problem.file) });
}

async function report(reporter: Reporter, changes: NamedChange[], flags: Flags, wasStopped: boolean): Promise<void> {
  const { passed, failed, empty } = reporter.counts;
  const { entries } = reporter;
  const kinds = entries.map(({ change }) => change);
  const totals = `${wasStopped ? 'Stopped early: ' : ''}${reporter.totals()}`;
  const hasEarlier = kinds.some((kind) => kind && kind !== 'new');
  const summary = hasEarlier ? [`Against the earlier recording: ${summarize(kinds)}`] : [];
  if (changes.length > 0 && !flags.json)
    reporter.say(`\n${(await import('../draw-table')).drawTable(changesTable(changes)).trimEnd()}`);
  const howToGoOn =
    wasStopped && flags.record ? ['To go on from the last saved step, run it again with --only-stale.'] : [];
  reporter.say(['', ...summary, totals, ...howToGoOn].join('\n'));
  reporter.flush();
  if (flags.json) {
    const counts = kinds.some(Boolean) ? Object.fromEntries(countChanges(kinds)) : undefined;
    console.log(printReport({ passed, failed, empty, stopped: wasStopped, changes: counts, results: entries }));
  }
  if (flags.markdown) {
    const { markdownTable } = await import('../../testing/markdown');
    const { replaceFile } = await import('../../files/write');
    const table = changes.length > 0 ? markdownTable(changesTable(changes)) : '';
    orUsageError(await replaceFile(flags.markdown, [`**${totals}**`, ...summary, table].join('\n\n')));
  }
  if (flags.junit) {
    const { junitReport } = await import('../../testing/junit');
    const { replaceFile } = await import('../../files/write');
    orUsageError(await replaceFile(flags.junit, junitReport(reporter.entries)));
  }
  // A suite that checked nothing must not look green. That is no fault in one shard of a suite, or in a first
  // recording.
  const checkedNothing = passed === 0 && !flags.shard && !flags.record;
  process.exitCode = failed > 0 || wasStopped || checkedNothing ? EXIT.failed : EXIT.ok;
}

function readShard(text: string): Shard {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (index < 1 || index > count) throw new InvalidArgumentError('It must be like 2/3, counting from 1.');
  return { index, count };
}
