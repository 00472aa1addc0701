// https://modelcontextprotocol.io/specification/2026-07-28/basic/transports
import { Readable } from 'node:stream';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { Fetch, FetchResponse } from '../../http/types';
import { unreachable } from '../http';
import { MAX_MESSAGE_LENGTH, tooMuchOutput } from '../limits';
import { readOutput } from '../output';
import { HandshakeRefused, SessionLost } from './connection';
import { eventsOf } from './events';
import { fromWire, toWire } from './exact';
import { NeedsLogin, type Login } from './login';
import type { Link } from './session';

const GOODBYE_MS = 1000;
const LONGEST_REFUSAL = 2000;

export function streamableLink(
  url: URL,
  headers: Record<string, string>,
  fetch: Fetch,
  login: Login | undefined,
): Link {
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers }, fetch: fetchForSdk });
  let cancellations: Promise<unknown> = Promise.resolve();
  const link: Link = {
    transport,
    kill: () => void transport.close(),
    async sayGoodbye() {
      // A dropped connection cancels nothing, so the notice that the SDK is about to send must get there first.
      const goodbye = setImmediate().then(async () => (await cancellations, transport.terminateSession()));
      await Promise.race([goodbye, setTimeout(GOODBYE_MS, undefined, { ref: false })]);
    },
  };

  async function fetchForSdk(target: string | URL, init: RequestInit = {}): Promise<Response> {
    const { origin } = new URL(target);
    if (origin !== url.origin) throw new Error(`The MCP server redirected to ${origin}.`);
    const sent = new Headers(init.headers);
    // We use nothing that a server sends unasked, so the SDK's GET for such a stream is refused here, without reaching
    // the server.
    if (init.method === 'GET' && !sent.has('last-event-id')) return new Response(null, { status: 405 });
    const body = typeof init.body === 'string' ? toWire(init.body) : undefined;
    const { id, method } = JSON.parse(body ?? '{}') as { id?: number | string; method?: string };
    const token = await login?.token();
    if (token) sent.set('authorization', `Bearer ${token}`);
    const responding = fetch(String(target), {
      method: init.method ?? 'GET',
      headers: Object.fromEntries(sent),
      body,
      redirect: 'manual',
      signal: init.signal ?? new AbortController().signal,
    });
    if (method === 'notifications/cancelled') cancellations = Promise.allSettled([cancellations, responding]);
    const response = await responding.catch((error: unknown) => {
      throw unreachable(origin, error);
    });
    const { status } = response;
    // A stateless server gives its JSON-RPC errors this status, and the SDK acts on them.
    const isForSdk = status === 400 && sent.has('mcp-method');
    if (!body || status < 400 || isForSdk) return asResponse(response, id);

    const message = await refusalIn(response);
    const challenge = response.headers.get('www-authenticate');
    const wantsToken = status === 401 || (status === 403 && challenge?.includes('insufficient_scope'));
    const mayBeUnknown = [400, 404].includes(status);
    let refusal = new Error(message);
    if (login && wantsToken) refusal = new NeedsLogin(message, challenge, token);
    // A server that was restarted answers 404 by the specification, and 400 in many cases.
    else if (mayBeUnknown && sent.has('mcp-session-id')) refusal = new SessionLost(message);
    else if (mayBeUnknown && method === 'initialize') refusal = new HandshakeRefused(message);
    // The SDK would put its own words around a refusal of its first request.
    if (method === 'server/discover') link.failure = refusal;
    throw refusal;
  }

  function asResponse({ status, headers, body }: FetchResponse, id: number | string | undefined): Response {
    const kept = new Headers();
    for (const name of ['content-type', 'mcp-session-id', 'location']) {
      const value = headers.get(name);
      if (value !== null) kept.set(name, value);
    }
    if (!body || [204, 205, 304].includes(status)) return new Response(null, { status, headers: kept });
    const texts = limited(body);
    const messages = kept.get('content-type')?.includes('text/event-stream') ? eventsOf(texts, id) : wholeOf(texts);
    const stream = Readable.toWeb(Readable.from(messages, { objectMode: false })) as ReadableStream;
    return new Response(stream, { status, headers: kept });
  }

  async function* limited(body: AsyncIterable<Uint8Array>): AsyncIterable<string> {
    const decoder = new TextDecoder();
    let size = 0;
    for await (const chunk of body) {
      size += chunk.length;
      if (size > MAX_MESSAGE_LENGTH) {
        link.failure = tooMuchOutput();
        return link.kill();
      }
      yield decoder.decode(chunk, { stream: true });
    }
  }

  return link;
}

/** The SDK's own words leave the status out. */
async function refusalIn({ status, body }: FetchResponse): Promise<string> {
  const text = (await readOutput(body).catch(() => '')).toString().trim();
  // A long text is left out whole, since a secret that is cut in two would not be masked.
  const reason = text && text.length <= LONGEST_REFUSAL ? `: ${text}` : '.';
  return `The MCP server answered with status ${status}${reason}`;
}

async function* wholeOf(texts: AsyncIterable<string>): AsyncIterable<string> {
  let whole = '';
  for await (const text of texts) whole += text;
  yield fromWire(whole);
}
