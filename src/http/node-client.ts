import type { IncomingHttpHeaders, request, RequestOptions } from 'node:http';
import { urlToHttpOptions } from 'node:url';
import type { FetchInit, FetchResponse } from './types';

export type FetchFrom = (init: FetchInit) => Promise<FetchResponse>;

/** Asks one address through Node's own client, which starts quickly and has no time limit of its own. */
export async function nodeClientFor(address: URL): Promise<FetchFrom> {
  // The default export is the object that VS Code patches to follow its proxy and certificate settings.
  const { default: client } = await (address.protocol === 'https:' ? import('node:https') : import('node:http'));
  const { protocol, hostname, port, path, auth } = urlToHttpOptions(address);
  return (init) => fetchDirectly(client.request, { protocol, hostname, port, path, auth }, init);
}

function fetchDirectly(send: typeof request, place: RequestOptions, init: FetchInit): Promise<FetchResponse> {
  const { method, headers, body, signal } = init;
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const outgoing = send({ method, headers, ...place }, (reply) =>
      resolve(toResponse(reply.statusCode!, reply.headers, reply)),
    );
    // Node leaves the length out for a method that seldom has a body, such as DELETE.
    if (body !== undefined) outgoing.setHeader('content-length', Buffer.byteLength(body));
    // Node's own `signal` option watches every event of the stream, which is felt over thousands of requests.
    const abort = (): void => void outgoing.destroy(signal.reason as Error);
    signal.addEventListener('abort', abort);
    outgoing
      .on('close', () => signal.removeEventListener('abort', abort))
      .on('error', reject)
      .end(body);
  });
}

export function toResponse(status: number, headers: IncomingHttpHeaders, body: FetchResponse['body']): FetchResponse {
  return { status, headers: { get: (name) => headers[name.toLowerCase()]?.toString() ?? null }, body };
}
