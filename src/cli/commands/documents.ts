import { existsSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { addDocuments, newDocuments } from '../../documents/change';
import { collectDocuments, localReader } from '../../documents/collect';
import { printPretty } from '../../json/print';
import { UsageError } from '../exit';
import { loadChatFile } from '../input';
import { ProgressBar } from '../progress-bar';
import { saveEdits } from '../save-edits';
import { abridge, forTerminal, printProgress } from '../terminal';

export const command = new Command('documents')
  .description(
    'Cut Markdown, text, HTML, PDF, CSV and JSON files into documents, and print them or add them to a chat.',
  )
  .argument('<paths...>', 'files and folders')
  .option('--into <chat>', 'add them to this chat file, and renumber its citations')
  .action(async (paths: string[], { into }: { into?: string }) => {
    const absent = paths.find((one) => !existsSync(one));
    if (absent) throw new UsageError(`Cannot read ${absent}: there is no such file or folder.`);
    const chat = paths.find((one) => one.endsWith('.chat.json'));
    if (chat) throw new UsageError(`${chat} is a chat file. To add documents to it, name it with --into.`);
    if (into) await loadChatFile(into);

    const folder = path.resolve(into ? path.dirname(into) : '.');
    const bar = new ProgressBar();
    const absolute = paths.map((one) => path.resolve(one));
    const { documents, skipped } = await collectDocuments(localReader, absolute, folder, (file, index, count) =>
      bar.update(index / count, forTerminal(abridge(path.relative('.', file), 50))),
    );
    bar.clear();
    for (const { file, problem } of skipped) printProgress(`Skipped ${path.relative('.', file)}: ${problem}.`);
    if (documents.length === 0)
      throw new UsageError(skipped.length > 0 ? 'Every file was skipped.' : 'There are no files to read.');
    if (!into) return console.log(printPretty(documents));

    let added = documents;
    await saveEdits(into, (file) => {
      added = newDocuments(file.chat, documents);
      return added.length > 0 ? addDocuments(file, added) : [];
    });
    const present = documents.length - added.length;
    console.error(`Documents added to ${into}: ${added.length}.${present > 0 ? ` Already there: ${present}.` : ''}`);
  });
