import type { IncomingHttpHeaders, request, RequestOptions } from 'node:http';
import { urlToHttpOptions } from 'node:url';
import type { Fetch, FetchInit, FetchResponse } from '../http/types';

const { env } = process;
const httpProxy = env.http_proxy || env.HTTP_PROXY;
const proxies = {
  httpProxy,
  httpsProxy: env.https_proxy || env.HTTPS_PROXY || httpProxy,
  // A proxy cannot reach a model on this machine, and should not see what is sent to it.
  noProxy: env.no_proxy ?? env.NO_PROXY ?? 'localhost,127.0.0.1,[::1]',
};

/** A suite asks for one address thousands of times. */
let latest: { url: string; fetch: Promise<FetchFrom> } | undefined;

type FetchFrom = (init: FetchInit) => Promise<FetchResponse>;

/**
 * The command line's HTTP. undici serves the proxy variables. Without them Node's own client does, because compiling
 * undici's parser takes longer than all the rest of a short run.
 */
export const cliFetch: Fetch = async (url, init) => {
  if (latest?.url !== url) latest = { url, fetch: clientFor(url) };
  return (await latest.fetch)(init);
};

async function clientFor(url: string): Promise<FetchFrom> {
  const address = new URL(url);
  const isSecure = address.protocol === 'https:';
  const proxy = isSecure ? proxies.httpsProxy : proxies.httpProxy;
  if (!proxy || proxies.noProxy.split(/[\s,]+/).includes(address.hostname)) {
    const { request } = await (isSecure ? import('node:https') : import('node:http'));
    const { protocol, hostname, port, path, auth } = urlToHttpOptions(address);
    return (init) => fetchDirectly(request, { protocol, hostname, port, path, auth }, init);
  }
  const { requestByProxy } = await import('./proxy');
  return async ({ method, headers, body, signal }) => {
    const response = await requestByProxy(proxies, url, { method, headers, body, signal });
    return toResponse(response.statusCode, response.headers, response.body);
  };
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

function toResponse(status: number, headers: IncomingHttpHeaders, body: FetchResponse['body']): FetchResponse {
  return { status, headers: { get: (name) => headers[name.toLowerCase()]?.toString() ?? null }, body };
}
