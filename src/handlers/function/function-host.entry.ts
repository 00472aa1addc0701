// Loads one JavaScript or TypeScript file and calls its exports. host.ts describes the messages.
import { createRequire, register } from 'node:module';
import { Socket } from 'node:net';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { importModule } from '../../common/import-module';
import { onLines } from '../process/lines';
import { filesReadDuring } from './files-read';
import { fromJavaScript, toJavaScript } from './javascript-values';

type Members = Record<string, unknown>;

/** The file has no such function, so nothing was run, and there is no stack worth showing. */
class Missing extends Error {}

const file = process.argv[2]!;
const channel = new Socket({ fd: 3 });
const { port1: importedFiles, port2: port } = new MessageChannel();
const required = createRequire(file).cache;
const reported = new Set(Object.keys(required));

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

function exported(module: Members, name: string): [owner: unknown, target: unknown] {
  const steps = name.split('.');
  // Node cannot always list what a CommonJS file exports.
  let owner: unknown = steps[0]! in module ? module : module.default;
  let target = owner;
  for (const step of steps) [owner, target] = [target, member(target, step)];
  if (target === undefined) throw new Missing(`${path.basename(file)} does not export "${name}".`);
  return [owner, target];
}

function find(module: Members, name: string, tool: string): (input: unknown) => unknown {
  let [owner, target] = exported(module, name);
  if (typeof target === 'object') {
    [owner, target] = [target, member(target, tool)];
    if (target === undefined) throw new Missing(`"${name}" has no entry for "${tool}".`);
  }
  if (typeof target !== 'function') throw new Missing(`"${name}" is not a function.`);
  return (input) => Reflect.apply(target, owner, [input]) as unknown;
}

/** Definitions as plain data. A schema of Zod, or of another library that can, becomes the JSON Schema that it stands for. */
function withJsonSchemas(value: unknown): unknown {
  const standard = member(value, '~standard');
  if (standard !== undefined) {
    const input = member(member(standard, 'jsonSchema'), 'input');
    if (typeof input !== 'function') throw new TypeError('A schema cannot give its JSON Schema. Zod can, from 4.2 on.');
    const schema = Reflect.apply(input, undefined, [{ target: 'draft-07' }]) as Members;
    return { ...schema, $schema: undefined };
  }
  if (Array.isArray(value)) return value.map((item) => (typeof item === 'function' ? null : withJsonSchemas(item)));
  if (typeof value !== 'object' || value === null) return value;
  // The AI SDK's jsonSchema() wraps a schema, and marks the wrapper.
  if (Symbol.for('vercel.ai.schema') in value) return member(value, 'jsonSchema');
  const members = value instanceof Map ? [...(value as Map<string, unknown>)] : Object.entries(value);
  return new Map(members.map(([key, held]) => [key, withJsonSchemas(held)]));
}

async function answer(module: Members, line: string): Promise<string> {
  const { name, tool, arguments: input, wants } = toJavaScript(line) as Members & { name: string; tool: string };
  const result = wants
    ? { value: withJsonSchemas(await exported(module, name)[1]) }
    : await find(module, name, tool)(input);
  return `{"result":${fromJavaScript(result)}}`;
}

async function serve(): Promise<void> {
  // Our own argument is removed, since the user's code may parse `process.argv`.
  process.argv.length = 2;
  register(pathToFileURL(path.join(__dirname, 'function-hooks.entry.js')), { data: port, transferList: [port] });
  const [module, data] = await filesReadDuring(() => importModule<Members>(pathToFileURL(file).href));
  send(JSON.stringify({ ready: true, data }));
  // Not `readline`, which from Node 24 on also ends a line at U+2028. Calls come one at a time.
  onLines(channel, Infinity, (line) => void answer(module, line!).catch(failure).then(send));
  channel.on('end', () => process.exit());
}

serve().catch((error: unknown) => send(failure(error)));
