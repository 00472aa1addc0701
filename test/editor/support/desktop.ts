import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath, runTests } from '@vscode/test-electron';
import { execa } from 'execa';
import { _electron } from 'playwright-core';
import { cacheFolder } from '../../support/cache';

const download = () => downloadAndUnzipVSCode({ cachePath: cacheFolder('vscode') });
const argumentsFor = (profile) => [profile.workspaceFile ?? profile.folder, ...profile.folderArguments];

export async function runHostTests(profile, entry) {
  const vscodeExecutablePath = await download();
  // These are laid over our own environment, so what the profile leaves out has to be unset.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  return runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: process.cwd(),
    extensionTestsPath: entry,
    extensionTestsEnv: { ...unset, ...profile.env },
    launchArgs: argumentsFor(profile),
  }).then(
    () => true,
    () => false,
  );
}

export async function openInstalled(profile, vsix) {
  const executablePath = await download();
  const cli = resolveCliPathFromVSCodeExecutablePath(executablePath);
  await execa(cli, [...profile.folderArguments, '--install-extension', vsix]);
  const args = [...argumentsFor(profile), ...profile.trustArguments, '--no-sandbox', '--use-inmemory-secretstorage'];
  const app = await _electron.launch({ executablePath, args, env: profile.env });
  return { page: await app.firstWindow(), close: () => app.close() };
}
