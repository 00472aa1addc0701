import { existsSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { call, calling, tool, user } from '../support/chat';
import { folderWith, projectRoot } from '../support/cli';

/** Runs a command on a real terminal, types its first argument at the question, and prints all that was shown. */
const ON_A_TERMINAL = `
import os, pty, sys
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[2], sys.argv[2:])
shown = b""
try:
    while chunk := os.read(terminal, 4096):
        if b"[y/N]" not in shown and b"[y/N]" in shown + chunk: os.write(terminal, sys.argv[1].encode())
        shown += chunk
except OSError: pass
print(shown.decode())
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))`;

test.each([
  ['y', 'y\n', true],
  ['Enter', '\n', false],
  ['Ctrl-D', '\x04', false],
  ['Ctrl-C', '\x03', false],
])('on a terminal, two calls bring one question, and %s decides both', async (_, typed, runs) => {
  const handlers = { f: { command: ['node', '-e', 'fs.writeFileSync("ran", "")'] } };
  const chat = { messages: [user('Go.'), calling(call('1', 'f'), call('2', 'f'))], tools: [tool('f')], handlers };
  const cwd = folderWith({ 'a.chat.json': chat });
  const command = [process.execPath, path.join(projectRoot, 'dist/cli/main.js'), 'run', 'a.chat.json', '--step'];
  const { stdout, exitCode, timedOut } = await execa('python3', ['-c', ON_A_TERMINAL, typed, ...command], {
    cwd,
    reject: false,
    timeout: 30_000,
  });
  expect(stdout.match(/Allow\?/g)).toHaveLength(1);
  expect(stdout).toContain(`Folder: ${cwd}`);
  expect([timedOut, exitCode === 0, existsSync(path.join(cwd, 'ran'))]).toEqual([false, runs, runs]);
});
