// What `capture` and `serve` share: a port, and the user's command after `--`.
import { once } from 'node:events';
import { constants } from 'node:os';
import { InvalidArgumentError, Option } from 'commander';
import spawn from 'cross-spawn';
import { EXIT } from './exit';
import { interruptSignal, printProgress } from './terminal';

export function portOption(): Option {
  return new Option('--port <n>', 'the port to listen on').default(0, 'a free one').argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
    throw new InvalidArgumentError('It must be a whole number below 65536.');
  });
}

/** Splits a command's arguments into its own and those after `--`, which commander gives as one list. */
export function splitAtDashes(args: string[]): { own: string[]; app: string[] } {
  const app = process.argv.includes('--') ? process.argv.slice(process.argv.indexOf('--') + 1) : [];
  return { own: args.slice(0, args.length - app.length), app };
}

/** Prints the base URL, and waits for the app to end or, without one, for Ctrl-C. Gives the status to end with. */
export async function runBeside(app: string[], baseUrl: string, variables: Record<string, string>): Promise<number> {
  const signal = interruptSignal();
  console.log(baseUrl);
  const [program, ...args] = app;
  if (program === undefined) return once(signal, 'abort').then(() => EXIT.ok);

  const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, ...variables } });
  // A terminal sends Ctrl-C to the app too, and a second one would cut its clean-up short.
  for (const name of process.stdin.isTTY ? ['SIGTERM', 'SIGHUP'] : ['SIGTERM', 'SIGHUP', 'SIGINT'])
    process.once(name, () => child.kill(name as NodeJS.Signals));
  try {
    const [status, killedBy] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return status ?? 128 + constants.signals[killedBy];
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    printProgress(`Cannot start ${program}: ${code === 'ENOENT' ? 'there is no such program' : message}.`);
    return EXIT.usage;
  }
}
