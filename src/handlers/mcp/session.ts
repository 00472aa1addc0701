import {
  Client,
  ProtocolError,
  type ClientOptions,
  type StandardSchemaV1,
  type Transport,
} from '@modelcontextprotocol/client';
import { version } from '../../../package.json';
import type { Json, JsonObject } from '../../json/value';
import { CannotStart } from '../kind';
import { LONGEST_TIMER_MS } from '../limits';
import { HandshakeRefused } from './connection';
import { unwrap, wrap } from './exact';

export type McpRequest =
  { method: 'tools/list'; cursor: string | undefined } | { method: 'tools/call'; name: string; args: JsonObject };

/** A result goes to the model as the server gave it, even if it breaks the protocol's schema or the tool's own. */
const ANY_RESULT: StandardSchemaV1<unknown, object> = {
  '~standard': { version: 1, vendor: 'chatfile', validate: (value: unknown) => ({ value: value as object }) },
};
const ANY_OUTPUT: ClientOptions['jsonSchemaValidator'] = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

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
  private readonly client: Client;
  private readonly connected: Promise<void>;
  private listed: Promise<unknown> | undefined;
  private readonly calls = new Set<AbortSignal>();

  /** `isStateless` is for revision 2026-07-28 and later, which have no handshake and no session on the server. */
  constructor(
    private readonly link: Link,
    isStateless: boolean,
  ) {
    const versionNegotiation = { mode: isStateless ? 'auto' : 'legacy' } as const;
    this.client = new Client({ name: 'chatfile', version }, { versionNegotiation, jsonSchemaValidator: ANY_OUTPUT });
    this.client.onclose = () => (this.isSpent = true);
    // Our own timeouts apply, not the SDK's.
    this.connected = this.client.connect(link.transport, { timeout: LONGEST_TIMER_MS });
  }

  async request(request: McpRequest, signal: AbortSignal): Promise<Json> {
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
      return unwrap(await this.send(request, signal));
    } catch (error) {
      // Anything but the server's own refusal means that the connection is in doubt.
      this.isSpent ||= !isConnected || !(error instanceof ProtocolError);
      const failure = this.link.failure ?? (error as Error);
      if (isConnected || failure instanceof CannotStart) throw failure;
      throw new (error instanceof ProtocolError ? HandshakeRefused : CannotStart)(failure.message);
    } finally {
      signal.removeEventListener('abort', leave);
      leave();
    }
  }

  private async send(request: McpRequest, signal: AbortSignal): Promise<object> {
    const options = { signal, timeout: LONGEST_TIMER_MS };
    const { method } = request;
    if (method === 'tools/list')
      return this.client.request({ method, params: { cursor: request.cursor } }, ANY_RESULT, options);
    const params = { name: request.name, ...wrap(request.args) };
    if (this.client.getProtocolEra() !== 'modern') return this.client.request({ method, params }, ANY_RESULT, options);
    // A stateless server may want some arguments repeated in headers. `callTool` learns which from the list of tools.
    await (this.listed ??= this.client.listTools(undefined, options).catch(() => undefined));
    return this.client.callTool(params, options);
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
