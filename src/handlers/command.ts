import path from 'node:path';
import pLimit from 'p-limit';
import { printJson } from '../json/print';
import { permissionFor } from '../trust/permission';
import { CannotStart, type Prepare, type RunningCall } from './kind';
import { decodeOutput, jsonOrText, readOutput } from './output';
import { Child, type Launch } from './process/child';
import { readCommandLine, workingFolder } from './process/program';

/** A test run may have thousands of calls under way. */
const slots = pLimit(32);

export const prepareCommand: Prepare = ({ key, tool, spec }, context) => {
  const cwd = workingFolder(spec, key, context.scope.folder);
  const { program, args, details, targets } = readCommandLine(spec.get('command'), key, cwd, context.env);
  const launch: Launch = {
    program,
    args,
    cwd,
    // Under `*`, nothing else says which tool is meant.
    env: { ...context.env, CHATFILE_TOOL: tool },
    log: (line) => context.log(tool, line),
  };
  return {
    permission: permissionFor(`The handler for "${key}" runs a program.`, details, [spec, targets]),
    run: (input, call) => inSlot(call, async () => jsonOrText(await runOnce(launch, printJson(input), call.signal))),
  };
};

async function inSlot<Value>(call: RunningCall, work: () => Promise<Value>): Promise<Value> {
  const free = await call.queued(new Promise<() => void>((give) => void slots(() => new Promise<void>(give))));
  try {
    call.signal.throwIfAborted();
    return await work();
  } finally {
    free();
  }
}

async function runOnce(launch: Launch, input: string, signal: AbortSignal): Promise<string> {
  const child = new Child(launch);
  signal.addEventListener('abort', () => child.kill());
  child.process.stdin.end(`${input}\n`);
  try {
    const output = await readOutput(child.stdout());
    const ending = await child.ended;
    if (ending.succeeded) return decodeOutput(output).replace(/\r?\n$/, '');
    // Some programs complain on stdout.
    if (!child.lastWords && output.length > 0 && output.length < 2000) child.log(output.toString().trimEnd());
    const message = child.describe(path.basename(launch.program), ending);
    throw ending.started ? new Error(message) : new CannotStart(message);
  } finally {
    child.kill();
  }
}
