import { nodeClientFor, toResponse, type FetchFrom } from '../http/node-client';
import type { Fetch } from '../http/types';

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
  if (!proxy || proxies.noProxy.split(/[\s,]+/).includes(address.hostname)) return nodeClientFor(address);
  const { requestByProxy } = await import('./proxy');
  return async ({ method, headers, body, signal }) => {
    const response = await requestByProxy(proxies, url, { method, headers, body, signal });
    return toResponse(response.statusCode, response.headers, response.body);
  };
}
