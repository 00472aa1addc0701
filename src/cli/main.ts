#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { EXIT, UsageError } from './exit';
import { guard } from './output-guard';

/** Each module defines one command. Only the one in use is loaded, which is most of a short run's time. */
const COMMANDS: Record<string, () => Promise<{ command: Command }>> = {
  check: () => import('./commands/check'),
  render: () => import('./commands/render'),
  run: () => import('./commands/run'),
  citations: () => import('./commands/citations'),
  test: () => import('./commands/test'),
  'save-test': () => import('./commands/save-test'),
  compare: () => import('./commands/compare'),
  capture: () => import('./commands/capture'),
  serve: () => import('./commands/serve'),
  'extract-base': () => import('./commands/extract-base'),
  convert: () => import('./commands/convert'),
  tools: () => import('./commands/tools'),
  documents: () => import('./commands/documents'),
};

/** What these print is a prompt or a file, which a pipe must get byte for byte. */
const EXACT_IN_A_PIPE = ['render', 'convert', 'save-test'];

async function main(): Promise<void> {
  const program = new Command('chatfile')
    .description('Check, render, run and test .chat.json files.')
    .version(version)
    .exitOverride();
  const name = process.argv[2] ?? '';
  guard(process.stderr);
  if (process.stdout.isTTY || !EXACT_IN_A_PIPE.includes(name)) guard(process.stdout);
  for (const load of Object.hasOwn(COMMANDS, name) ? [COMMANDS[name]!] : Object.values(COMMANDS)) {
    program.addCommand((await load()).command.exitOverride());
  }
  await program.parseAsync();
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

main().catch((error: unknown) => {
  if (error instanceof UsageError) console.error(error.message);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.ok : EXIT.usage;
});
