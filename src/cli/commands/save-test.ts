import { Command } from 'commander';
import { joinedFile } from '../../chat/joined';
import { applyEdits } from '../../json/edit';
import { planTest } from '../../testing/save-as-test';
import { orUsageError, UsageError } from '../exit';
import { loadChat } from '../input';
import { saveEdits } from '../save-edits';
import { printProgress } from '../terminal';
import { approverFor, trustOption } from '../trust';

interface Flags {
  print?: boolean;
  force?: boolean;
  trust?: boolean;
}

export const command = new Command('save-test')
  .description('Write the run that a chat ends on into its file, as a test that this run passes.')
  .argument('<file>', 'a .chat.json file that ends on an answer')
  .option('--print', 'print the file as it would be, and change nothing')
  .option('--force', 'go ahead though messages or expectations leave the file')
  .addOption(trustOption())
  .action(saveTest);

async function saveTest(path: string, flags: Flags): Promise<void> {
  const approve = approverFor(flags);
  if (flags.print) {
    const loaded = await loadChat(path, approve);
    const { edits } = orUsageError(await planTest(joinedFile(loaded)));
    return void process.stdout.write(applyEdits(loaded.own.json.text, edits));
  }
  await saveEdits(path, approve, async (file) => {
    const { edits, losses } = orUsageError(await planTest(file));
    if (losses.length === 0 || flags.force) return edits;
    const advice = 'Pass --print to see the result, or --force to go ahead.';
    throw new UsageError([`${path} was not changed.`, ...losses, advice].join('\n'));
  });
  printProgress(`Saved as a test. Record it with: chatfile test ${path} --record`);
}
