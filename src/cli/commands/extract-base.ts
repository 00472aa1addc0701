import { Command } from 'commander';
import { extractBases } from '../../capture/shared-base';
import { EXIT } from '../exit';
import { findFiles } from '../find-files';
import { printProgress } from '../terminal';

export const command = new Command('extract-base')
  .description('Move the prompt and tools that several chats repeat into a base, which they then extend.')
  .argument('<paths...>', 'chat files, folders or globs')
  .action(extractBase);

async function extractBase(paths: string[]): Promise<void> {
  const { bases, problems } = await extractBases(await findFiles(paths, ['.chat.json']));
  for (const { path, chats } of bases)
    printProgress(`${chats.length} ${chats.length === 1 ? 'chat now extends' : 'chats now extend'} ${path}.`);
  problems.forEach(printProgress);
  if (problems.length > 0) process.exitCode = EXIT.failed;
  else if (bases.length === 0) printProgress('No two chats of one folder have the same prompt and tools.');
}
