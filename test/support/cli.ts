import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { writeFiles } from './files';

export const projectRoot = path.resolve(import.meta.dirname, '../..');

/** Real data that is not ours to ship. Only the files named `*.reference.test.ts` can read it. */
export const sharedData = path.resolve(projectRoot, process.env.CHATFILE_SHARED ?? '../shared');

/** A folder that lasts for one test. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'chatfile-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

/** Runs the built command line, with none of the developer's keys or proxies, and with no cloud's metadata server. */
export function chatfile(args, { env = {}, ...options } = {}) {
  return execa(process.execPath, [path.join(projectRoot, 'dist/cli/main.js'), ...args], {
    reject: false,
    stripFinalNewline: false,
    extendEnv: false,
    env: { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none', ...env },
    ...('input' in options ? {} : { stdin: 'ignore' }),
    ...options,
  });
}
