import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { createParser } from 'eventsource-parser';
import type { Fetch } from '../../http/types';
import { unreachable } from '../http';
import { MAX_MESSAGE_LENGTH, tooMuchOutput } from '../limits';
import { fromWire, toWire } from './exact';
import type { Link } from './session';

const GOODBYE_MS = 1000;

export function streamableLink(url: URL, headers: Record<string, string>, fetch: Fetch): Link {
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers }, fetch: fetchForSdk });
  const link: Link = {
    transport,
    kill: () => void transport.close(),
    async sayGoodbye() {
      await Promise.race([transport.terminateSession(), setTimeout(GOODBYE_MS, undefined, { ref: false })]);
    },
  };

  async function fetchForSdk(target: string | URL, init: RequestInit = {}): Promise<Response> {
    if (new URL(target).origin !== url.origin)
      throw new Error(`The MCP server redirected to ${new URL(target).origin}.`);
    // We use nothing that a server sends unasked, so the standing stream is declined in its name.
    if (init.method === 'GET' && !new Headers(init.headers).has('last-event-id'))
      return new Response(null, { status: 405 });
    const response = await fetch(String(target), {
      method: init.method ?? 'GET',
      headers: Object.fromEntries(new Headers(init.headers)),
      body: typeof init.body === 'string' ? toWire(init.body) : undefined,
      redirect: 'manual',
      signal: init.signal ?? new AbortController().signal,
    }).catch((error: unknown) => {
      throw unreachable(url.origin, error);
    });
    const kept = new Headers();
    for (const name of ['content-type', 'mcp-session-id', 'location', 'www-authenticate']) {
      const value = response.headers.get(name);
      if (value !== null) kept.set(name, value);
    }
    const { status, body } = response;
    if (!body || [204, 205, 304].includes(status)) return new Response(null, { status, headers: kept });
    const texts = limited(body);
    const messages = kept.get('content-type')?.includes('text/event-stream') ? eventsOf(texts) : wholeOf(texts);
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

async function* wholeOf(texts: AsyncIterable<string>): AsyncIterable<string> {
  let whole = '';
  for await (const text of texts) whole += text;
  yield fromWire(whole);
}

async function* eventsOf(texts: AsyncIterable<string>): AsyncIterable<string> {
  const lines: string[] = [];
  const parser = createParser({
    onRetry: (ms) => lines.push(`retry: ${ms}`),
    onEvent({ id, event, data }) {
      if (id !== undefined) lines.push(`id: ${id}`);
      if (event !== undefined) lines.push(`event: ${event}`);
      lines.push(`data: ${fromWire(data).replaceAll('\n', '\ndata: ')}\n`);
    },
  });
  for await (const text of texts) {
    parser.feed(text);
    if (lines.length > 0) yield `${lines.splice(0).join('\n')}\n`;
  }
}
