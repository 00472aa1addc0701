import { EnvHttpProxyAgent, request, type Dispatcher } from 'undici';
import type { FetchInit } from '../http/types';

let dispatcher: Dispatcher | undefined;

export function requestByProxy(
  { httpProxy, httpsProxy, noProxy }: EnvHttpProxyAgent.Options,
  url: string,
  init: Omit<FetchInit, 'redirect'>,
): Promise<Dispatcher.ResponseData> {
  dispatcher ??= new EnvHttpProxyAgent({
    httpProxy: withScheme(httpProxy),
    httpsProxy: withScheme(httpsProxy),
    noProxy,
    // Most proxies allow CONNECT only for TLS.
    proxyTunnel: false,
    // Callers have their own timeouts.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  return request(url, { ...init, dispatcher });
}

/** Tools such as curl take a bare `host:port`. */
function withScheme(proxy: string | undefined): string | undefined {
  return !proxy || proxy.includes('://') ? proxy : `http://${proxy}`;
}
