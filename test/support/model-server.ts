import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeReply, type SyntheticReply } from './synthetic-replies';

export interface ScriptedReply extends SyntheticReply {
  /** Any status but 200 sends `body`, or a plain error. */
  status?: number;
  headers?: Record<string, string>;
  /** Sent as it is, in place of a synthetic reply. What is not text or bytes is sent as JSON. */
  body?: unknown;
  /** A wait before the headers, in ms or until a promise settles. */
  wait?: number | Promise<unknown>;
  /** A wait before each event. */
  gapMs?: number;
  /** Drops the connection after this many bytes of the body. */
  cutAfter?: number;
  /** Goes silent after this many bytes, until `resume` settles or the server closes. */
  stallAfter?: number;
  resume?: Promise<unknown>;
}

export interface SeenRequest {
  method: string;
  url: string;
  headers: Record<string, string | string[] | undefined>;
  text: string;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  body: any;
}

type Step = string | ScriptedReply;
type Script = Step[] | ((request: SeenRequest, index: number) => Step | Promise<Step>);

/**
 * A loopback server that gives scripted, synthetic replies in the protocol of the route that was asked: OpenAI's and
 * Mistral's `/chat/completions`, Cohere's `/chat`, Anthropic's `/messages`, and `/completions` for raw prompts. A string
 * is a text answer. `/models` is answered apart from the script, and is not in `requests`.
 */
export async function startModelServer(
  script: Script,
  {
    models = ['scripted'],
    host = '127.0.0.1',
    tls,
  }: { models?: string[]; host?: string; tls?: { key: string; cert: string } } = {},
) {
  const requests: SeenRequest[] = [];
  const server = tls ? createSecureServer(tls) : createServer();
  server.on('request', async (incoming, response) => {
    const { method, url, headers } = incoming;
    const route = url.split('?')[0];
    if (route.endsWith('/models')) return response.end(JSON.stringify({ data: models.map((id) => ({ id })) }));
    const text = await readText(incoming).catch(() => '');
    const request = { method, url, headers, text, body: text ? JSON.parse(text) : undefined };
    const index = requests.push(request) - 1;
    const step = (await (Array.isArray(script) ? script[index] : script(request, index))) ?? UNSCRIPTED;
    await respond(response, typeof step === 'string' ? { text: step } : step, route, request.body, index);
  });
  await once(server.listen(0, host), 'listening');
  const origin = `${tls ? 'https' : 'http'}://${host}:${(server.address() as { port: number }).port}`;
  const close = async () => {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  };
  return { origin, baseUrl: `${origin}/v1`, requests, close };
}

const UNSCRIPTED = { status: 400, body: { error: { message: 'The script has no more replies.' } } };

async function respond(response, reply: ScriptedReply, route: string, request, index: number) {
  const { status = 200, wait, gapMs, cutAfter, stallAfter, resume = new Promise(() => {}) } = reply;
  if (wait) await (typeof wait === 'number' ? sleep(wait) : wait);
  const given = reply.body ?? (status === 200 ? undefined : { error: { message: `Scripted error ${status}.` } });
  const isRaw = typeof given === 'string' || given instanceof Uint8Array;
  const chunks =
    given === undefined ? writeReply(route, reply, request, index) : [isRaw ? given : JSON.stringify(given)];
  const type = /^(?:data|event)?:/.test(String(chunks[0])) ? 'text/event-stream' : 'application/json';
  response.writeHead(status, { 'content-type': type, ...reply.headers });

  let left = cutAfter ?? stallAfter ?? Infinity;
  for (const chunk of gapMs || chunks.length === 1 ? chunks : [chunks.join('')]) {
    if (gapMs) await sleep(gapMs);
    if (response.destroyed) return;
    if (left === Infinity) {
      response.write(chunk);
      continue;
    }
    const bytes = Buffer.from(chunk);
    await new Promise((resolve) => response.write(bytes.subarray(0, left), resolve));
    if (bytes.length <= left) left -= bytes.length;
    else if (cutAfter !== undefined) return response.destroy();
    else await resume.then(() => (response.write(bytes.subarray(left)), (left = Infinity)));
  }
  response.end();
}
