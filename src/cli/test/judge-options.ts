import type { Command } from 'commander';
import type { EndpointFlags } from '../endpoint-options';

/** What it takes to reach a file's model, judge and handlers. */
export interface HostFlags extends EndpointFlags {
  judgeEndpoint?: string;
  judgeModel?: string;
  trust?: boolean;
}

export function addJudgeOptions(command: Command): Command {
  return command
    .option('--judge-endpoint <name>', "the judge's endpoint, in place of the file's")
    .option('--judge-model <name>', "the judge's model, in place of the file's");
}
