import { accessSync, constants, lstatSync, statSync } from 'node:fs';
import path from 'node:path';
import { asString, type Json, type JsonObject } from '../../json/value';
import { valueOfVariable } from '../../trust/environment';
import { isOnOtherShare, resolvePath } from '../../trust/paths';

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
  return path.basename(name) === name ? findFirstProgram([name], folder, env) : path.resolve(folder, name);
}

export function findFirstProgram(names: string[], folder: string, env: NodeJS.ProcessEnv): string | undefined {
  const listed = valueOfVariable('PATH', env) ?? '';
  const files =
    process.platform === 'win32'
      ? filesOnWindows(names, listed)
      : filesIn(
          listed,
          names.map((name) => [name]),
        );
  return files.map((file) => path.resolve(folder, file)).find(isProgram);
}

/** Each program is looked for under all its spellings, all along PATH, before the next one is. */
function filesIn(listed: string, programs: string[][]): string[] {
  // An empty entry would stand for the chat's folder.
  const directories = listed.split(path.delimiter).filter(Boolean);
  return programs.flatMap((spellings) =>
    directories.flatMap((directory) => spellings.map((name) => path.join(directory, name))),
  );
}

/** The chat's folder comes last. Windows itself would look there first, where a stranger may have put a `git.cmd`. */
function filesOnWindows(names: string[], listed: string): string[] {
  const programs = names.map((name) =>
    WINDOWS_ENDINGS.includes(path.extname(name).toLowerCase())
      ? [name]
      : WINDOWS_ENDINGS.map((ending) => name + ending),
  );
  const files = filesIn(listed.replaceAll('"', ''), programs);
  return [...files.filter((file) => !isStoreAlias(file)), ...files.filter(isStoreAlias), ...programs.flat()];
}

/** It starts an app from the Microsoft Store or, as `python.exe` does on a new machine, only offers to install one. */
function isStoreAlias(file: string): boolean {
  return /[\\/]Microsoft[\\/]WindowsApps[\\/]/i.test(file);
}

export function isProgram(file: string): boolean {
  try {
    // Following an alias fails: https://github.com/nodejs/node/issues/36790
    if (isStoreAlias(file)) return !lstatSync(file).isDirectory();
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Where a handler's program starts: the `cwd` of its definition, or else the chat's folder. */
export function workingFolder(spec: JsonObject, key: string, folder: string): string {
  // It starts where the path leads as written: a mapped drive resolves to its share, where no .cmd file can run.
  const cwd = path.resolve(folder, asString(spec.get('cwd')) ?? '.');
  if (isOnOtherShare(cwd, folder)) throw new Error(`The "cwd" for "${key}" may not be on another machine's share.`);
  return cwd;
}
