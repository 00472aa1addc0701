// Loads one JavaScript or TypeScript file and calls its exports. host.ts describes the messages.
import { createRequire, register } from 'node:module';
import { Socket } from 'node:net';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { onLines } from '../process/lines';
import { fromJavaScript, toJavaScript } from './javascript-values';

type Members = Record<string, unknown>;

/** The file has no such function, so nothing was run, and there is no stack worth showing. */
class Missing extends Error {}

const file = process.argv[2]!;
const channel = new Socket({ fd: 3 });
const { port1: importedFiles, port2: port } = new MessageChannel();
const required = createRequire(file).cache;
const reported = new Set(Object.keys(required));

// eslint-disable-next-line @typescript-eslint/no-implied-eval -- our build would turn a written import() into require()
const importModule = new Function('url', 'return import(url)') as (url: string) => Promise<Members>;

function send(message: string): void {
  const files = Object.keys(required);
  for (let next; (next = receiveMessageOnPort(importedFiles));) files.push(next.message as string);
  const added = files.filter((each) => !reported.has(each) && reported.add(each) && !each.includes('node_modules'));
  channel.write(`${added.length > 0 ? `${JSON.stringify({ files: added })}\n` : ''}${message}\n`);
}

function failure(error: unknown): string {
  if (error instanceof Missing) return JSON.stringify({ error: error.message, missing: true });
  const ownFrames = /\n +at .*(?:node:|function-(?:host|hooks)\.entry\.js).*(?<! \{)$/gm;
  const traceback = error instanceof Error ? inspect(error).replace(ownFrames, '') : undefined;
  const message = error instanceof Error || typeof error === 'string' ? String(error) : inspect(error);
  return JSON.stringify({ error: message, traceback });
}

function member(owner: unknown, name: string): unknown {
  if (owner instanceof Map) return owner.get(name);
  if (owner === null || owner === undefined) return undefined;
  return name in Object.prototype && !Object.hasOwn(owner, name) ? undefined : (owner as Members)[name];
}

function find(module: Members, name: string, tool: string): (input: unknown) => unknown {
  const steps = name.split('.');
  // Node cannot always list what a CommonJS file exports.
  let owner: unknown = steps[0]! in module ? module : module.default;
  let target = owner;
  for (const step of steps) [owner, target] = [target, member(target, step)];
  if (target === undefined) throw new Missing(`${path.basename(file)} does not export "${name}".`);
  if (typeof target === 'object') {
    [owner, target] = [target, member(target, tool)];
    if (target === undefined) throw new Missing(`"${name}" has no entry for "${tool}".`);
  }
  if (typeof target !== 'function') throw new Missing(`"${name}" is not a function.`);
  return (input) => Reflect.apply(target, owner, [input]) as unknown;
}

async function answer(module: Members, line: string): Promise<string> {
  const { name, tool, arguments: input } = toJavaScript(line) as { name: string; tool: string; arguments: unknown };
  return `{"result":${fromJavaScript(await find(module, name, tool)(input))}}`;
}

async function serve(): Promise<void> {
  // Our argument is not the user's code's to parse.
  process.argv.length = 2;
  register(pathToFileURL(path.join(__dirname, 'function-hooks.entry.js')), { data: port, transferList: [port] });
  const module = await importModule(pathToFileURL(file).href);
  send('{"ready":true}');
  // Not `readline`, which from Node 24 on also ends a line at U+2028. Calls come one at a time.
  onLines(channel, Infinity, (line) => void answer(module, line!).catch(failure).then(send));
  channel.on('end', () => process.exit());
}

serve().catch((error: unknown) => send(failure(error)));
