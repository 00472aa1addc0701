import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import type { Json } from '../../json/value';
import { valueOfVariable } from '../../trust/environment';
import { resolvePath } from '../../trust/paths';

const WINDOWS_ENDINGS = ['.com', '.exe', '.bat', '.cmd'];

interface CommandLine {
  program: string;
  args: string[];
  /** For an approval to show. */
  details: string[];
  /** Where each word leads if it is a path, so that an approval lapses when a link is turned elsewhere. */
  targets: string[];
}

export function readCommandLine(
  written: Json | undefined,
  key: string,
  folder: string,
  env: NodeJS.ProcessEnv,
): CommandLine {
  if (!Array.isArray(written) || !written[0] || !written.every((word) => typeof word === 'string')) {
    throw new Error(`The "command" for "${key}" must be a list of words, such as ["node", "tool.js"].`);
  }
  const [first, ...args] = written as [string, ...string[]];
  const program = findProgram(first, folder, env) ?? first;
  const shown = [program, ...args].map((word) => (/^[\w@%+=:,./\\-]+$/.test(word) ? word : JSON.stringify(word)));
  const targets = [program, ...args].map((word) => resolvePath(word, folder));
  return { program, args, targets, details: [`Runs: ${shown.join(' ')}`, `Folder: ${folder}`] };
}

/** Links are not followed: a virtual environment's Python is one, and works only under its own name. */
export function findProgram(name: string, folder: string, env: NodeJS.ProcessEnv): string | undefined {
  if (path.basename(name) !== name) return path.resolve(folder, name);
  const isWindows = process.platform === 'win32';
  const endings = isWindows && !WINDOWS_ENDINGS.includes(path.extname(name).toLowerCase()) ? WINDOWS_ENDINGS : [''];
  const directories = valueOfVariable('PATH', env) ?? '';
  // Windows allows quotes around an entry. An empty one would stand for the chat's folder.
  return (isWindows ? directories.replaceAll('"', '') : directories)
    .split(path.delimiter)
    .filter(Boolean)
    .flatMap((directory) => endings.map((ending) => path.resolve(folder, directory, name + ending)))
    .find(isProgram);
}

export function isProgram(file: string): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
