import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { writeFiles } from '../../support/files';
import { installLanguagePack } from './language-pack';

const QUIET_SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'files.simpleDialog.enable': true,
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'window.dialogStyle': 'custom',
  'workbench.colorTheme': 'Default Dark Modern',
  // An editor or a webview that finishes loading takes the focus, which would close a picker under the test's hands.
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

/** A throwaway user: settings, extensions, a workspace, and an environment with none of the developer's keys or proxies. */
export function createProfile({
  files = {},
  settings = {},
  keybindings = [],
  env = {},
  restricted = false,
  roots = undefined,
  locale = undefined,
}) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'chatfile-')));
  const folder = path.join(root, 'workspace');
  for (const name of roots ?? ['']) mkdirSync(path.join(folder, name), { recursive: true });
  writeFiles(folder, files);
  writeFiles(root, {
    'data/User/settings.json': { ...QUIET_SETTINGS, ...settings },
    'data/User/keybindings.json': keybindings,
  });
  if (roots) writeFiles(folder, { 'roots.code-workspace': { folders: roots.map((name) => ({ path: name })) } });
  if (locale) installLanguagePack(root, locale);
  const inherited = Object.entries(process.env).filter(([name]) => !/_(API_KEY|TOKEN|PROXY)$|^VSCODE_/i.test(name));
  return {
    root,
    folder,
    workspaceFile: roots && path.join(folder, 'roots.code-workspace'),
    env: {
      ...Object.fromEntries(inherited),
      AWS_EC2_METADATA_DISABLED: 'true',
      METADATA_SERVER_DETECTION: 'none',
      ...env,
    },
    folderArguments: [
      '--user-data-dir',
      path.join(root, 'data'),
      '--extensions-dir',
      path.join(root, 'extensions'),
      ...(locale ? ['--locale', locale] : []),
    ],
    trustArguments: restricted ? [] : ['--disable-workspace-trust'],
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}

/** Each kind has `runHostTests(profile, entry)` and `openInstalled(profile, vsix)`. Benchmarks use code-server. */
export function editorUnderTest() {
  return process.env.CHATFILE_TEST_EDITOR === 'desktop' ? import('./desktop') : import('./code-server');
}
