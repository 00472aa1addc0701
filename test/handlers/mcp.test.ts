import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listMcpTools } from '../../src/handlers/mcp/list-tools';
import { toJson, toPlain } from '../../src/json/value';
import { call, calling, user } from '../support/chat';
import { chatfile, folderWith, projectRoot } from '../support/cli';
import { checkStop, eventually, cannotStart, failure, FAMILY, serve, setupIn, toolbox } from './support';

const installed = (name) => path.join(projectRoot, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const EVERYTHING = { command: ['node', installed('everything'), 'stdio'] };
const declared = [
  'echo',
  'get-sum',
  'get-env',
  'get-structured-content',
  'get-tiny-image',
  'trigger-long-running-operation',
  'gone',
];

/** The server would listen on every interface, so it is held to a free port of loopback. */
const ON_LOOPBACK = `
  const { Server } = require('net'), { listen } = Server.prototype;
  Server.prototype.listen = function () { return listen.call(this, 0, '127.0.0.1', () => process.send(this.address().port)); };`;

async function everythingOverHttp() {
  const preload = path.join(folderWith({ 'loopback.cjs': ON_LOOPBACK }), 'loopback.cjs');
  const stdio = ['ignore', 'ignore', 'ignore', 'ipc'];
  const server = spawn(process.execPath, ['-r', preload, installed('everything'), 'streamableHttp'], { stdio });
  onTestFinished(() => void server.kill());
  return { url: `http://127.0.0.1:${await new Promise((resolve) => server.once('message', resolve))}/mcp` };
}

test.each([
  ['stdio', () => EVERYTHING],
  ['streamable HTTP', everythingOverHttp],
])('server-everything over %s', async (_, address) => {
  const mcp = await address();
  const slow = 'trigger-long-running-operation';
  const { run } = toolbox({ '*': { mcp }, [slow]: { mcp, timeout_ms: 200 } }, { declared });
  expect(await Promise.all([run('echo', { message: '中文' }), run('get-sum', { a: 1, b: 2 })])).toEqual([
    'Echo: 中文',
    'The sum of 1 and 2 is 3.',
  ]);
  expect(await run('get-structured-content', { location: 'Chicago' })).toHaveProperty('temperature');
  expect(await run('get-tiny-image')).toContainEqual({
    type: 'image_url',
    image_url: { url: expect.stringMatching(/^data:image\/png;base64,/) },
  });
  expect(await run('gone')).toEqual(failure('gone'));
  expect(await run(slow, { duration: 30, steps: 1 })).toEqual(failure('timed out'));
  expect(await run('echo', { message: 'again' })).toBe('Echo: again');
});

test.each([
  ['stdio', () => EVERYTHING],
  ['streamable HTTP', everythingOverHttp],
])('the command line calls a server over %s, and then ends', async (_, address) => {
  const messages = [user('Go.'), calling(call('1', 'echo', { message: '中文' }))];
  const cwd = folderWith({ 'a.chat.json': { messages, handlers: { echo: { mcp: await address() } } } });
  const { stdout, exitCode } = await chatfile(['run', 'a.chat.json', '--step', '--json', '--trust'], { cwd });
  expect([exitCode, JSON.parse(stdout).messages[2].content]).toEqual([0, 'Echo: 中文']);
});

test('a server gets its own variables, masked on the way back, and no key', async () => {
  const mcp = { ...EVERYTHING, env: { GIVEN: 'is ${env:SHOP_TOKEN}' } };
  const { run } = toolbox({ '*': { mcp } }, { declared, env: { SHOP_TOKEN: 'shop-token-1234' } });
  const env = await run('get-env');
  expect(JSON.parse(env).GIVEN).toBe('is ***');
  expect(env).not.toContain('API_KEY');
});

test('server-filesystem works in the folder of the chat', async () => {
  const mcp = { command: ['node', installed('filesystem'), '.'] };
  const { run, folder } = toolbox({ write_file: { mcp }, read_text_file: { mcp } });
  const file = path.join(folder, 'a.txt');
  await run('write_file', { path: file, content: '你好' });
  expect(readFileSync(file, 'utf8')).toBe('你好');
  expect(await run('read_text_file', { path: file })).toEqual({ content: '你好' });
  expect(await run('read_text_file', { path: path.join(folder, 'b.txt') })).toEqual(failure('ENOENT'));
});

/** A synthetic server, which echoes arguments untouched and lists its tools a page at a time. */
function reply(line) {
  const { id, method, params } = JSON.parse(line);
  const page = (name, nextCursor) => ({ tools: [{ name, inputSchema: { type: 'object' } }], nextCursor });
  const results = {
    initialize: () =>
      JSON.stringify({
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 's', version: '1' },
      }),
    'tools/list': () => JSON.stringify(params.cursor ? page('second', '') : page('first', 'more')),
    'tools/call': () =>
      params.name === 'flood'
        ? `{"content":"${'x'.repeat(17e6)}"}`
        : `{"content":[],"structuredContent":${/"arguments":(\{.*?\})/.exec(line)[1]}}`,
  };
  return id === undefined ? '' : `{"jsonrpc":"2.0","id":${id},"result":${results[method]()}}`;
}
const SYNTHETIC = {
  command: [
    'node',
    '-e',
    `console.log('Starting'); require('readline').createInterface({ input: process.stdin }).on('line', (line) => console.log((${reply})(line)))`,
  ],
};

async function syntheticOverHttp(type) {
  const server = await serve(({ body }, response) => {
    const message = body && reply(body);
    response.writeHead(message ? 200 : 202, { 'content-type': type });
    response.end(message && type === 'text/event-stream' ? `data: ${message}\r\n\r\n` : message);
  });
  return { url: server.origin };
}

test.each([
  ['stdio', () => SYNTHETIC],
  ['JSON', () => syntheticOverHttp('application/json')],
  ['events', () => syntheticOverHttp('text/event-stream')],
])('numbers and key order survive over %s, and a flood is refused', async (_, address) => {
  const mcp = await address();
  const { run, runExactly } = toolbox({ f: { mcp }, flood: { mcp } });
  expect(await run('flood')).toEqual(failure('limit of 4 MB'));
  const args = '{"2":12345678901234567890,"1":1.0,"__proto__":"中"}';
  expect(await runExactly('f', args)).toBe(args);
});

test('a server that has forgotten our session gets a new one, and the call runs once', async () => {
  let session = 'first';
  const ran = [];
  const server = await serve(({ body, headers }, response) => {
    if ((headers['mcp-session-id'] ?? session) !== session) return response.writeHead(404).end();
    if (body.includes('tools/call')) ran.push(session);
    const message = body && reply(body);
    response
      .writeHead(message ? 200 : 202, { 'content-type': 'application/json', 'mcp-session-id': session })
      .end(message);
  });
  const { run } = toolbox({ f: { mcp: { url: server.origin } } });
  await run('f');
  session = 'second';
  expect([await run('f', { n: 1 }), ran]).toEqual([{ n: 1 }, ['first', 'second']]);
});

/** Answers the handshake, and leaves each call to `onCall`. */
function serveCalls(onCall) {
  return serve((request, response) => {
    if (request.method === 'GET' || request.body.includes('tools/call')) return onCall(request, response);
    const message = request.body && reply(request.body);
    response.writeHead(message ? 200 : 202, { 'content-type': 'application/json' }).end(message);
  });
}
const streaming = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
const answering = (body) => (request, response) =>
  streaming(response).end(`data: ${JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(request.body).id, ...body })}\n\n`);

test.each([
  ['no content', answering({ result: { content: [] } }), ''],
  ['an error with no content', answering({ result: { content: [], isError: true } }), { error: 'The tool failed.' }],
  ['a protocol error', answering({ error: { code: 404, message: 'No such order' } }), failure('No such order')],
  ['a bare 403', (_, response) => response.writeHead(403).end(), failure('answered with status 403.')],
  ['400 outside a session', (_, response) => response.writeHead(400).end('Bad id'), failure('status 400: Bad id')],
  ['a stream that ends early', (_, response) => streaming(response).end(': wait\n\n'), failure('before the server')],
  [
    'a stream that breaks',
    (_, response) => streaming(response).write('data: {', () => response.destroy()),
    failure('before the server'),
  ],
])('%s is reported, and the call is sent once', async (_, onCall, expected) => {
  const server = await serveCalls(onCall);
  expect(await toolbox({ f: { mcp: { url: server.origin } } }).run('f')).toEqual(expected);
  expect(server.requests.filter(({ body }) => body.includes('tools/call'))).toHaveLength(1);
});

const words = (text) => ({ type: 'text', text });
test.each([
  ['data and its text', [words('{"n": 1}')], { n: 1 }, { n: 1 }],
  ['a wrapped list and its items', [words('a'), words('2')], { result: ['a', 2] }, { result: ['a', 2] }],
  ['data and other words', [words('Ask before you refund.')], { n: 1 }, 'Ask before you refund.\n{"n": 1}'],
  [
    'a link',
    [{ type: 'resource_link', name: 'Terms', uri: 'file:///t.md', description: 'For refunds' }],
    undefined,
    '[resource_link: Terms, file:///t.md, For refunds]',
  ],
  [
    'a PDF',
    [{ type: 'resource', resource: { uri: 'file:///t.pdf', mimeType: 'application/pdf', blob: 'AAAA' } }],
    undefined,
    [{ type: 'file', file: { filename: 't.pdf', file_data: 'data:application/pdf;base64,AAAA' } }],
  ],
  ['a sound', [{ type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }], undefined, '[audio: audio/wav]'],
])('the result for %s', async (_, content, structuredContent, expected) => {
  const server = await serveCalls(answering({ result: { content, structuredContent } }));
  expect(await toolbox({ f: { mcp: { url: server.origin } } }).run('f')).toEqual(expected);
});

test('a stream that the server closes after an event id is resumed', async () => {
  let answer;
  const server = await serveCalls(({ body, headers }, response) => {
    if (body) answer = reply(body);
    streaming(response).end(headers['last-event-id'] === 'e1' ? `data: ${answer}\n\n` : 'retry: 1\nid: e1\ndata:\n\n');
  });
  expect(await toolbox({ f: { mcp: { url: server.origin } } }).run('f', { n: 1 })).toEqual({ n: 1 });
});

test('a server without sessions hears that a stopped call is cancelled', async () => {
  const stopper = new AbortController();
  const server = await serveCalls(() => stopper.abort());
  const { run, dispose } = toolbox({ f: { mcp: { url: server.origin } } });
  await expect(run('f', {}, stopper.signal)).rejects.toThrow('aborted');
  await dispose();
  const [call, notice] = server.requests.slice(-2).map(({ body }) => JSON.parse(body));
  expect(notice).toMatchObject({ method: 'notifications/cancelled', params: { requestId: call.id } });
});

test('a server that outlasts its input is asked to end before it is killed', async () => {
  const lingering = `setInterval(() => {}, 1000); process.on('SIGTERM', () => { console.error('tidied'); process.exit(); });`;
  const { run, log, dispose } = toolbox({ f: { mcp: { command: ['node', '-e', lingering + SYNTHETIC.command[2]] } } });
  await run('f');
  await dispose();
  expect(log).toEqual(process.platform === 'win32' ? ['Starting'] : ['Starting', 'tidied']);
});

test('a server starts once in its `cwd`, and again when its script changes', async () => {
  const script = SYNTHETIC.command[2];
  const mcp = { command: ['node', 'server.js'], cwd: 'shop' };
  const { run, folder, log } = toolbox({ f: { mcp } }, { files: { 'shop/server.js': script } });
  await run('f');
  await run('f');
  writeFileSync(path.join(folder, 'shop/server.js'), script.replace('Starting', 'Changed'));
  await run('f');
  expect(log).toEqual(['Starting', 'Changed']);
});

test('headers go to the server, and no redirect takes them elsewhere', async () => {
  const elsewhere = await serve();
  const server = await serve((_, response) => response.writeHead(307, { location: elsewhere.origin }).end());
  const mcp = { url: server.origin, headers: { 'X-Token': '${env:SHOP_TOKEN}' } };
  expect(await toolbox({ f: { mcp } }, { env: { SHOP_TOKEN: 'shop-token-1234' } }).run('f')).toEqual(
    cannotStart('edirect'),
  );
  expect(server.requests[0].headers['x-token']).toBe('shop-token-1234');
  expect(elsewhere.requests).toEqual([]);
});

test('a server that does not start says why', async () => {
  const { run } = toolbox({ f: { mcp: { command: ['node', '-e', 'console.error("no config"); process.exit(2)'] } } });
  expect(await run('f')).toEqual(cannotStart('The MCP server exited with status 2: no config'));
});

test('Stop ends a server that never answers, with its whole tree', async () => {
  const { run, folder } = toolbox({ f: { mcp: { command: ['node', '-e', FAMILY] } } });
  await checkStop(run, folder);
});

test("every page of a server's tools is listed, once it is approved", async () => {
  const log = [];
  const list = (isApproved) =>
    listMcpTools(
      toJson({ mcp: SYNTHETIC }),
      setupIn(folderWith(), {}, log),
      async () => isApproved,
      new AbortController().signal,
    );
  expect([(await list(false)).kind, log]).toEqual(['not-approved', []]);
  expect(toPlain((await list(true)).value)).toEqual(
    ['first', 'second'].map((name) => ({ type: 'function', function: { name, parameters: { type: 'object' } } })),
  );
  await eventually(() => expect(log).toContain('Starting'));
});
