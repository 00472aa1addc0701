import type { IncomingHttpHeaders, request } from 'node:http';
import type { Fetch, FetchResponse } from '../http/types';

const { env } = process;
const httpProxy = env.http_proxy || env.HTTP_PROXY;
const proxies = {
  httpProxy,
  httpsProxy: env.https_proxy || env.HTTPS_PROXY || httpProxy,
  // A proxy cannot reach a model on this machine, and should not see what is sent to it.
  noProxy: env.no_proxy ?? env.NO_PROXY ?? 'localhost,127.0.0.1,[::1]',
};

const clients: Record<string, typeof request> = {};

/**
 * The command line's HTTP. undici serves the proxy variables. Without them Node's own client does, because compiling
 * undici's parser takes longer than all the rest of a short run.
 */
export const cliFetch: Fetch = async (url, { method, headers, body, signal }) => {
  const address = new URL(url);
  const { protocol, hostname } = address;
  const proxy = protocol === 'https:' ? proxies.httpsProxy : proxies.httpProxy;
  if (proxy && !proxies.noProxy.split(/[\s,]+/).includes(hostname)) {
    const { requestByProxy } = await import('./proxy');
    const response = await requestByProxy(proxies, url, { method, headers, body, signal });
    return toResponse(response.statusCode, response.headers, response.body);
  }
  const send = (clients[protocol] ??= (
    await (protocol === 'https:' ? import('node:https') : import('node:http'))
  ).request);
  signal.throwIfAborted();
  // Node leaves the length out for a method that seldom has a body, such as DELETE.
  const sized = body === undefined ? headers : { ...headers, 'content-length': Buffer.byteLength(body) };
  return new Promise((resolve, reject) => {
    const outgoing = send(address, { method, headers: sized }, (reply) =>
      resolve(toResponse(reply.statusCode!, reply.headers, reply)),
    );
    // Node's own `signal` option watches every event of the stream, which is felt over thousands of requests.
    const abort = (): void => void outgoing.destroy(signal.reason as Error);
    signal.addEventListener('abort', abort);
    outgoing
      .on('close', () => signal.removeEventListener('abort', abort))
      .on('error', reject)
      .end(body);
  });
};

function toResponse(status: number, headers: IncomingHttpHeaders, body: FetchResponse['body']): FetchResponse {
  return { status, headers: { get: (name) => headers[name.toLowerCase()]?.toString() ?? null }, body };
}
