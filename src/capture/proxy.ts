// Passes an app's requests on and their replies back, byte for byte and as they arrive, without parsing them.
import http, { type Agent, type ClientRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { ServerResponse } from 'node:http';
import https from 'node:https';
import { pipeline, type Duplex } from 'node:stream';
import { BodyCopy, isLocal } from './listen';

/** One exchange as it passed. The bodies may be compressed, and one that was too large is missing. */
export interface PassedExchange {
  method: string;
  /** The path and query that went upstream. */
  path: string;
  requestHeaders: IncomingHttpHeaders;
  request: Uint8Array | undefined;
  /** Missing if no reply began. */
  status: number | undefined;
  responseHeaders: IncomingHttpHeaders;
  response: Uint8Array | undefined;
  /** Why the reply is missing or ends early. */
  error: string | undefined;
  ms: number;
}

export interface Upstream {
  baseUrl: URL;
  /** For a proxy on the way. */
  agent?: Agent;
}

/** Hop-by-hop headers, which a proxy must not forward. */
const CONNECTION_HEADERS = /^(host|connection|keep-alive|proxy-.*|te|trailer|expect)$/i;
const VERSION = /\/v\d+[a-z\d]*/.source;

export function passOn(
  request: IncomingMessage,
  response: ServerResponse,
  upstream: Upstream,
  onPassed: (heard: PassedExchange) => void,
): void {
  const began = performance.now();
  const [sent, received] = [new BodyCopy(), new BodyCopy()];
  const outgoing = open(request, upstream, []);
  let reply: IncomingMessage | undefined;
  let error: string | undefined;

  // The app gets the broken connection that it would have had without us, after all that did arrive.
  const breakOff = ({ message, code }: NodeJS.ErrnoException): void => {
    error ??= reply ? 'The reply broke off.' : `Cannot reach ${upstream.baseUrl.origin}: ${message || code}`;
    if (reply?.complete) return;
    // An upstream that is down fails before the app has sent its body, which is still wanted for the chat file.
    if (reply || request.complete) request.socket.destroySoon();
    else request.once('end', () => request.socket.destroySoon());
  };
  outgoing.on('error', breakOff).on('response', (incoming) => {
    reply = incoming;
    response.sendDate = false;
    // Node chooses the framing that suits the app's version of HTTP.
    const headers = endToEnd(incoming.rawHeaders, /^transfer-encoding$/i);
    response.writeHead(incoming.statusCode!, incoming.statusMessage, headers);
    // If the body has already begun, the headers go out with it. If not, they go out alone, since a model may be slow
    // to start.
    setImmediate(() => response.writableEnded || response.flushHeaders());
    relay(incoming.on('error', breakOff), response, received);
  });
  request.on('data', (chunk: Buffer) => sent.add(chunk)).pipe(outgoing);
  // A server may refuse a large body and hang up. Many apps read that refusal only once they have sent all of it.
  outgoing.on('close', () => request.resume());

  response.on('close', () => {
    // A reply may have arrived whole, and still wait in a buffer for a slow app that has now left.
    const isWhole = reply?.readableEnded;
    if (!isWhole) {
      error ??= 'The app closed the connection.';
      outgoing.destroy();
    }
    onPassed({
      method: request.method!,
      path: outgoing.path,
      requestHeaders: request.headers,
      request: sent.bytes,
      status: reply?.statusCode,
      responseHeaders: reply?.headers ?? {},
      response: received.bytes,
      error: isWhole ? undefined : error,
      ms: performance.now() - began,
    });
  });
}

/** As `pipe`, but the fragments that arrived together leave in one write, where each would otherwise cost its own. */
function relay(from: IncomingMessage, to: ServerResponse, copy: BodyCopy): void {
  const passWhatWaits = (): void => {
    while (!to.writableNeedDrain) {
      const bytes = from.read() as Buffer | null;
      if (!bytes) return;
      copy.add(bytes);
      to.write(bytes);
    }
  };
  from.on('readable', passWhatWaits).on('end', () => to.end());
  to.on('drain', passWhatWaits);
}

/** A WebSocket is piped to the upstream, and nothing of it is kept. */
export function passUpgradeOn(request: IncomingMessage, socket: Duplex, head: Buffer, upstream: Upstream): void {
  if (!isLocal(request)) return void socket.destroy();
  const outgoing = open(request, upstream, ['Connection', 'Upgrade']);
  const writeHead = ({ statusCode, statusMessage }: IncomingMessage, headers: string[]): void => {
    const lines = headers.map((part, i) => (i % 2 === 0 ? `${part}: ` : `${part}\r\n`));
    socket.write(`HTTP/1.1 ${statusCode} ${statusMessage}\r\n${lines.join('')}\r\n`, 'latin1');
  };
  socket.on('error', () => outgoing.destroy());
  outgoing.on('error', () => socket.destroy());
  outgoing.on('response', (refusal) => {
    writeHead(refusal, [...endToEnd(refusal.rawHeaders, /^transfer-encoding$/i), 'Connection', 'close']);
    pipeline(refusal, socket, () => {});
  });
  outgoing.on('upgrade', (reply, other, otherHead) => {
    writeHead(reply, reply.rawHeaders);
    socket.write(otherHead);
    other.write(head);
    pipeline(socket, other, socket, () => {});
  });
  outgoing.end();
}

function open(request: IncomingMessage, { baseUrl, agent }: Upstream, moreHeaders: string[]): ClientRequest {
  return (baseUrl.protocol === 'https:' ? https : http).request(baseUrl.origin, {
    method: request.method,
    path: upstreamPath(request.url!, baseUrl),
    headers: ['Host', baseUrl.host, ...endToEnd(request.rawHeaders), ...moreHeaders],
    agent,
  });
}

/** `headers` alternates names and values. */
function endToEnd(headers: string[], alsoDropped?: RegExp): string[] {
  return headers.filter((_, i) => {
    const name = headers[i - (i % 2)]!;
    return !CONNECTION_HEADERS.test(name) && !alsoDropped?.test(name);
  });
}

export function basePathOf({ pathname }: URL): string {
  return pathname.replace(/\/+$/, '');
}

/**
 * Some SDKs take a base URL that ends in its version, and others add the version themselves. Ours ends as the upstream's
 * does, so a version that follows another replaces it. A query of the base URL, such as Azure's `api-version`, is added.
 */
function upstreamPath(asked: string, baseUrl: URL): string {
  const base = basePathOf(baseUrl);
  const unversioned = base.replace(new RegExp(`${VERSION}$`), '');
  const isDoubled = asked.startsWith(base) && new RegExp(`^${VERSION}/`).test(asked.slice(base.length));
  const path = isDoubled ? unversioned + asked.slice(base.length) : asked;
  const own = new URLSearchParams(path.split('?')[1]);
  const missing = new URLSearchParams([...baseUrl.searchParams].filter(([name]) => !own.has(name)));
  return missing.size === 0 ? path : `${path}${path.includes('?') ? '&' : '?'}${missing}`;
}
