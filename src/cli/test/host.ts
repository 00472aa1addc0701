import { InvalidArgumentError, Option, type Command } from 'commander';
import { keyVariables } from '../../profiles/target';
import type { TestHost } from '../../testing/test-file';
import { addEndpointOptions, endpointFor, readEndpointFlags } from '../endpoint-options';
import { cliFetch } from '../fetch';
import { cliTemplateAccess } from '../templates';
import { approverFor, openHandlers, trustOption } from '../trust';
import { addJudgeOptions, type HostFlags } from './judge-options';

export interface SuiteFlags extends HostFlags {
  live?: boolean;
  jobs: number;
  repeat: number;
  runHandlers?: boolean;
}

const DEFAULT_JOBS = 8;
const MOST_JOBS_OR_REPEATS = 10_000;

/** What `test` and `compare` both take. */
export function addSuiteOptions(command: Command): Command {
  return addJudgeOptions(addEndpointOptions(command))
    .option('--live', 'ask the model, and record nothing')
    .addOption(new Option('--jobs <n>', 'how many runs go on at once').argParser(count).default(DEFAULT_JOBS))
    .addOption(new Option('--repeat <n>', 'run each test this often, for a pass rate').argParser(count).default(1))
    .option('--run-handlers', 'in a replay, really run function, command, http and mcp handlers')
    .addOption(trustOption());
}

/** Gives `work` a host for each file, and ends the handlers' processes afterwards. */
export async function withHosts(
  flags: HostFlags,
  signal: AbortSignal,
  work: (hostFor: (file: string) => TestHost) => Promise<void>,
): Promise<void> {
  const choice = await readEndpointFlags(flags);
  const handlers = openHandlers({ keyVariables: keyVariables(choice.definitions), fetch: cliFetch });
  const approve = approverFor(flags, signal);
  try {
    await work((file) => ({
      setup: {
        choice,
        judge: { endpoint: flags.judgeEndpoint, model: flags.judgeModel },
        templates: cliTemplateAccess(file, flags, signal),
      },
      connect: endpointFor,
      handlers: handlers.forFile(file),
      approve,
    }));
  } finally {
    await handlers.dispose();
  }
}

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_JOBS_OR_REPEATS) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MOST_JOBS_OR_REPEATS}.`);
}
