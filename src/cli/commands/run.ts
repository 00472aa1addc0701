import { Command, Option } from 'commander';
import { rawMessages, withUserMessage } from '../../chat/read';
import { withoutReferences } from '../../chat/references';
import type { Handlers } from '../../handlers/types';
import { printAsText, printPretty } from '../../json/print';
import { keyVariables } from '../../profiles/target';
import { runChat } from '../../run/loop';
import { describePending } from '../../run/pending';
import type { PendingCall, RunEvent, RunOptions } from '../../run/types';
import type { ReplaySetup } from '../../testing/replay';
import { addEndpointOptions, endpointFor, readEndpointFlags, targetFor, type EndpointFlags } from '../endpoint-options';
import { EXIT, UsageError } from '../exit';
import { cliFetch } from '../fetch';
import { addPickOptions, pickTest, type Picked, type PickFlags } from '../pick-test';
import { loadChatOrRequest } from '../run/load';
import { RunPrinter } from '../run/printer';
import { cliTemplateAccess } from '../templates';
import { interruptSignal, printProgress } from '../terminal';
import { approverFor, openHandlers, trustOption } from '../trust';

interface Flags extends EndpointFlags, PickFlags {
  write?: boolean;
  step?: boolean;
  replay?: boolean;
  rerun?: boolean;
  trust?: boolean;
  json?: boolean;
}

export const command = addEndpointOptions(addPickOptions(new Command('run')))
  .description('Answer pending calls and make requests until the model answers.')
  .argument('<file>', 'a .chat.json file')
  .addOption(new Option('--write', 'save each step into the file as it finishes').conflicts(['case', 'variant']))
  .option('--step', 'do one thing only: answer the pending calls, or make one request')
  .option('--replay', "take the model's side from the recording beside the file")
  .option('--rerun', 'run a call again that was started before and interrupted')
  .addOption(trustOption())
  .option('--json', 'print the chat as it stands at the end')
  .action(run);

async function run(path: string, flags: Flags): Promise<void> {
  const choice = await readEndpointFlags(flags);
  const signal = interruptSignal();
  const approve = approverFor(flags, signal);
  const opened = flags.write ? await (await import('../run/saver')).FileSaver.open(path, approve) : undefined;
  const printer = new RunPrinter(flags.json ? process.stderr : process.stdout);
  const saver = opened?.saver;
  const whole = opened?.chat ?? (await loadChatOrRequest(path, approve, (message) => printer.note(message)));
  const picked = await pickTest(whole, flags);
  let { chat } = picked;
  const handlers = openHandlers({ keyVariables: keyVariables(choice.definitions), fetch: cliFetch });
  try {
    const setup = { choice, templates: cliTemplateAccess(path, flags, signal) };
    const tools = handlers.forFile(path);
    const sources = flags.replay ? await replayed(path, picked, setup, tools, printer) : live(setup, tools);
    const decide: RunOptions['decide'] = ({ reason }) =>
      Promise.resolve({ action: reason === 'interrupted' && flags.rerun ? 'run' : 'leave' });
    const options = { ...sources, approve, decide, step: flags.step, signal };
    const runToAnswer = async (): Promise<boolean> => {
      for await (const event of runChat(chat, options)) {
        if (saver && !(await saver.hear(event))) break;
        printer.print(event);
        if (event.type !== 'end') continue;
        chat = event.chat;
        process.exitCode = conclude(event, flags);
        return event.outcome.status === 'answered';
      }
      return false;
    };
    const laterTurns = flags.step ? [] : [...picked.laterTurns];
    while ((await runToAnswer()) && laterTurns.length > 0) {
      const question = laterTurns.shift()!.user!;
      printer.note(`User: ${printAsText(question)}`);
      chat = withUserMessage(chat, question);
    }
  } finally {
    const saved = await saver?.finish();
    if (saved?.ok === false) {
      printProgress(saved.message);
      process.exitCode = EXIT.failed;
    }
    await handlers.dispose();
  }
  if (!flags.json) return;
  chat = saver?.chat ?? chat;
  // A document that a file brought may itself look like a `$file`.
  console.log(printPretty(chat.messagesPath.length > 0 ? withoutReferences(chat.root) : rawMessages(chat)));
}

type Sources = Pick<RunOptions, 'endpoint' | 'handlers'>;

function live({ choice, templates }: ReplaySetup, handlers: Handlers): Sources {
  return {
    handlers,
    endpoint: async (chat) => {
      const target = targetFor(chat, choice);
      return !target.ok ? target : endpointFor(target.value, { templates });
    },
  };
}

async function replayed(
  path: string,
  { chat, test }: Picked,
  setup: ReplaySetup,
  handlers: Handlers,
  printer: RunPrinter,
): Promise<Sources> {
  const { replayOf } = await import('../../testing/replay-file');
  const replay = await replayOf(path, chat, setup, handlers, test);
  if (!replay.ok) throw new UsageError(replay.message);
  printer.note(replay.value.note);
  return { endpoint: replay.value.endpoint, handlers: replay.value.handlers };
}

const ADVICE: Partial<Record<PendingCall['reason'], string>> = {
  'no-handler': ' Add one under "handlers", or write its result into the file.',
  interrupted: ' Write its result into the file, or pass --rerun to run it again.',
};

function conclude({ outcome, requests }: Extract<RunEvent, { type: 'end' }>, { write, json }: Flags): number {
  switch (outcome.status) {
    case 'failed':
      printProgress(outcome.failure.message);
      return outcome.failure.kind === 'setup' && requests === 0 ? EXIT.usage : EXIT.failed;
    case 'pending':
      for (const pending of outcome.calls) printProgress(describePending(pending) + (ADVICE[pending.reason] ?? ''));
      return EXIT.pending;
    case 'finished':
      printProgress('The chat already ends on an answer. Add a user message, or remove the answer to retry.');
      return EXIT.ok;
    case 'stepped':
      if (!write && !json) printProgress('The step was not saved. Pass --write to keep it.');
      return EXIT.ok;
    case 'answered':
      return EXIT.ok;
  }
}
