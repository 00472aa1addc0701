import { Command, Option } from 'commander';
import { joinedFile } from '../../chat/joined';
import { whyNotTestable, type ChatTest } from '../../testing/cases';
import { compare, groundingVariants, modelVariants, type Comparison } from '../../testing/comparison';
import { comparisonMarkdown, comparisonNotes, comparisonTable } from '../../testing/comparison-table';
import { escapeMarkdown } from '../../testing/markdown';
import { printReport, reportEntry } from '../../testing/report';
import type { TestResult } from '../../testing/result';
import { runSuite } from '../../testing/suite';
import { TestFile } from '../../testing/test-file';
import { Bases } from '../bases';
import { drawTable } from '../draw-table';
import { EXIT } from '../exit';
import { findFiles } from '../find-files';
import { loadChat } from '../input';
import { ProgressBar } from '../progress-bar';
import { forTerminal, interruptSignal } from '../terminal';
import { addSuiteOptions, withHosts, type SuiteFlags } from '../test/host';

interface Flags extends SuiteFlags {
  grounding?: boolean;
  models?: string[];
  markdown?: boolean;
  json?: boolean;
}

export const command = addSuiteOptions(new Command('compare'))
  .description("Show each file's variants side by side, from its recording or live.")
  .argument('<paths...>', 'files, folders or globs')
  .addOption(new Option('--grounding', 'compare native with inline grounding; asks the model').implies({ live: true }))
  .addOption(
    new Option('--models <names>', 'compare these models, separated by commas; asks each')
      .argParser((names) => [...new Set(names.split(',').map((one) => one.trim()))].filter(Boolean))
      .conflicts(['grounding', 'model'])
      .implies({ live: true }),
  )
  .option('--markdown', 'print Markdown, as for a pull request')
  .addOption(new Option('--json', 'print the comparison as JSON').conflicts('markdown'))
  .action(run);

async function run(patterns: string[], flags: Flags): Promise<void> {
  const variants = flags.grounding
    ? groundingVariants()
    : flags.models && modelVariants(flags.models.map((model) => ({ model })));
  const signal = interruptSignal();
  const paths = await findFiles(patterns, ['.chat.json']);
  await withHosts(flags, signal, async (hostFor) => {
    const files: TestFile[] = [];
    const bases = new Bases(paths);
    for (const path of bases) {
      const host = hostFor(path);
      const loaded = await loadChat(path, host.approve, whyNotTestable);
      if (bases.roleOf(path, loaded) === 'chat') files.push(new TestFile(path, joinedFile(loaded), host, variants));
    }
    const tests = files.flatMap((file) => file.tests);
    const results = new Map<ChatTest, TestResult>();
    const bar = new ProgressBar();
    await runSuite(
      files.map((file) => ({ file, tests: file.tests })),
      { ...flags, mode: flags.live ? 'live' : 'replay', runsEmpty: true, ignoresTakes: true, signal },
      {
        finished(_, result) {
          results.set(result.test, result);
          bar.update(results.size / tests.length, `${results.size} of ${tests.length}`);
        },
      },
    );
    bar.clear();
    const compared = files.map((file) => ({ file, comparison: compare(file.tests, results) }));
    if (flags.json) console.log(printReport({ stopped: results.size < tests.length, files: compared.map(asData) }));
    else process.stdout.write(forTerminal(compared.map((one) => asText(one, flags, files.length > 1)).join('\n')));
    // A variant that does worse is a result, and no error. The command fails only if one could not run.
    const hasRun = (test: ChatTest): boolean => {
      const shown = results.get(test)?.shown;
      return shown !== undefined && (shown.breakdown ?? 'model') === 'model';
    };
    process.exitCode = tests.every(hasRun) ? EXIT.ok : EXIT.failed;
  });
}

interface Compared {
  file: TestFile;
  comparison: Comparison;
}

function asText({ file, comparison }: Compared, { markdown }: Flags, isNamed: boolean): string {
  if (markdown) return (isNamed ? `### ${escapeMarkdown(file.path)}\n\n` : '') + comparisonMarkdown(comparison);
  const notes = comparisonNotes(comparison).map((note) => `\n${note}\n`);
  return (isNamed ? `${file.path}\n` : '') + drawTable(comparisonTable(comparison)) + notes.join('');
}

function asData({ file, comparison }: Compared): object {
  return {
    file: file.path,
    variants: comparison.columns.map(({ name, figures, interval, isTie, regressions, fixes, sameAs }) => ({
      name,
      pass_rate: figures.passRate,
      interval,
      tie: interval && isTie,
      regressions,
      fixes,
      same_request_as: sameAs,
      cited_share: figures.citedShare,
      tokens: figures.tokens,
      time_ms: figures.ms && Math.round(figures.ms),
    })),
    notes: comparisonNotes(comparison),
    results: comparison.rows.flatMap(({ cells }) =>
      cells.flatMap((cell) => (cell ? reportEntry(file.path, file.file, cell) : [])),
    ),
  };
}
