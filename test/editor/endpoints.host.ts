import assert from 'node:assert/strict';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import path from 'node:path';
import * as vscode from 'vscode';
import { writeFiles } from '../support/files';
import { configure, eventually, openChat, services, until } from './support/host';
import { lookupChat, useServers } from './support/runs';

const { executeCommand } = vscode.commands;

describe('endpoints and keys', () => {
  const serve = useServers();
  const run = async () => (await services()).runs.start(await openChat(lookupChat()), { quiet: true });
  const define = (definition) => configure({ 'chatfile.endpoints': { scripted: definition } });
  const forgetKeys = async () => {
    const { keys } = (await services()).endpoints;
    for (const key of await keys.list()) await keys.forget(key);
  };

  it('keeps a key for each endpoint on one host, and a key that version 0.2 stored', async () => {
    const { endpoints, context, runs } = await services();
    const { baseUrl, origin, requests } = await serve(() => 'Done.');
    const runOn = async (endpoint) => runs.start(await openChat({ ...lookupChat(), endpoint }), { quiet: true });
    const definition = { type: 'openai', baseUrl, model: 'm' };
    await configure({ 'chatfile.endpoints': { first: definition } });
    await context.secrets.store(origin, 'sk-first');
    await runOn('first');
    await configure({ 'chatfile.endpoints': { first: definition, second: definition } });
    await runOn('second');
    await endpoints.keys.store(endpoints.named('second').value, 'sk-second');
    await runOn('second');
    await runOn('first');
    await forgetKeys();
    assert.deepEqual(
      requests.map(({ headers }) => headers.authorization),
      ['Bearer sk-first', undefined, 'Bearer sk-second', 'Bearer sk-first'],
    );
  });

  it('sends a stored key only to the origin that it was given for', async () => {
    const { endpoints } = await services();
    const first = await serve(['One.']);
    await endpoints.keys.store(endpoints.named('scripted').value, 'sk-first');
    await run();
    const second = await serve(['Two.']);
    await run();
    await forgetKeys();
    assert.equal(first.requests[0].headers.authorization, 'Bearer sk-first');
    assert.equal(second.requests[0].headers.authorization, undefined);
  });

  it('says that a key is missing, then takes it from the environment', async () => {
    const server = await serve(['One.']);
    await define({ type: 'openai', baseUrl: server.baseUrl, apiKeyEnv: 'SCRIPTED_KEY' });
    assert.match((await run()).failure.message, /needs an API key.*SCRIPTED_KEY/);
    process.env.SCRIPTED_KEY = 'sk-env';
    await run().finally(() => delete process.env.SCRIPTED_KEY);
    assert.deepEqual(
      server.requests.map(({ headers }) => headers.authorization),
      ['Bearer sk-env'],
    );
  });

  it("reads no endpoint from a workspace's settings", async () => {
    const theirs = await serve(['Theirs.']);
    const mine = await serve(['Mine.']);
    const folder = vscode.workspace.workspaceFolders[0].uri.fsPath;
    const endpoints = { scripted: { type: 'vllm', baseUrl: theirs.baseUrl } };
    writeFiles(folder, { '.vscode/settings.json': { 'chatfile.endpoints': endpoints, 'editor.tabSize': 7 } });
    await until(() => vscode.workspace.getConfiguration('editor').get('tabSize') === 7);
    await run().finally(() => rmSync(path.join(folder, '.vscode'), { recursive: true }));
    assert.deepEqual([mine.requests.length, theirs.requests.length], [1, 0]);
  });

  it('does not fall back to the vendor when a definition of its name is faulty', async () => {
    await configure({ 'chatfile.endpoints': { openai: { type: 'openai', baseUrl: 'gateway/v1' } } });
    assert.match((await services()).endpoints.named('openai').message, /"baseUrl" must be/);
  });

  it('follows http.proxy', async () => {
    // VS Code never sends 127.0.0.1 through a proxy.
    const server = await serve(['Through.'], { host: '127.0.0.2' });
    const { host, hostname, port } = new URL(server.origin);
    let tunnels = 0;
    const proxy = createServer().on('connect', (request, socket) => {
      if (request.url !== host) return socket.destroy();
      tunnels++;
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      const onward = connect(port, hostname);
      socket
        .on('error', () => onward.destroy())
        .pipe(onward.on('error', () => socket.destroy()))
        .pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    try {
      await configure({ 'http.proxy': `http://127.0.0.1:${proxy.address().port}` });
      assert.equal((await run()).status, 'answered');
      assert.equal(tunnels, 1);
    } finally {
      await configure({ 'http.proxy': undefined });
      proxy.close();
    }
  });

  it('follows http.proxy when it is to wait longer than fetch can', async () => {
    // For plain HTTP, Node's client hands the whole request to the proxy, so a model server can stand in for one.
    const [server, proxy] = [await serve([], { host: '127.0.0.2' }), await serve(['Through.'])];
    const slow = { type: 'openai-responses', baseUrl: server.baseUrl, idleTimeoutMs: 600_000 };
    await configure({ 'chatfile.endpoints': { slow }, 'http.proxy': proxy.origin });
    try {
      const document = await openChat('{"endpoint": "slow", "messages": [{"role": "user", "content": "Hi"}]}');
      assert.equal((await executeCommand('chatfile.run', document.uri)).status, 'answered');
      assert.deepEqual(
        proxy.requests.map(({ url }) => url),
        [`${server.baseUrl}/responses`],
      );
    } finally {
      await configure({ 'http.proxy': undefined });
    }
  });

  it('finds the local server that answers, among the given ones', async () => {
    const down = await serve([]);
    const up = await serve([], { models: ['tiny'] });
    await down.close();
    const endpoints = {
      down: { type: 'ollama', baseUrl: down.baseUrl },
      up: { type: 'llamacpp', baseUrl: up.baseUrl },
    };
    await configure({ 'chatfile.endpoints': endpoints });
    const document = await openChat('[{"role": "user", "content": "Hi"}]');
    const finding = executeCommand('chatfile.findLocalServers', document.uri, ['down', 'up']);
    await eventually(async () => {
      await executeCommand('workbench.action.acceptSelectedQuickOpenItem');
      const { endpoint, model } = JSON.parse(document.getText());
      assert.deepEqual([endpoint, model], ['up', 'tiny']);
    });
    await finding;
  });
});
