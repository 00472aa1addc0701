import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { startServing } from '../../capture/serve';
import { NAMED_PATTERNS, readVariation } from '../../capture/variation';
import { hasQuestion } from '../../chat/progress';
import { readChatFile } from '../../chat/read';
import { readTextFile } from '../../files/text-file';
import { baseUrlVariables } from '../../profiles/base-url-variables';
import { keyVariables } from '../../profiles/target';
import { recordingPathOf } from '../../recording/recording';
import { secretsInEnvironment } from '../../trust/secrets';
import { portOption, runBeside, splitAtDashes } from '../beside-app';
import { EXIT, orUsageError, UsageError } from '../exit';
import { findFiles } from '../find-files';
import { printProgress } from '../terminal';

interface Flags {
  port: number;
  vary?: string[];
  ignore?: string[];
}

const ENDING = '.recording.json';
const MAX_FILES_LISTED = 20;

const oneMore = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const command = new Command('serve')
  .description('Answer an app from recordings, with no network, and fail when its requests have changed.')
  .usage('<paths...> [options] [-- command...]')
  .argument('<paths...>', "chat files, recordings, folders or globs; after --, the app's command")
  .addOption(portOption())
  .option(
    '--vary <pattern>',
    `text that may differ: a regular expression, or ${[...NAMED_PATTERNS.keys()].join(', ')}`,
    oneMore,
  )
  .option('--ignore <pointer>', 'a part of the request that is not compared, such as /metadata/user_id', oneMore)
  .action(serve);

async function serve(args: string[], { port, vary = [], ignore = [] }: Flags): Promise<void> {
  const { own: paths, app } = splitAtDashes(args);
  if (paths.length === 0) throw new UsageError('Name the recordings to serve before the --.');
  const files = await recordingsAmong(paths);

  let drifts = 0;
  const { baseUrl, replies, stop } = orUsageError(
    await startServing({
      files,
      variation: orUsageError(readVariation(vary, ignore)),
      secrets: secretsInEnvironment(process.env, keyVariables()).map(({ value }) => value),
      port,
      onDrift(message) {
        drifts++;
        printProgress(message);
      },
    }),
  );
  const status = await runBeside(app, baseUrl, baseUrlVariables(baseUrl, process.env));
  await stop();

  const unused = [...replies.neverAsked()].map(([file, count]) => `  ${file} (${count})`);
  const more = unused.length > MAX_FILES_LISTED ? [`  and ${unused.length - MAX_FILES_LISTED} more files`] : [];
  if (unused.length > 0)
    printProgress(
      ['Recorded requests that were never asked for:', ...unused.slice(0, MAX_FILES_LISTED), ...more].join('\n'),
    );
  if (drifts > 0)
    printProgress(
      `${drifts} ${drifts === 1 ? 'request has' : 'requests have'} no recording. If the change is meant, capture again. If a part may vary, name it with --vary or --ignore.`,
    );
  // An app that swallows the error must not pass.
  process.exitCode = drifts > 0 ? EXIT.failed : status;
}

async function recordingsAmong(paths: string[]): Promise<string[]> {
  const recordings = new Set<string>();
  for (const file of await findFiles(paths, [ENDING])) {
    const recording = file.endsWith(ENDING) ? file : recordingPathOf(file);
    if (existsSync(recording)) recordings.add(recording);
    // A shell's `*.chat.json` also names the base that the others extend, which has nothing to record.
    else if (hasQuestion(readChatFile(await readTextFile(file).catch(() => '')).chat))
      throw new UsageError(`There is no recording ${recording}. Make it with "chatfile capture".`);
  }
  if (recordings.size === 0)
    throw new UsageError(`There is no recording of ${paths.join(', ')}. Make it with "chatfile capture".`);
  return [...recordings];
}
