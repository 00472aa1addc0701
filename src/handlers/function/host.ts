import path from 'node:path';
import type { Duplex, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { stampOf } from '../../documents/stamp';
import { parseValue } from '../../json/parse';
import { printJson } from '../../json/print';
import { asArray, asObject, asString, type Json, type JsonObject } from '../../json/value';
import { CannotStart } from '../kind';
import { MAX_OUTPUT_BYTES, tooMuchOutput } from '../limits';
import { Child, type Launch } from '../process/child';
import { onLines } from '../process/lines';

type FunctionCall = { name: string; tool: string; arguments: JsonObject; takesOneArgument?: boolean };

/** Asks for the definitions of the `named` tools, for those and `all` others, or for the `list` that `name` holds. */
export type DefinitionsRequest = {
  wants: 'named' | 'all' | 'list';
  name: string | undefined;
  tools: string[];
  /** The source of definitions.py. It comes with the request, since most processes never need it. */
  describer: string;
};

export type HostRequest = FunctionCall | DefinitionsRequest;

/**
 * A process that has loaded one file, and takes one call at a time. Messages are lines of JSON. We send a
 * `HostRequest`. It sends `{ready, data}` once loaded, `{files}` as it imports more of the user's code, and `{result}` or
 * `{error, traceback?}` for each call. An error in place of `{ready}` means that the file did not load,
 * and one with `missing` that the file has no such function.
 */
export class Host {
  /** When the present call began to run, which is after the file has loaded. */
  workingSince: number | undefined;
  private readonly child: Child;
  private readonly requests: Writable;
  private readonly stamps: Map<string, string>;
  /** What the code read while it loaded, and so holds a copy of. */
  private dataFiles: string[] = [];
  private isReady = false;
  private pending: { resolve: (result: Json) => void; reject: (error: Error) => void } | undefined;

  constructor(
    file: string,
    private readonly launch: Launch,
  ) {
    this.stamps = new Map([[file, stampOf(file)]]);
    const child = (this.child = new Child(launch));
    // Node cannot move its stdout aside as Python does, so it talks on a pipe of its own.
    const pipe = child.process.stdio[3] as Duplex | undefined;
    if (pipe) child.logFrom(child.process.stdout);
    this.requests = pipe ?? child.process.stdin;
    if (pipe) child.process.stdin.end();
    onLines(pipe ?? child.process.stdout, MAX_OUTPUT_BYTES + '{"result":}'.length, (line) => this.receive(line));
    const subject = `The process for ${path.basename(file)}`;
    void child.ended.then((ending) => this.reject(child.describe(subject, ending)));
  }

  /** False once it has ended, or any code or data that it loaded has changed. */
  get isFresh(): boolean {
    return this.child.isRunning && [...this.stamps].every(([file, stamp]) => stampOf(file) === stamp);
  }

  async call(request: HostRequest, signal: AbortSignal): Promise<Json> {
    const kill = (): void => this.child.kill();
    signal.addEventListener('abort', kill);
    this.child.beginCall();
    if (this.isReady) this.workingSince = performance.now();
    this.requests.write(`${printJson(request)}\n`);
    try {
      return await new Promise((resolve, reject) => (this.pending = { resolve, reject }));
    } finally {
      this.pending = this.workingSince = undefined;
      // After each call, since a function that saves its own data must not be restarted for that.
      for (const file of this.dataFiles) this.stamps.set(file, stampOf(file));
      signal.removeEventListener('abort', kill);
    }
  }

  close(): Promise<void> {
    return this.child.close();
  }

  private receive(line: string | undefined): void {
    if (line === undefined) {
      this.child.kill();
      return this.pending?.reject(tooMuchOutput());
    }
    const message = asObject(parseValue(line));
    if (message?.has('result')) return this.pending?.resolve(message.get('result')!);
    if (message?.has('error')) return this.fail(message);
    if (message?.has('ready')) {
      this.isReady = true;
      // Files such as /proc/cpuinfo change all the time, and are none of the user's.
      this.dataFiles = (asArray(message.get('data')) as string[]).filter((file) => !/^\/(?:proc|sys|dev)\//.test(file));
      this.workingSince = performance.now();
    } else if (message?.has('files')) {
      const files = asArray(message.get('files')) as string[];
      for (const file of files) if (!this.stamps.has(file)) this.stamps.set(file, stampOf(file));
    } else if (this.isReady) this.pending?.reject(new Error("The function's result is nested too deeply."));
    // A launcher script or a site hook may print before our code runs.
    else this.child.log(line);
  }

  private fail(message: JsonObject): void {
    const traceback = asString(message.get('traceback'))?.trimEnd();
    for (const line of traceback?.split('\n').slice(0, 500) ?? []) this.launch.log(withLink(line));
    if (!this.isReady) this.child.kill();
    this.reject(asString(message.get('error')), message.has('missing'));
  }

  private reject(message: string | undefined, isMissing = false): void {
    this.pending?.reject(this.isReady && !isMissing ? new Error(message) : new CannotStart(message));
  }
}

/** Spells a frame as `path:line`, which both the editor's log and terminals make a link of. */
function withLink(line: string): string {
  return line
    .replace(/^(\s*File) "(.+)", line (\d+)(?:,( in ))?/, '$1 $2:$3$4')
    .replace(/file:\/\/\/\S+?(?=:\d)/, pathOf);
}

function pathOf(url: string): string {
  try {
    return fileURLToPath(url);
  } catch {
    // An error's own words may hold a URL that is no path.
    return url;
  }
}
