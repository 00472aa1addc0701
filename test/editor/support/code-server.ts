import { existsSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import { condaProgram } from '../../support/cache';

export async function runHostTests(profile, entry) {
  const { page, host, visit, close } = await start(profile);
  try {
    let finish;
    const exitCode = new Promise((resolve) => (finish = resolve));
    // The workbench calls this when the entry's `run` has settled.
    await page.exposeFunction('codeAutomationExit', finish);
    page.on('crash', () => finish(1));
    const giveUp = setTimeout(finish, 20 * 60_000, 1);
    await visit({
      extensionDevelopmentPath: `vscode-remote://${host}${process.cwd()}`,
      extensionTestsPath: `vscode-remote://${host}${entry}`,
    });
    return (await exitCode.finally(() => clearTimeout(giveUp))) === 0;
  } finally {
    await close();
  }
}

export async function openInstalled(profile, vsix) {
  const { page, visit, close } = await start(profile, vsix);
  await visit({});
  return { page, close };
}

async function start(profile, vsix = undefined) {
  const executablePath = findChromium();
  const server = await startServer(profile, vsix);
  const browser = await chromium.launch({
    executablePath,
    args: ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const page = await browser.newPage({
    viewport: { width: 1400, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const place = profile.workspaceFile ? { workspace: profile.workspaceFile } : { folder: profile.folder };
  return {
    page,
    host: server.host,
    visit(options) {
      const payload = JSON.stringify(Object.entries({ skipWelcome: 'true', ...options }));
      return page.goto(`http://${server.host}/?${new URLSearchParams({ ...place, payload })}`, { timeout: 120_000 });
    },
    close: () => browser.close().finally(server.stop),
  };
}

async function startServer(profile, vsix) {
  const program = await condaProgram('code-server=4.114', 'code-server');
  const codeServer = execa({
    extendEnv: false,
    env: {
      ...profile.env,
      // Its launcher takes the first `node` on PATH, which must be the one it came with.
      PATH: path.dirname(program) + path.delimiter + process.env.PATH,
      XDG_DATA_HOME: profile.root,
      EXTENSIONS_GALLERY: '{}',
    },
  });
  const common = ['--config', path.join(profile.root, 'config.yaml'), ...profile.folderArguments];
  if (vsix) await codeServer(program, [...common, '--install-extension', vsix]);
  const serving = '--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy';
  // In a process group of its own, so that its extension hosts and their children end with it.
  const server = codeServer(program, [...common, ...serving.split(' '), ...profile.trustArguments], {
    detached: true,
    reject: false,
  });
  const kill = () => server.exitCode === null && process.kill(-server.pid, 'SIGKILL');
  const exit = () => process.exit(1);
  process.once('exit', kill).once('SIGTERM', exit).once('SIGINT', exit);
  const stop = async () => {
    process.off('exit', kill).off('SIGTERM', exit).off('SIGINT', exit);
    kill();
    await server;
  };
  for await (const line of createInterface(server.stdout)) {
    const host = /listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
    if (host) return { host, stop };
  }
  throw new Error(`code-server did not start:\n${(await server).stderr}`);
}

function findChromium() {
  const candidates = process.env.PATH.split(path.delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(folder, name)),
  );
  const found = candidates.find((file) => existsSync(file));
  if (!found) throw new Error('There is no chromium on PATH. On Debian: apt-get install chromium');
  return found;
}
