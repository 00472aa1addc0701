import { hash } from 'node:crypto';
import { chmod, mkdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Logins } from '../handlers/kind';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** A file for each server, in a folder that only its owner can open. */
export const logins: Logins = {
  find: (server) => readFile(fileOf(server), 'utf8').catch(() => undefined),
  async store(server, credentials) {
    const file = fileOf(server);
    await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
    const written = await (await import('../files/write')).replaceFile(file, credentials);
    if (written.ok) await chmod(file, 0o600);
    else throw new Error(written.message);
  },
  async openPage(page, host) {
    const { BROWSER } = process.env;
    if (!BROWSER && !process.stderr.isTTY) {
      throw new Error(
        'it needs a browser. Run this once in a terminal, or give the handler an "Authorization" header or an "oauth" client.',
      );
    }
    console.error(`${host} asks you to sign in. If no browser opens, go to:\n${page.href}`);
    const [program = 'xdg-open', ...args] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? []);
    const { spawn } = await import('node:child_process');
    // A browser that does not start is no failure: the address is on the screen.
    spawn(program, [...args, page.href], { stdio: 'ignore', detached: true })
      .on('error', () => undefined)
      .unref();
  },
};

function fileOf(server: string): string {
  const { XDG_CONFIG_HOME, APPDATA } = process.env;
  const folder = XDG_CONFIG_HOME || APPDATA || path.join(homedir(), '.config');
  const host = (URL.parse(server)?.host ?? '').replace(/[^\w.-]/g, '_');
  return path.join(folder, 'chatfile', 'logins', `${host}-${hash('sha256', server).slice(0, 16)}.json`);
}
