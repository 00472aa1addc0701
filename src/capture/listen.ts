// The loopback server of `capture` and `serve`.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { isLoopback } from '../common/loopback';
import { ok, problem, type Result } from '../common/result';

/** A larger request or reply passes through `capture`, but is not kept. */
export const MAX_BODY_MEGABYTES = 32;

export interface Listening {
  server: Server;
  origin: string;
  /** Refuses new requests, gives those under way a moment to finish, and then cuts them. */
  close: () => Promise<void>;
}

const CLOSING_GRACE_MS = 1000;

export async function listen(port: number, handle: RequestListener): Promise<Result<Listening>> {
  // An app may upload slowly, or leave a connection idle for long. Closing one just as it is reused would fail its request.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (request, response) => {
    if (isLocal(request)) handle(request, response);
    else refuse(response, 403, 'forbidden', 'Chatfile answers only programs and pages on this machine.');
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return problem('port', `Cannot listen on port ${port}: ${code === 'EADDRINUSE' ? 'it is in use' : message}.`);
  }
  const close = async (): Promise<void> => {
    const timer = setTimeout(() => server.closeAllConnections(), CLOSING_GRACE_MS);
    await new Promise((resolve) => server.close(resolve));
    clearTimeout(timer);
  };
  return ok({ server, close, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
}

/** Any web page can send a request to a loopback port. Its own site then shows in `Origin`, or after DNS rebinding in `Host`. */
export function isLocal({ url, headers: { host, origin, 'sec-fetch-site': site } }: IncomingMessage): boolean {
  const isOwnPage = origin === undefined ? site !== 'cross-site' : isLoopback(origin);
  return url!.startsWith('/') && isLoopback(`http://${host}`) && isOwnPage;
}

/** Answers with an error, whose message is under each key that some vendor's SDK reads. */
export function refuse(response: ServerResponse, status: number, type: string, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json', 'x-should-retry': 'false' });
  response.end(JSON.stringify({ type: 'error', error: { type, message }, message }));
}

/** A copy of a body, which is given up once it passes the limit. */
export class BodyCopy {
  private chunks: Buffer[] | undefined = [];
  private size = 0;

  add(chunk: Buffer): void {
    this.size += chunk.length;
    if (this.size > MAX_BODY_MEGABYTES * 2 ** 20) this.chunks = undefined;
    this.chunks?.push(chunk);
  }

  get bytes(): Buffer | undefined {
    return this.chunks && Buffer.concat(this.chunks);
  }
}
