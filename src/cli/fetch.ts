import type { IncomingHttpHeaders } from 'node:http';
import type { Fetch, FetchResponse } from '../http/types';

const { env } = process;
const hasProxy = Boolean(env.https_proxy || env.HTTPS_PROXY || env.http_proxy || env.HTTP_PROXY);

/**
 * The command line's HTTP. undici serves the proxy variables. Without them Node's own client does, because compiling
 * undici's parser takes longer than all the rest of a short run.
 */
export const cliFetch: Fetch = async (url, { method, headers, body, signal }) => {
  if (hasProxy) {
    const { requestByProxy } = await import('./proxy');
    const response = await requestByProxy(url, { method, headers, body, signal });
    return toResponse(response.statusCode, response.headers, response.body);
  }
  const { request } = url.startsWith('https:') ? await import('node:https') : await import('node:http');
  return new Promise((resolve, reject) => {
    request(url, { method, headers, signal }, (reply) => resolve(toResponse(reply.statusCode!, reply.headers, reply)))
      .on('error', reject)
      .end(body);
  });
};

function toResponse(status: number, headers: IncomingHttpHeaders, body: FetchResponse['body']): FetchResponse {
  return { status, headers: { get: (name) => headers[name.toLowerCase()]?.toString() ?? null }, body };
}
