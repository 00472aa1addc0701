import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { chatfile, folderWith } from '../support/cli';

/** Starts `capture` or `serve`, and waits for its base URL. `stop` sends a signal, and gives the command's result. */
export async function started(args, options = {}) {
  const running = chatfile(args, options);
  onTestFinished(() => void running.kill('SIGKILL'));
  const ended = running.then(({ stderr }) => Promise.reject(new Error(stderr)));
  ended.catch(() => {});
  const [line] = await Promise.race([once(running.stdout, 'data'), ended]);
  const baseUrl = String(line).trim();
  return {
    baseUrl,
    post: (body, { route = '/chat/completions', ...more } = {}) => send(baseUrl + route, body, more),
    stop: (signal = 'SIGINT') => (running.kill(signal), running),
  };
}

/** A capture into `out`, in front of a server that the test started. */
export async function capturing(upstream, { endpoint = 'openai', cwd = folderWith(), ...options } = {}) {
  const args = ['capture', '--endpoint', endpoint, '--base-url', upstream.baseUrl, '--out', 'out'];
  const out = path.join(cwd, 'out');
  const names = (ending = '.chat.json') =>
    readdirSync(out)
      .filter((name) => name.endsWith(ending))
      .sort();
  const text = (name) => readFileSync(path.join(out, name), 'utf8');
  const chats = () => names().map((name) => JSON.parse(text(name)));
  return { ...(await started(args, { cwd, ...options })), cwd, out, names, text, chats };
}

/** With Node's own client, which neither unpacks a body nor forbids a header. */
export async function send(url, body, { method = 'POST', headers = {} } = {}) {
  const bytes = body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  const sent = request(url, { method, headers: { 'content-type': 'application/json', ...headers } }).end(bytes);
  const [response] = await once(sent, 'response');
  const received = await buffer(response);
  return { status: response.statusCode, headers: response.headers, bytes: received, text: received.toString() };
}

export const asking = (...messages) => ({ model: 'small', messages });

/** The text of each message, or the name of its first call. */
export const linesOf = ({ messages }) => messages.map((one) => one.tool_calls?.[0].function.name ?? one.content);
