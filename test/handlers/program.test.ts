import { chmodSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findPython } from '../../src/handlers/function/python';
import { findProgram } from '../../src/handlers/process/program';
import { withVariables } from '../../src/trust/environment';
import { folderWith } from '../support/cli';

const STORE = 'Microsoft/WindowsApps';

/** A folder of programs, whose PATH has an empty entry, the Store's aliases and then a quoted `bin`. */
function windowsWith(names) {
  const folder = folderWith(Object.fromEntries(names.map((file) => [file, ''])));
  for (const file of names) chmodSync(path.join(folder, file), 0o755);
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  return {
    folder,
    env: { Path: ['', path.join(folder, STORE), `"${path.join(folder, 'bin')}"`].join(path.delimiter) },
  };
}

describe('with the platform given as Windows', () => {
  test.each([
    ['npx', 'bin/npx.cmd'],
    ['npx.cmd', 'bin/npx.cmd'],
    ['python3.12', 'bin/python3.12.exe'],
    ['winget', `${STORE}/winget.exe`],
    ['local', 'local.bat'],
  ])('%s is %s', (name, expected) => {
    const aliases = [`${STORE}/python3.12.exe`, `${STORE}/winget.exe`];
    const { folder, env } = windowsWith([
      'npx.exe',
      'local.bat',
      'bin/npx',
      'bin/npx.cmd',
      'bin/python3.12.exe',
      ...aliases,
    ]);
    expect(findProgram(name, folder, env)).toBe(path.join(folder, expected));
  });

  test.each([
    [['.venv/Scripts/python.exe', 'bin/python.exe']],
    [['bin/python.exe', 'bin/py.exe', `${STORE}/python.exe`]],
    [['bin/py.exe', `${STORE}/python.exe`]],
    [[`${STORE}/python.exe`]],
    [['bin/py.exe', 'python.cmd']],
  ])('Python is the first of %j', async (names) => {
    const { folder, env } = windowsWith(names);
    expect(await findPython({ env, scope: { folder, roots: [folder] } })).toBe(path.join(folder, names[0]));
  });

  test('a variable replaces one that differs only in case', () => {
    windowsWith([]);
    expect(withVariables({ PATH: 'old', A: '1' }, { Path: 'new' })).toEqual({ A: '1', Path: 'new' });
  });
});
