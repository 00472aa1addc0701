import path from 'node:path';
import { Option } from 'commander';
import { createHandlers, type OpenHandlers } from '../handlers/create';
import type { HandlerSetup } from '../handlers/kind';
import type { PathScope } from '../trust/paths';
import { askingOnce } from '../trust/permission';
import type { Approve, Permission } from '../trust/types';
import { logins } from './logins';
import { printProgress } from './terminal';

export function trustOption(): Option {
  return new Option('--trust', "run the file's handlers, and read the paths that it names, without asking");
}

export function scopeOf(file: string): PathScope {
  const folder = path.dirname(path.resolve(file));
  return { folder, roots: [process.cwd(), folder] };
}

/** Asks on the terminal, once for each thing. With no terminal it refuses, and says on stderr what needs `--trust`. */
export function approverFor({ trust }: { trust?: boolean }, signal?: AbortSignal): Approve {
  if (trust) return () => Promise.resolve(true);
  return askingOnce(async (permission) => {
    if (signal?.aborted) return false;
    console.error(describe(permission));
    if (process.stdin.isTTY && process.stderr.isTTY) return confirm(signal);
    console.error('This needs your approval. Run it in a terminal to be asked, or pass --trust.');
    return false;
  });
}

interface CommandHandlers {
  /** Files in one folder share their tables and warm processes. */
  forFile(file: string): OpenHandlers;
  /** Must be awaited before the command ends. */
  dispose(): Promise<void>;
}

type Surroundings = Pick<HandlerSetup, 'keyVariables' | 'fetch'>;

export function handlerSetup(file: string, surroundings: Surroundings): HandlerSetup {
  const log = (source: string, line: string): void => printProgress(`[${source}] ${line}`);
  const python = (): Promise<string | undefined> => Promise.resolve(process.env.CHATFILE_PYTHON);
  return { ...surroundings, scope: scopeOf(file), log, python, logins };
}

export function openHandlers(surroundings: Surroundings): CommandHandlers {
  const byFolder = new Map<string, OpenHandlers>();
  return {
    forFile(file) {
      const scope = scopeOf(file);
      if (!byFolder.has(scope.folder)) byFolder.set(scope.folder, createHandlers(handlerSetup(file, surroundings)));
      return byFolder.get(scope.folder)!;
    },
    async dispose() {
      await Promise.all([...byFolder.values()].map((handlers) => handlers.dispose()));
    },
  };
}

function describe({ summary, details }: Permission): string {
  return [summary, ...details].join('\n  ');
}

async function confirm(signal: AbortSignal | undefined): Promise<boolean> {
  const { createInterface } = await import('node:readline');
  // The terminal is not put into raw mode, so that Ctrl-C stays a signal.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  process.stderr.write('Allow? [y/N] ');
  for await (const line of lines) {
    lines.close();
    return /^y(es)?$/i.test(line.trim());
  }
  return false;
}
