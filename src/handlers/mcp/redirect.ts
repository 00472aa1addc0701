// After the user has agreed, the browser is sent to a port on this machine with the code: RFC 8252, section 7.3.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { untilAborted } from '../../http/until-aborted';

const WAIT_MINUTES = 5;
const ANY_PORT = 'http://127.0.0.1:0/callback';

interface Redirect {
  uri: string;
  /** The query that the browser comes back with. */
  answer(signal: AbortSignal): Promise<URLSearchParams>;
  close(): void;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);
}

/** Listens at `fixed` if it is given, and otherwise at `earlier` or any free port. Only a visit with `state` counts. */
export async function listenForRedirect(
  fixed: string | undefined,
  earlier: string | undefined,
  state: string,
): Promise<Redirect> {
  const server = createServer();
  const arrived = new Promise<URLSearchParams>((resolve) => {
    server.on('request', (request, response) => {
      const query = URL.parse(request.url ?? '', ANY_PORT)?.searchParams;
      if (query?.get('state') !== state) return void response.writeHead(400).end();
      response.writeHead(200, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
      response.end('Chatfile has the answer. You can close this page.', () => resolve(query));
    });
  });
  const uri = fixed
    ? await listen(server, fixed)
    : await listen(server, earlier ?? ANY_PORT).catch(() => listen(server, ANY_PORT));
  return {
    uri,
    async answer(signal) {
      const query = await untilAborted(arrived, AbortSignal.any([signal, AbortSignal.timeout(WAIT_MINUTES * 60_000)]));
      if (!query) throw new Error(`nobody signed in within ${WAIT_MINUTES} minutes.`);
      return query;
    },
    close: () => server.close().closeAllConnections(),
  };
}

async function listen(server: Server, uri: string): Promise<string> {
  const url = URL.parse(uri);
  if (url?.protocol !== 'http:' || !isLoopback(url))
    throw new Error('"redirect_uri" must be on this machine, as in http://127.0.0.1:8976/callback.');
  await once(server.listen(Number(url.port || 80), url.hostname.replace(/^\[|\]$/g, '')), 'listening');
  return url.port === '0' ? uri.replace(':0/', `:${(server.address() as AddressInfo).port}/`) : uri;
}
