import { spawn, type ChildProcessWithoutNullStreams, type IOType } from 'node:child_process';
import path from 'node:path';
import type { Readable } from 'node:stream';
import crossSpawn from 'cross-spawn';
import { withVariables } from '../../trust/environment';
import { descendantsOf, killProcesses, killTree, release, terminate, watch } from './kill';
import { onLines } from './lines';

export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Gets what it writes to stderr. */
  log: (line: string) => void;
  /** Opens descriptor 3 as well. */
  extraPipe?: boolean;
}

interface Ending {
  started: boolean;
  succeeded: boolean;
  /** Such as `exited with status 2`. */
  how: string;
}

/** How long a program has to flush its files after its input is closed. */
const GRACE_MS = 1000;
const LOG_CHARACTERS_PER_CALL = 200_000;
const LONGEST_LOG_LINE = 20_000;
const LAST_WORDS = 2000;

/** A program and all that it starts. None of them outlives it, or us. */
export class Child {
  readonly process: ChildProcessWithoutNullStreams;
  /** Resolves once its output has all been read. */
  readonly ended: Promise<Ending>;
  private logAllowance = LOG_CHARACTERS_PER_CALL;
  private lastLines: string[] = [];
  private lastLength = 0;
  private hasExited = false;

  constructor(private readonly launch: Launch) {
    const child = (this.process = start(launch));
    const { pid } = child;
    if (pid) watch(pid);
    const onGone = (): void => {
      this.hasExited = true;
      if (pid) release(pid);
      // A daemon that survived the kill may hold the pipes open.
      setTimeout(() => this.closePipes(), GRACE_MS).unref();
    };
    // For a script that is not there, cross-spawn reports an error in place of the exit.
    child.on('exit', onGone).on('error', onGone);
    this.ended = new Promise((resolve) => {
      child.on('error', (error: NodeJS.ErrnoException) => {
        resolve({ started: false, succeeded: false, how: `could not be started (${whyNotStarted(error)})` });
      });
      child.on('close', (status, signal) => {
        const how = signal ? `was ended by ${signal}` : `exited with status ${status}`;
        resolve({ started: true, succeeded: status === 0, how });
      });
    });
    // Errors on its pipes are ignored: a program need not read its input, and its exit status tells what went wrong.
    for (const pipe of child.stdio) pipe?.on('error', () => {});
    this.logFrom(this.process.stderr);
  }

  get isRunning(): boolean {
    return !this.hasExited;
  }

  /** The end of what it has logged in this call, in whole lines, so that no secret is cut past recognition. */
  get lastWords(): string {
    return this.lastLines.join('\n').trim();
  }

  /** A sentence for the model, such as `jq exited with status 2: …`. */
  describe(subject: string, { how }: Ending): string {
    return this.lastWords ? `${subject} ${how}: ${this.lastWords}` : `${subject} ${how}.`;
  }

  /** Its output, for as long as it has any. Leaving early does not close the pipe, so the tree is still whole to kill. */
  async *stdout(): AsyncIterable<Uint8Array> {
    try {
      yield* this.process.stdout.iterator({ destroyOnReturn: false });
    } catch (error) {
      if (!this.hasExited) throw error;
    }
  }

  logFrom(stream: Readable): void {
    onLines(stream, LONGEST_LOG_LINE, (line) => this.log(line ?? '(A very long line is left out.)'));
  }

  log(line: string): void {
    this.lastLines.push(line);
    this.lastLength += line.length + 1;
    while (this.lastLength > LAST_WORDS && this.lastLines.length > 1) {
      this.lastLength -= this.lastLines.shift()!.length + 1;
    }
    if (this.logAllowance <= 0) return;
    // The overhead of a line counts too, or a flood of empty ones would get through.
    this.logAllowance -= line.length + 40;
    this.launch.log(line);
    if (this.logAllowance <= 0) this.launch.log('(The rest of what this call prints is left out.)');
  }

  beginCall(): void {
    this.logAllowance = LOG_CHARACTERS_PER_CALL;
    this.lastLines = [];
    this.lastLength = 0;
  }

  kill(): void {
    if (!this.hasExited && this.process.pid) killTree(this.process.pid);
    this.hasExited = true;
    this.process.stdout.resume();
  }

  /** Closes its input. If that does not end it, asks it to end, and then kills it. */
  async close(): Promise<void> {
    const descendants = !this.hasExited && this.process.pid ? descendantsOf(this.process.pid) : [];
    this.process.stdin.end();
    (this.process.stdio[3] as NodeJS.WritableStream | undefined)?.end();
    this.process.once('exit', () => killProcesses(descendants));
    const timers = [
      setTimeout(() => this.isRunning && terminate(this.process.pid!), GRACE_MS),
      setTimeout(() => this.kill(), 2 * GRACE_MS),
    ];
    await this.ended;
    timers.forEach(clearTimeout);
  }

  private closePipes(): void {
    // After the next poll, so that what is already in them is read even if this thread was busy meanwhile.
    setImmediate(() => this.process.stdio.forEach((pipe) => pipe?.destroy()));
  }
}

function start({ program, args, cwd, env, extraPipe }: Launch): ChildProcessWithoutNullStreams {
  // On Windows only a script, such as npx.cmd, needs cmd.exe, which would look for a bare name in the chat's folder.
  const isScript = path.isAbsolute(program) && !/\.(?:exe|com)$/i.test(program);
  // On Windows, a child that is waiting to read from a plain pipe cannot write to it. Elsewhere the two are one.
  const stdio: IOType[] = ['pipe', 'pipe', 'pipe', ...(extraPipe ? ['overlapped' as const] : [])];
  return (isScript ? crossSpawn : spawn)(program, args, {
    cwd,
    // On Windows, Python would read and write a pipe in the local code page.
    env: withVariables({ PYTHONIOENCODING: 'utf-8' }, env),
    stdio,
    detached: process.platform !== 'win32',
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
}

function whyNotStarted({ code, message }: NodeJS.ErrnoException): string {
  if (code === 'ENOENT') return 'there is no such program';
  return code === 'EACCES' ? 'it is not executable' : message;
}
