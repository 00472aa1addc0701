import type { ClientRequest } from '@modelcontextprotocol/sdk/types.js';
import { stampOf } from '../../documents/stamp';
import type { Json } from '../../json/value';
import type { Link, Session } from './session';

export interface Way {
  /** The paths that the server's command names. */
  targets: string[];
  open(): Promise<Link>;
}

/** The present session with a server, made anew when the last one is spent. */
export class Connection {
  private session: Promise<Session | undefined> = Promise.resolve(undefined);
  private codeStamp: string | undefined;

  constructor(private readonly address: Way) {}

  async request(request: ClientRequest, signal: AbortSignal): Promise<Json> {
    const { session, isNew } = await this.open(signal);
    try {
      return await session.request(request, signal);
    } catch (error) {
      // A server that was restarted turns our session away unheard: with 404 by the spec, and with 400 in many.
      if (isNew || ![400, 404].includes((error as { code: number }).code) || !session.isSpent) throw error;
      return (await this.open(signal)).session.request(request, signal);
    }
  }

  private open(signal: AbortSignal): Promise<{ session: Session; isNew: boolean }> {
    const opened = this.session.then(async (last) => {
      // A server that is being written is restarted when its script changes.
      const codeStamp = this.address.targets
        .filter((file) => /\.(py|[cm]?[jt]s)$/.test(file))
        .map(stampOf)
        .join();
      if (codeStamp !== this.codeStamp) last?.retire();
      this.codeStamp = codeStamp;
      if (last && !last.isSpent) return { session: last, isNew: false };
      const { Session } = await import('./session');
      signal.throwIfAborted();
      return { session: new Session(await this.address.open()), isNew: true };
    });
    this.session = opened.then(
      ({ session }) => session,
      () => undefined,
    );
    return opened;
  }

  async dispose(): Promise<void> {
    await (await this.session)?.close();
  }
}
