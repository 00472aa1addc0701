import { chmodSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findProgram } from '../../src/handlers/process/program';
import { folderWith } from '../support/cli';

test.each([
  ['npx', 'bin/npx.cmd'],
  ['npx.cmd', 'bin/npx.cmd'],
  ['python3.12', 'bin/python3.12.exe'],
])('with the platform given as Windows, %s is %s', (name, expected) => {
  const names = ['npx.exe', 'bin/npx', 'bin/npx.cmd', 'bin/python3.12.exe'];
  const folder = folderWith(Object.fromEntries(names.map((file) => [file, ''])));
  for (const file of names) chmodSync(path.join(folder, file), 0o755);
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  const env = { Path: `${path.delimiter}"${path.join(folder, 'bin')}"` };
  expect(findProgram(name, folder, env)).toBe(path.join(folder, expected));
});
