import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { McpError, ResultSchema, type ClientRequest } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../../package.json';
import type { Json } from '../../json/value';
import { CannotStart } from '../kind';
import { LONGEST_TIMER_MS } from '../limits';
import { unwrap } from './exact';

/** A way to a server. */
export interface Link {
  transport: Transport;
  /** Why it closed, which says more than the SDK's "Connection closed". */
  failure?: Error;
  kill(): void;
  beginCall?(): void;
  sayGoodbye?(): Promise<void>;
}

/** One connection, shared by all the calls that are under way. */
export class Session {
  /** Set once it has closed or left a call unanswered. It takes no more calls, and ends with the last of those it has. */
  isSpent = false;
  private readonly client = new Client({ name: 'chatfile', version });
  private readonly connected: Promise<void>;
  private readonly calls = new Set<AbortSignal>();

  constructor(private readonly link: Link) {
    this.client.onclose = () => (this.isSpent = true);
    // Our own timeouts apply, not the SDK's.
    this.connected = this.client.connect(link.transport, { timeout: LONGEST_TIMER_MS });
  }

  async request(request: ClientRequest, signal: AbortSignal): Promise<Json> {
    const leave = (): void => {
      if (this.calls.delete(signal) && (this.isSpent || signal.aborted)) this.retire();
    };
    this.calls.add(signal);
    signal.addEventListener('abort', leave);
    this.link.beginCall?.();
    let isConnected = false;
    try {
      await this.connected;
      isConnected = true;
      return unwrap(await this.client.request(request, ResultSchema, { signal, timeout: LONGEST_TIMER_MS }));
    } catch (error) {
      // Anything but the server's own refusal means that the connection is in doubt.
      this.isSpent ||= !isConnected || !(error instanceof McpError);
      const failure = this.link.failure ?? (error as Error);
      throw isConnected ? failure : new CannotStart(failure.message);
    } finally {
      signal.removeEventListener('abort', leave);
      leave();
    }
  }

  retire(): void {
    this.isSpent = true;
    if (this.calls.size === 0) void this.end();
  }

  async close(): Promise<void> {
    this.isSpent = true;
    await this.link.sayGoodbye?.().catch(() => undefined);
    await this.link.transport.close();
  }

  /** A server that we started is killed. A remote one gets the time to hear that the call is cancelled. */
  private async end(): Promise<void> {
    if (this.link.sayGoodbye) await this.close();
    else this.link.kill();
  }
}
