import { Command, Option } from 'commander';
import { configFinder } from '../../lint/config';
import { Bases } from '../bases';
import { checkFile, type CheckOptions } from '../check/check-file';
import { createReport, FORMATS, type Format } from '../check/report';
import { addEndpointNameOptions, readEndpointFlags, type EndpointFlags } from '../endpoint-options';
import { EXIT, UsageError } from '../exit';
import { findFiles } from '../find-files';

interface Flags extends EndpointFlags, Pick<CheckOptions, 'fix' | 'allProviders' | 'trust'> {
  json?: boolean;
  format: Format;
  quiet?: boolean;
}

export const command = addEndpointNameOptions(
  new Command('check')
    .description('Find what a provider would refuse, and other mistakes, without sending anything.')
    .argument('<paths...>', 'chat files, .jsonl data sets, folders and globs'),
)
  .addOption(new Option('--all-providers', 'check against every provider at once').conflicts(['endpoint', 'fix']))
  .option('--fix', 'apply the fixes that keep the meaning')
  .addOption(new Option('--format <format>', 'how to print the problems').choices(FORMATS).default('pretty'))
  .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
  .option('--quiet', 'print errors only')
  .option('--trust', 'also read the files that a chat names and that are hidden, or outside the working folder')
  .action(check);

async function check(paths: string[], flags: Flags): Promise<void> {
  const { endpoint, definitions } = await readEndpointFlags(flags);
  const report = createReport(flags.format, flags.quiet ?? false);
  const options = {
    ...flags,
    lint: { endpoint, definitions },
    findConfig: configFinder(),
    report,
    reported: new Set<string>(),
    opened: new Map(),
  };
  // The status says "failed" until the end, so that a check whose reader closes the pipe early does not look green.
  process.exitCode = EXIT.failed;
  const complaints = new Set<string>();
  const complain = (message: string): void => {
    if (!complaints.has(message)) console.error(message);
    complaints.add(message);
  };
  const bases = new Bases(await findFiles(paths, ['.chat.json', '.jsonl']));
  const named = new Set(paths);
  for (const file of bases) {
    try {
      await checkFile(file, { ...options, complain, bases, isNamed: named.has(file) });
    } catch (error) {
      // One unreadable file does not stop the others.
      if (!(error instanceof UsageError)) throw error;
      complain(error.message);
    }
  }
  await report.end();
  process.exitCode = complaints.size > 0 ? EXIT.usage : report.counts.error > 0 ? EXIT.failed : EXIT.ok;
}
