import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { writeReply } from '../../support/synthetic-replies';

const SOON = { 'retry-after-ms': '1' };

/** Each gets the reply that would have been right, as a list of events. */
export const FAULTS = {
  drop: (response, { bytes, cut }) => response.write(bytes.subarray(0, cut), () => response.destroy()),
  'early end': (response, { bytes, cut }) => response.end(bytes.subarray(0, cut)),
  stall: (response, { bytes, cut }) => response.write(bytes.subarray(0, cut)),
  'broken JSON': (response, { events }) => response.end(events.with(1, 'data: {"choices": [{"del\n\n').join('')),
  'HTML page': (response, { key }) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<html>Sign in, ${key}</html>`),
  'HTML error': (response) => response.writeHead(502, SOON).end('<html><h1>Bad Gateway</h1></html>'),
  429: (response) => response.writeHead(429, SOON).end('{"error": {"message": "Slow down."}}'),
  500: (response, { key }) =>
    response.writeHead(500, SOON).end(JSON.stringify({ error: { message: `Failed for ${key}.` } })),
  401: (response, { key }) => response.writeHead(401).end(JSON.stringify({ error: { message: `Bad key ${key}.` } })),
  redirect: (response, { key }) => response.writeHead(307, { location: `/elsewhere?key=${key}` }).end(),
  endless(response) {
    const comment = `: ${'x'.repeat(1 << 20)}\n\n`;
    const stream = new Readable({ read: () => stream.push(comment) });
    stream.pipe(response);
    response.on('close', () => stream.destroy());
  },
};

/** A loopback server on which `decide(request)` gives `{reply, fault?, cutAt?}`. */
export async function startFaultyServer(key, decide) {
  const strayed = [];
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (incoming.url.includes('elsewhere')) strayed.push(incoming.url);
    if (!body) return response.destroy();
    const request = JSON.parse(body);
    const { reply, fault, cutAt } = decide(request);
    const events = writeReply(incoming.url, reply, request, 0);
    const bytes = Buffer.from(events.join(''));
    if (fault) FAULTS[fault](response, { events, bytes, key, cut: cutAt(bytes.length) });
    else response.end(bytes);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    strayed,
    close: () => server.close().closeAllConnections(),
  };
}
