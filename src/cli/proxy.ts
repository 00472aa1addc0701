import { EnvHttpProxyAgent, request, type Dispatcher } from 'undici';
import type { FetchInit } from '../http/types';

const { env } = process;

/** Tools such as curl take a bare `host:port`. */
function proxyUrl(value: string | undefined): string | undefined {
  return !value || value.includes('://') ? value : `http://${value}`;
}

const dispatcher = new EnvHttpProxyAgent({
  httpProxy: proxyUrl(env.http_proxy || env.HTTP_PROXY),
  httpsProxy: proxyUrl(env.https_proxy || env.HTTPS_PROXY),
  // A proxy cannot reach a model on this machine, and should not see what is sent to it.
  noProxy: env.no_proxy ?? env.NO_PROXY ?? 'localhost,127.0.0.1,[::1]',
  // Most proxies allow CONNECT only for TLS.
  proxyTunnel: false,
  // Callers keep their own time.
  headersTimeout: 0,
  bodyTimeout: 0,
});

export function requestByProxy(url: string, init: Omit<FetchInit, 'redirect'>): Promise<Dispatcher.ResponseData> {
  return request(url, { ...init, dispatcher });
}
