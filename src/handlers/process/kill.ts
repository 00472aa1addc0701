import { spawn, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Writable } from 'node:stream';

const IS_WINDOWS = process.platform === 'win32';

/** The leaders of the process groups that are running. */
const leaders = new Set<number>();
let watchdog: Writable | undefined;

/** Keeps the last list that it read, and kills those trees when its input ends, as it does however we die. */
const WATCHDOG = `
  end() { for child in $(cat /proc/$1/task/*/children || pgrep -P $1); do end $child; done; kill -s KILL -- $1 -$1; }
  while read -r line; do pids=$line; done
  for pid in $pids; do end $pid; done`;

/** Sees to it that the tree ends when we do. On Windows, Node's job object would end only its leader. */
export function watch(leader: number): void {
  if (leaders.size === 0) {
    process.on('exit', killAll);
    if (!IS_WINDOWS) watchdog = startWatchdog();
  }
  leaders.add(leader);
  tellWatchdog();
}

/** For a leader that has exited: ends what it left behind. */
export function release(leader: number): void {
  if (!leaders.delete(leader)) return;
  if (!IS_WINDOWS) killProcesses([-leader]);
  tellWatchdog();
  if (leaders.size > 0) return;
  watchdog?.end();
  process.off('exit', killAll);
}

export function killTree(leader: number): void {
  if (!IS_WINDOWS) return killProcesses([-leader, ...descendantsOf(leader)]);
  // A bare name would be looked for in the working folder first, which may be a stranger's.
  const taskkill = path.join(process.env.SystemRoot ?? 'C:/Windows', 'System32/taskkill.exe');
  spawnSync(taskkill, ['/pid', String(leader), '/t', '/f'], { windowsHide: true });
  // In case taskkill is missing or forbidden.
  killProcesses([leader]);
}

/** Lets the group tidy up first, as `docker run` must to stop its container. Windows has no way to ask. */
export function terminate(leader: number): void {
  if (IS_WINDOWS) killTree(leader);
  else killProcesses([-leader], 'SIGTERM');
}

export function killProcesses(pids: number[], signal: NodeJS.Signals = 'SIGKILL'): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended already.
    }
  }
}

/** Finds those that have left the leader's group too, such as a browser started in a session of its own. */
export function descendantsOf(leader: number): number[] {
  if (IS_WINDOWS) return [];
  const processes = process.platform === 'linux' ? processesInProc() : processesFromPs();
  const found = new Set([leader]);
  for (const ancestor of found) {
    for (const [pid, parent, group] of processes) if (parent === ancestor || group === ancestor) found.add(pid!);
  }
  return [...found].slice(1);
}

function startWatchdog(): Writable {
  const shell = spawn('/bin/sh', ['-c', WATCHDOG], { detached: true, stdio: ['pipe', 'ignore', 'ignore'], env: {} });
  // Without a shell, the exit listener still covers all but our being killed.
  return shell.on('error', () => {}).stdin.on('error', () => {});
}

function tellWatchdog(): void {
  watchdog?.write(`${[...leaders].join(' ')}\n`);
}

function killAll(): void {
  leaders.forEach(killTree);
}

/** Each as its id, its parent's and its group's. Containers often have no `ps`. */
function processesInProc(): number[][] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
        const [, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
        return [[pid, parent, group].map(Number)];
      } catch {
        return [];
      }
    });
}

function processesFromPs(): number[][] {
  const { stdout } = spawnSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='], { encoding: 'utf8' });
  return (stdout ?? '').split('\n').map((line) => line.trim().split(/\s+/).map(Number));
}
