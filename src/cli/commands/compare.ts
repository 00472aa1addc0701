import { Command, Option } from 'commander';
import { joinedFile } from '../../chat/joined';
import { whyNotTestable, type ChatTest } from '../../testing/cases';
import { compare, groundingVariants, modelVariants } from '../../testing/comparison';
import { comparisonMarkdown, comparisonTable } from '../../testing/comparison-table';
import type { TestResult } from '../../testing/result';
import { runSuite } from '../../testing/suite';
import { TestFile } from '../../testing/test-file';
import { drawTable } from '../draw-table';
import { EXIT } from '../exit';
import { loadChat } from '../input';
import { ProgressBar } from '../progress-bar';
import { forTerminal, interruptSignal } from '../terminal';
import { addSuiteOptions, withHosts, type SuiteFlags } from '../test/host';

interface Flags extends SuiteFlags {
  grounding?: boolean;
  models?: string[];
  markdown?: boolean;
}

export const command = addSuiteOptions(new Command('compare'))
  .description("Show a file's variants side by side, from its recording or live.")
  .argument('<file>', 'a .chat.json file')
  .addOption(new Option('--grounding', 'compare native with inline grounding; asks the model').implies({ live: true }))
  .addOption(
    new Option('--models <names>', 'compare these models, separated by commas; asks each')
      .argParser((names) => [...new Set(names.split(',').map((one) => one.trim()))].filter(Boolean))
      .conflicts(['grounding', 'model'])
      .implies({ live: true }),
  )
  .option('--markdown', 'print Markdown, as for a pull request')
  .action(run);

async function run(path: string, flags: Flags): Promise<void> {
  const variants = flags.grounding
    ? groundingVariants()
    : flags.models && modelVariants(flags.models.map((model) => ({ model })));
  const signal = interruptSignal();
  await withHosts(flags, signal, async (hostFor) => {
    const host = hostFor(path);
    const file = new TestFile(path, joinedFile(await loadChat(path, host.approve, whyNotTestable)), host, variants);
    const { tests } = file;
    const results = new Map<ChatTest, TestResult>();
    const bar = new ProgressBar();
    await runSuite(
      [{ file, tests }],
      { ...flags, mode: flags.live ? 'live' : 'replay', runsEmpty: true, signal },
      {
        finished(_, result) {
          results.set(result.test, result);
          bar.update(results.size / tests.length, `${results.size} of ${tests.length}`);
        },
      },
    );
    bar.clear();
    const comparison = compare(tests, results);
    const text = flags.markdown ? comparisonMarkdown(comparison) : drawTable(comparisonTable(comparison));
    process.stdout.write(forTerminal(text));
    // A variant that does worse is what a comparison is for. Only one that could not run is a failure.
    process.exitCode = tests.every((test) => results.get(test)?.shown?.isComplete) ? EXIT.ok : EXIT.failed;
  });
}
