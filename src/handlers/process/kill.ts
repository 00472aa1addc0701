import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const IS_WINDOWS = process.platform === 'win32';

/** The leaders of the process groups that are running. */
const leaders = new Set<number>();
let watchdog: ChildProcess | undefined;

/** Keeps the last list that it read, and kills those trees when its input ends, as it does however we die. */
const WATCHDOG = `
  end() { for child in $(cat /proc/$1/task/*/children || pgrep -P $1); do end $child; done; kill -s KILL -- $1 -$1; }
  while read -r line; do pids=$line; done
  for pid in $pids; do end $pid; done`;

/** Sees to it that the group ends when we do. On Windows, Node's job object does that. */
export function watch(leader: number): void {
  if (IS_WINDOWS) return;
  if (!watchdog) {
    watchdog = spawn('/bin/sh', ['-c', WATCHDOG], { detached: true, stdio: ['pipe', 'ignore', 'ignore'], env: {} });
    // Without a shell, the exit listener still covers all but our being killed.
    watchdog.on('error', () => {}).stdin!.on('error', () => {});
    process.on('exit', killAll);
  }
  leaders.add(leader);
  watchdog.stdin!.write(`${[...leaders].join(' ')}\n`);
}

/** For a leader that has exited: ends what it left behind. */
export function release(leader: number): void {
  if (!leaders.delete(leader)) return;
  killProcesses([-leader]);
  watchdog!.stdin!.write(`${[...leaders].join(' ')}\n`);
  if (leaders.size > 0) return;
  watchdog!.stdin!.end();
  watchdog = undefined;
  process.off('exit', killAll);
}

export function killTree(leader: number): void {
  if (IS_WINDOWS) spawnSync('taskkill', ['/pid', String(leader), '/t', '/f'], { windowsHide: true });
  else killProcesses([-leader, ...descendantsOf(leader)]);
}

export function killProcesses(pids: number[]): void {
  for (const pid of pids) {
    try {
      process.kill(pid, 'SIGKILL');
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
