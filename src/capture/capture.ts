import { accessSync, constants, mkdirSync, readdirSync } from 'node:fs';
import type { Agent } from 'node:http';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { ok, problem, type Result } from '../common/result';
import { whyUnreadable } from '../files/text-file';
import { isBaseUrl } from '../profiles/definitions';
import { keyVariables } from '../profiles/target';
import type { Definitions, Target } from '../profiles/types';
import { secretsInEnvironment } from '../trust/secrets';
import type { KeeperSettings } from './keeper';
import { notKept, type ExchangeReport } from './exchange-report';
import { listen } from './listen';
import { withoutKeys } from './plain-request';
import { basePathOf, passOn, passUpgradeOn, type PassedExchange } from './proxy';

export interface CaptureOptions {
  target: Target;
  definitions: Definitions | undefined;
  folder: string;
  /** 0 takes a free one. */
  port: number;
  agent?: Agent;
  onKept: (kept: ExchangeReport) => void;
}

export interface Capture {
  /** What the app is given in place of the endpoint's. */
  baseUrl: string;
  /** This is the first capture into the folder, so the user is warned that it will hold real conversations. */
  isFirst: boolean;
  /** Whether two conversations had the same prompt and tools, which a base could hold for both. */
  hasRepeats: () => boolean;
  /** Resolves once all that passed is on disk. */
  stop: () => Promise<void>;
}

/**
 * The most that may wait in memory to be written. Past it, exchanges are not kept, so that a slow disk never delays the
 * app.
 */
const MAX_WAITING_BYTES = 256 * 2 ** 20;

const MAX_REMEMBERED_SETUPS = 1000;

export function hasAddress({ profile, baseUrl }: Target): boolean {
  return !profile.runsIn && isBaseUrl(baseUrl);
}

export async function startCapture({
  target,
  definitions,
  folder,
  port,
  agent,
  onKept,
}: CaptureOptions): Promise<Result<Capture>> {
  if (!hasAddress(target))
    return problem('setup', `The endpoint "${target.name}" has no address that requests could be passed on to.`);
  const isFirst = prepareFolder(folder);
  if (!isFirst.ok) return isFirst;
  const fileBySetup = new Map<string, string | undefined>();
  let hasRepeats = false;
  const noteSetup = ({ setup, file }: ExchangeReport): void => {
    if (setup === undefined) return;
    if (fileBySetup.has(setup)) hasRepeats ||= fileBySetup.get(setup) !== file;
    else if (fileBySetup.size < MAX_REMEMBERED_SETUPS) fileBySetup.set(setup, file);
  };

  const upstream = { baseUrl: new URL(target.baseUrl), agent };
  const basePath = basePathOf(upstream.baseUrl);
  const underWay = new Set<Promise<void>>();
  const listening = await listen(port, (request, response) => {
    const done = new Promise<PassedExchange>((resolve) => passOn(request, response, upstream, resolve))
      .then((passed) => thread.keep(passed))
      .then((kept) => {
        noteSetup(kept);
        onKept(kept);
      })
      .finally(() => underWay.delete(done));
    underWay.add(done);
  });
  if (!listening.ok) return listening;
  const { server, origin, close } = listening.value;
  const secrets = secretsInEnvironment(process.env, keyVariables(definitions)).map(({ value }) => value);
  const thread = new KeeperThread({ folder, endpoint: target.name, definitions, basePath, secrets });

  const upgraded = new Set<Duplex>();
  server.on('upgrade', (request, socket: Duplex, head: Buffer) => {
    upgraded.add(socket.on('close', () => upgraded.delete(socket)));
    passUpgradeOn(request, socket, head, upstream);
    onKept(notKept(summaryOf({ method: 'GET', path: request.url!, status: undefined }), 'it is a WebSocket'));
  });
  const stop = async (): Promise<void> => {
    for (const socket of upgraded) socket.destroy();
    await close();
    await Promise.all(underWay);
    await thread.dispose();
  };
  return ok({ baseUrl: origin + basePath, isFirst: isFirst.value, hasRepeats: () => hasRepeats, stop });
}

/** Fails before the app starts if the folder cannot be written. Gives whether this is the first capture into it. */
function prepareFolder(folder: string): Result<boolean> {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    return ok(!readdirSync(folder).some((name) => name.endsWith('.recording.json')));
  } catch (error) {
    return problem('unwritable', `Cannot write to ${folder}: ${whyUnreadable(error)}.`);
  }
}

class KeeperThread {
  private worker: Worker | undefined;
  private readonly waiting: {
    passed: Omit<PassedExchange, 'request' | 'response'>;
    size: number;
    resolve: (kept: ExchangeReport) => void;
  }[] = [];
  private waitingBytes = 0;

  constructor(private readonly settings: KeeperSettings) {
    this.worker = this.start();
  }

  keep(whole: PassedExchange): Promise<ExchangeReport> {
    const { request, response, ...passed } = whole;
    const size = (request?.length ?? 0) + (response?.length ?? 0);
    if (this.waitingBytes + size > MAX_WAITING_BYTES)
      return Promise.resolve(notKept(summaryOf(passed), 'requests came faster than they could be written'));
    this.waitingBytes += size;
    (this.worker ??= this.start()).postMessage(whole);
    return new Promise((resolve) => this.waiting.push({ passed, size, resolve }));
  }

  async dispose(): Promise<void> {
    await this.worker?.terminate();
  }

  private start(): Worker {
    const entry = path.join(path.dirname(fileURLToPath(import.meta.url)), 'keeper.entry.js');
    return new Worker(entry, { workerData: this.settings })
      .on('message', (kept: ExchangeReport) => this.settle(kept))
      .on('error', ({ message }: Error) => {
        this.worker = undefined;
        while (this.waiting.length > 0) this.settle(notKept(summaryOf(this.waiting[0]!.passed), message));
      });
  }

  private settle(kept: ExchangeReport): void {
    const { size, resolve } = this.waiting.shift()!;
    this.waitingBytes -= size;
    resolve(kept);
  }
}

function summaryOf({
  method,
  path: route,
  status,
}: Pick<PassedExchange, 'method' | 'path' | 'status'>): Pick<ExchangeReport, 'method' | 'route' | 'status'> {
  return { method, route: withoutKeys(route), status };
}
