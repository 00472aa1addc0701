import { existsSync } from 'node:fs';
import path from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { addFiles, type Addition } from '../../documents/change';
import { collectDocuments, localReader } from '../../documents/collect';
import { isEncoding } from '../../files/text-file';
import { printPretty } from '../../json/print';
import { UsageError } from '../exit';
import { loadChat } from '../input';
import { ProgressBar } from '../progress-bar';
import { saveEdits } from '../save-edits';
import { abridge, forTerminal, printProgress } from '../terminal';
import { approverFor, trustOption } from '../trust';

const SOME_ENCODINGS = 'such as windows-1252, gbk or shift_jis';

export const command = new Command('documents')
  .description(
    'Cut Markdown, text, HTML, PDF, DOCX, CSV and JSON files into documents, and print them or add them to a chat.',
  )
  .argument('<paths...>', 'files and folders')
  .option('--into <chat>', 'add them to this chat file, in place of their earlier versions')
  .option('--encoding <name>', `read files that are not UTF-8, ${SOME_ENCODINGS}`, checkEncoding)
  .addOption(trustOption())
  .action(async (paths: string[], { into, encoding, trust }: { into?: string; encoding?: string; trust?: boolean }) => {
    const absent = paths.find((one) => !existsSync(one));
    if (absent) throw new UsageError(`Cannot read ${absent}: there is no such file or folder.`);
    const chat = paths.find((one) => one.endsWith('.chat.json'));
    if (chat) throw new UsageError(`${chat} is a chat file. To add documents to it, name it with --into.`);
    const approve = approverFor({ trust });
    if (into) await loadChat(into, approve);

    const folder = path.resolve(into ? path.dirname(into) : '.');
    const bar = new ProgressBar();
    const absolute = paths.map((one) => path.resolve(one));
    const { documents, skipped } = await collectDocuments(
      localReader,
      absolute,
      folder,
      (file, index, count) => bar.update(index / count, forTerminal(abridge(path.relative('.', file), 50))),
      encoding,
    );
    bar.clear();
    for (const { file, problem, needsEncoding } of skipped) {
      const advice = needsEncoding ? `; name its encoding with --encoding, ${SOME_ENCODINGS}` : '';
      printProgress(`Skipped ${path.relative('.', file)}: ${problem}${advice}.`);
    }
    if (documents.length === 0)
      throw new UsageError(skipped.length > 0 ? 'Every file was skipped.' : 'There are no files to read.');
    if (!into) return console.log(printPretty(documents));

    let addition: Addition | undefined;
    await saveEdits(into, approve, (file) => (addition = addFiles(file, documents)).edits);
    console.error(describe(addition!, into));
  });

function checkEncoding(name: string): string {
  if (isEncoding(name)) return name;
  throw new InvalidArgumentError(`It must be the name of an encoding, ${SOME_ENCODINGS}.`);
}

function describe({ added, present, removed, kept }: Addition, chat: string): string {
  const sentences = [`Documents added to ${chat}: ${added}.`];
  if (present > 0) sentences.push(`Already there: ${present}.`);
  if (removed > 0) sentences.push(`Replaced, as their file has changed: ${removed}.`);
  if (kept > 0) sentences.push(`Kept from an earlier version, as they are cited or have keys of your own: ${kept}.`);
  return sentences.join(' ');
}
