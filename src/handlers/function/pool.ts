import type { Json } from '../../json/value';
import type { RunningCall } from '../kind';
import type { Host, HostRequest } from './host';

const MAX_PROCESSES = 8;

/** How long a call may keep others waiting before they get processes of their own. */
const PATIENCE_MS = 100;

/**
 * The warm processes of one file. A call has its process to itself, so a crash or a timeout harms no other call, and
 * the user's code need not be thread-safe. Quick calls take turns in the first process, and so share its state.
 */
export class Pool {
  private hosts: Host[] = [];
  private readonly busy = new Set<Host>();
  private readonly waiting = new Set<{
    signal: AbortSignal;
    give: (host: Host) => void;
    refuse: (why: Error) => void;
  }>();
  private readonly closing = new Set<Promise<void>>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly start: () => Host) {}

  async call(request: HostRequest, call: RunningCall): Promise<Json> {
    const { signal } = call;
    const turn = new Promise<Host>((give, refuse) => this.waiting.add({ signal, give, refuse }));
    this.dispatch();
    const host = await call.queued(turn);
    try {
      signal.throwIfAborted();
      return await host.call(request, signal);
    } finally {
      this.busy.delete(host);
      this.dispatch();
    }
  }

  async dispose(): Promise<void> {
    clearTimeout(this.timer);
    for (const { refuse } of this.waiting) refuse(new Error('The handler was closed before the call began.'));
    this.waiting.clear();
    for (const host of this.hosts) this.retire(host);
    await Promise.all(this.closing);
  }

  private dispatch(): void {
    clearTimeout(this.timer);
    for (const waiter of this.waiting) {
      try {
        waiter.signal.throwIfAborted();
        const host = this.idleHost() ?? this.newHost();
        if (!host) break;
        this.busy.add(host);
        waiter.give(host);
      } catch (error) {
        waiter.refuse(error as Error);
      }
      this.waiting.delete(waiter);
    }
    if (this.waiting.size > 0) this.timer = setTimeout(() => this.dispatch(), PATIENCE_MS / 4);
  }

  private idleHost(): Host | undefined {
    for (const host of this.hosts.filter((each) => !this.busy.has(each))) {
      if (host.isFresh) return host;
      this.retire(host);
    }
    return undefined;
  }

  private newHost(): Host | undefined {
    const now = performance.now();
    const isHeldUp = this.hosts.some(({ workingSince = now }) => now - workingSince > PATIENCE_MS);
    if (this.hosts.length >= (isHeldUp ? MAX_PROCESSES : 1)) return undefined;
    this.hosts.push(this.start());
    return this.hosts.at(-1);
  }

  private retire(host: Host): void {
    this.hosts = this.hosts.filter((each) => each !== host);
    const closed = host.close().finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }
}
