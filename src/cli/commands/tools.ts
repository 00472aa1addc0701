import { existsSync } from 'node:fs';
import path from 'node:path';
import { Command, Option } from 'commander';
import { positionOf, type LoadedChat } from '../../chat/loaded';
import { driftOf, editsForDrift, whyToolsUnreadable, type Drift } from '../../convert/tools/drift';
import type { ToolList } from '../../convert/tools/from-list';
import { changeFile } from '../../files/write';
import { offerOfHandlers, type ToolsInCode } from '../../handlers/definitions';
import { applyEdits } from '../../json/edit';
import { printPretty } from '../../json/print';
import { keyVariables } from '../../profiles/target';
import { readEndpointFlags } from '../endpoint-options';
import { EXIT, orUsageError, UsageError } from '../exit';
import { cliFetch } from '../fetch';
import { loadChat, shownPath } from '../input';
import { interruptSignal, printProgress } from '../terminal';
import { approverFor, handlerSetup, trustOption } from '../trust';

interface Flags {
  from?: string[];
  write?: boolean;
  check?: boolean;
  endpoints?: string;
  trust?: boolean;
}

export const command = new Command('tools')
  .description("Read tool definitions from a chat's Python and MCP handlers, or from a list in your code.")
  .argument('<file>', 'a .chat.json file')
  .option(
    '--from <file#name>',
    'read this Python or JavaScript list instead; may be repeated',
    (one: string, all: string[] = []) => [...all, one],
  )
  .option('--write', 'update the definitions in the files where they are written')
  .addOption(new Option('--check', 'name each difference, and exit with 1 if there is one').conflicts('write'))
  .option('--endpoints <file>', 'a JSON file of your own endpoints, whose keys your code then does not see')
  .addOption(trustOption())
  .action(tools);

async function tools(file: string, flags: Flags): Promise<void> {
  const lists = flags.from?.map((written) => listAt(written, file));
  const signal = interruptSignal();
  const approve = approverFor(flags, signal);
  const load = (): Promise<LoadedChat> => loadChat(file, approve, whyToolsUnreadable);
  const loaded = await load();
  const { definitions } = await readEndpointFlags(flags);
  const access = {
    setup: handlerSetup(file, { keyVariables: keyVariables(definitions), fetch: cliFetch }),
    approve,
    signal,
  };
  const offer = lists
    ? await (await import('../../convert/tools/from-list')).offerOfLists(loaded.chat, lists, access)
    : await offerOfHandlers(loaded.chat, access);
  if (signal.aborted) return void (process.exitCode = EXIT.failed);
  for (const line of [...offer.problems, ...offer.notes]) printProgress(line);
  if (offer.problems.length > 0) process.exitCode = EXIT.failed;
  if (offer.problems.length > 0 && offer.tools.size === 0) return;

  if (!flags.check && !flags.write) return console.log(printPretty([...offer.tools.values()].map(({ tool }) => tool)));
  const drift = driftOf(loaded, offer);
  for (const one of drift) console.log(placed(one, file));
  if (drift.length === 0) {
    printProgress(offer.tools.size === 1 ? '1 tool is up to date.' : `${offer.tools.size} tools are up to date.`);
  } else if (flags.write) {
    for (const target of new Set(drift.map(({ place }) => place.file.path))) {
      await update(target, load, offer);
      printProgress(`Updated ${shownPath(target, file)}.`);
    }
  } else {
    printProgress('The tools have drifted. Run this again with --write in place of --check to update them.');
    process.exitCode = EXIT.failed;
  }
}

/** The path starts from the working folder, or else from the chat's, as a handler's does. */
function listAt(written: string, chat: string): ToolList {
  const [, file, name] = /^(.+\.(?:py|[cm]?[jt]s))#([^#]+)$/i.exec(written) ?? [];
  if (!file || !name) throw new UsageError('--from must name a .py, .js or .ts file and a list, as in app.py#TOOLS.');
  const found = [path.resolve(file), path.resolve(path.dirname(chat), file)].find((one) => existsSync(one));
  if (!found) throw new UsageError(`Cannot read ${file}: there is no such file.`);
  return { file: found, name, label: written };
}

/** The chat is read again under the file's lock, since it may have been saved while the code was loading. */
async function update(target: string, load: () => Promise<LoadedChat>, offer: ToolsInCode): Promise<void> {
  const saved = await changeFile(target, async () => {
    const drift = driftOf(await load(), offer).filter(({ place }) => place.file.path === target);
    return drift[0] && applyEdits(drift[0].place.file.json.text, editsForDrift(drift));
  });
  orUsageError(saved);
}

function placed({ place, message }: Drift, chat: string): string {
  const { line, column } = positionOf(place);
  return `${shownPath(place.file.path, chat)}:${line}:${column}: ${message}`;
}
