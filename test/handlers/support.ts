import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, vi } from 'vitest';
import { createHandlers } from '../../src/handlers/create';
import { parseValue } from '../../src/json/parse';
import { printJson } from '../../src/json/print';
import { call, calling, chatOf, tool } from '../support/chat';
import { folderWith, projectRoot } from '../support/cli';

export const KEY = 'sk-test-0123456789';

export function setupIn(folder, env = {}, log = []) {
  return {
    scope: { folder, roots: [folder] },
    keyVariables: ['MISTRAL_API_KEY'],
    env: { PATH: process.env.PATH, MISTRAL_API_KEY: KEY, CHATFILE_API_KEY: `${KEY}-own`, ...env },
    fetch,
    log: (_, line) => log.push(line),
    bundleFolder: path.join(projectRoot, 'dist/cli'),
  };
}

/** The handlers of a chat in a folder that holds `files`. Arguments given as text are taken as written. */
export function toolbox(
  definitions,
  { files = {}, env = {}, declared = [], folder = folderWith(files), logins = undefined } = {},
) {
  const log = [];
  const handlers = createHandlers({ ...setupIn(folder, env, log), logins });
  onTestFinished(() => handlers.dispose());
  const find = (name) => {
    const chat = chatOf({
      messages: [calling(call('1', name))],
      tools: declared.map((each) => tool(each)),
      handlers: definitions,
    });
    return handlers.find(chat, chat.calls[0]);
  };
  const runExactly = async (name, args = {}, signal = new AbortController().signal) => {
    const input = parseValue(typeof args === 'string' ? args : JSON.stringify(args));
    const outcome = await (await find(name)).run(input, signal);
    return printJson(outcome.ok ? outcome.value.result : { cannotStart: outcome.message });
  };
  const run = async (...args) => JSON.parse(await runExactly(...args));
  return { folder, log, find, run, runExactly, dispose: handlers.dispose };
}

export const cannotStart = (words) => ({ cannotStart: expect.stringContaining(words) });
export const failure = (words) => ({ error: expect.stringContaining(words) });

/** A loopback server that keeps the requests it gets. */
export async function serve(respond = (_, response) => response.end('{}')) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
    respond(requests.at(-1), response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

/** Starts a child in its own group and one in a session of its own, writes the three ids to `pids`, and hangs. */
export const FAMILY = `
  const start = (detached) => require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)'], { detached, stdio: 'ignore' }).pid;
  require('fs').writeFileSync('pids', JSON.stringify([process.pid, start(false), start(true)]));
  setTimeout(() => {}, 60000);`;

export const eventually = (check) => vi.waitFor(check, { timeout: 20_000 });

export const pidsIn = (folder) => eventually(() => JSON.parse(readFileSync(path.join(folder, 'pids'), 'utf8')));

export const allEnd = (pids) => eventually(() => expect(pids.filter(isAlive)).toEqual([]));

/** A process that has ended but that nobody has waited for does not count. */
function isAlive(pid) {
  try {
    process.kill(pid, 0);
    if (process.platform === 'win32') return true;
    if (existsSync('/proc')) return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).includes('Z');
  } catch {
    return false;
  }
}

/** Stops the tool `f` once it has written `pids`. It must give no result, and leave no process. */
export async function checkStop(run, folder) {
  const stopper = new AbortController();
  const running = run('f', {}, stopper.signal);
  const pids = await pidsIn(folder);
  stopper.abort();
  await expect(running).rejects.toThrow('aborted');
  await allEnd(pids);
}
