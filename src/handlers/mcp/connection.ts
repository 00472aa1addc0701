import { stampOf } from '../../documents/stamp';
import type { Json } from '../../json/value';
import { CannotStart, type RunningCall } from '../kind';
import { NeedsLogin, type Login } from './login';
import type { Link, McpRequest, Session } from './session';

/** How a server is reached. */
export interface Route {
  /** The paths that the server's command names. */
  targets: string[];
  open(login: Login | undefined): Promise<Link>;
  /** For a server that may ask the user to sign in. */
  makeLogin?(): Login;
}

/** The server no longer knows our session, and has refused the request without running it. */
export class SessionLost extends Error {}

/** The server refused `initialize`, as one does that speaks only revision 2026-07-28 or later. */
export class HandshakeRefused extends CannotStart {}

/** The present session with a server, made anew when the last one is spent. */
export class Connection {
  private session: Promise<Session | undefined> = Promise.resolve(undefined);
  private codeStamp: string | undefined;
  private login: Login | undefined;
  /** The older handshake is tried first, since many older servers hang or exit on a request that comes before it. */
  private isStateless = false;

  constructor(private readonly route: Route) {}

  /** A request is sent again only if the server refused it without running it, so a call never runs twice. */
  async request(request: McpRequest, call: RunningCall): Promise<Json> {
    const { signal } = call;
    const tried = new Set<string>();
    for (;;) {
      try {
        return await (await this.open(signal)).request(request, signal);
      } catch (error) {
        const remedy = remedyFor(error);
        if (!remedy || tried.has(remedy)) {
          // The handshake may have been refused only because the server was not up yet.
          if (error instanceof CannotStart) this.isStateless = false;
          throw error;
        }
        tried.add(remedy);
        if (error instanceof HandshakeRefused) this.isStateless = true;
        // The time that a person takes to sign in does not count towards the handler's timeout.
        if (error instanceof NeedsLogin) await call.queued(this.login!.renew(error, signal));
      }
    }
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
      this.login ??= this.route.makeLogin?.();
      return new Session(await this.route.open(this.login), this.isStateless);
    });
    this.session = opened.catch(() => undefined);
    return opened;
  }

  async dispose(): Promise<void> {
    await (await this.session)?.close();
  }
}

/** A name for what may mend this failure. Each is tried once for a request. */
function remedyFor(error: unknown): string | undefined {
  if (error instanceof NeedsLogin) return error.challenge?.includes('insufficient_scope') ? 'rights' : 'token';
  if (error instanceof HandshakeRefused) return 'revision';
  return error instanceof SessionLost ? 'session' : undefined;
}
