// Needs openssl, and a loopback interface that answers on 127.0.0.2.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { HELLO, serve } from '../endpoints/support';
import { chatfile, folderWith } from '../support/cli';
import { proxyTo } from '../support/proxy';

const HOST = '127.0.0.2';
const ANSWERED = { exitCode: 0, stdout: expect.stringContaining('Hi there') };

function run({ baseUrl }, env) {
  return chatfile(['run', 'a.chat.json', '--base-url', baseUrl], { cwd: folderWith({ 'a.chat.json': HELLO }), env });
}

async function privateServer() {
  const cwd = folderWith();
  const request = `req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:${HOST}`;
  await execa('openssl', request.split(' '), { cwd });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(path.join(cwd, name), 'utf8'));
  return { ...(await serve(() => 'Hi there', { host: HOST, tls: { key, cert } })), authority: path.join(cwd, 'cert') };
}

test('HTTP_PROXY is used with its login, and NO_PROXY is obeyed', async () => {
  const server = await serve(() => 'Hi there', { host: HOST });
  const { address, seen } = await proxyTo(server.origin);
  expect(await run(server, { HTTP_PROXY: `http://me:word@${address}` })).toMatchObject(ANSWERED);
  expect(await run(server, { http_proxy: address, no_proxy: HOST })).toMatchObject(ANSWERED);
  expect(seen).toEqual([{ line: `POST ${server.baseUrl}/chat/completions`, login: `Basic ${btoa('me:word')}` }]);
});

test('a private certificate is refused until NODE_EXTRA_CA_CERTS names it', async () => {
  const server = await privateServer();
  expect(await run(server, {})).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/self-signed.*NODE_EXTRA_CA_CERTS/),
  });
  expect(server.requests).toEqual([]);
  expect(await run(server, { NODE_EXTRA_CA_CERTS: server.authority })).toMatchObject(ANSWERED);
});

test('HTTPS_PROXY tunnels, with the same check of the certificate', async () => {
  const server = await privateServer();
  const { address, seen } = await proxyTo(server.origin);
  const env = { HTTPS_PROXY: `http://${address}` };
  expect((await run(server, env)).stderr).toContain('NODE_EXTRA_CA_CERTS');
  expect(await run(server, { ...env, NODE_EXTRA_CA_CERTS: server.authority })).toMatchObject(ANSWERED);
  expect(seen.map(({ line }) => line)).toEqual(Array(2).fill(`CONNECT ${new URL(server.origin).host}`));
});

test('a proxy that is not there is named', async () => {
  const [server, gone] = await Promise.all([serve([], { host: HOST }), serve([])]);
  await gone.close();
  expect((await run(server, { HTTP_PROXY: gone.origin })).stderr).toContain(
    `the proxy at ${new URL(gone.origin).host} refused`,
  );
});
