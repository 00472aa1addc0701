import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { lockFile } from '../../src/files/lock';

/** Where the larger suites keep the programs, oracles and models that they download. */
export function cacheFolder(...names) {
  const folder = path.join(process.env.CHATFILE_TEST_CACHE ?? path.join(homedir(), '.cache', 'chatfile'), ...names);
  mkdirSync(path.dirname(folder), { recursive: true });
  return folder;
}

/** Runs `install` unless `ready` exists. Test files run side by side, so one installs while the others wait. */
async function installOnce(folder, ready, install) {
  while (!existsSync(ready)) {
    const lock = await lockFile(folder, 'run');
    if (!lock.ok) continue;
    try {
      if (!existsSync(ready)) await install();
      writeFileSync(ready, '');
    } finally {
      lock.value.release();
    }
  }
}

/** The path of a program from a conda-forge package, such as `llama.cpp` or `code-server=4.114`. Needs micromamba. */
export async function condaProgram(spec, program) {
  const prefix = cacheFolder(spec.split('=')[0]);
  const file = path.join(prefix, 'bin', program);
  await installOnce(prefix, path.join(prefix, 'ready'), async () => {
    if (!existsSync(file)) await execa('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', spec]);
  });
  return file;
}

/** The interpreter of a virtual environment that holds these PyPI requirements. */
export async function pythonWith(...requirements) {
  const folder = cacheFolder('python', createHash('sha256').update(requirements.join()).digest('hex').slice(0, 12));
  const python = path.join(folder, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  await installOnce(folder, path.join(folder, 'ready'), async () => {
    await execa('python3', ['-m', 'venv', folder]);
    await execa(python, ['-m', 'pip', 'install', '--quiet', ...requirements]);
  });
  return python;
}

/** A folder whose `node_modules` holds these npm packages, which the project itself does not need. */
export async function folderWithPackages(...specs) {
  const folder = cacheFolder('node', createHash('sha256').update(specs.join()).digest('hex').slice(0, 12));
  await installOnce(folder, path.join(folder, 'ready'), () =>
    execa('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...specs]),
  );
  return folder;
}
