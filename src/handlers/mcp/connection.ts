import type { ClientRequest } from '@modelcontextprotocol/sdk/types.js';
import { stampOf } from '../../documents/stamp';
import type { Json } from '../../json/value';
import type { Link, Session } from './session';

/** How a server is reached. */
export interface Route {
  /** The paths that the server's command names. */
  targets: string[];
  open(): Promise<Link>;
}

/** The server no longer knows our session, and has turned the request away unheard. */
export class SessionLost extends Error {}

/** The present session with a server, made anew when the last one is spent. */
export class Connection {
  private session: Promise<Session | undefined> = Promise.resolve(undefined);
  private codeStamp: string | undefined;

  constructor(private readonly route: Route) {}

  async request(request: ClientRequest, signal: AbortSignal): Promise<Json> {
    const send = async (): Promise<Json> => (await this.open(signal)).request(request, signal);
    return send().catch((error: unknown) => {
      if (error instanceof SessionLost) return send();
      throw error;
    });
  }

  private open(signal: AbortSignal): Promise<Session> {
    const opened = this.session.then(async (last) => {
      // A server that is being written is restarted when its script changes.
      const codeStamp = this.route.targets
        .filter((file) => /\.(py|[cm]?[jt]s)$/.test(file))
        .map(stampOf)
        .join();
      if (codeStamp !== this.codeStamp) last?.retire();
      this.codeStamp = codeStamp;
      if (last && !last.isSpent) return last;
      const { Session } = await import('./session');
      signal.throwIfAborted();
      return new Session(await this.route.open());
    });
    this.session = opened.catch(() => undefined);
    return opened;
  }

  async dispose(): Promise<void> {
    await (await this.session)?.close();
  }
}
