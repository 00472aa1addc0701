import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { create } from 'tar';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { fetchDownload, lackOfSpace } from '../../src/embedded/install/download';
import { engineDownload, packagesFor } from '../../src/embedded/install/engine-files';
import { install } from '../../src/embedded/install/install';
import { readNpmSettings, tarballOf } from '../../src/embedded/install/npm-settings';
import { hubWeights } from '../../src/prompt/source/weights';
import { folderWith } from '../support/cli';
import { hubRepository, startDownloadServer } from '../support/download-server';

const WEIGHTS = randomBytes(300_000);
const FILE = '/org/tiny/resolve/main/tiny-Q4_0.gguf';

beforeEach(() => {
  vi.stubEnv('XDG_CACHE_HOME', folderWith());
  vi.stubEnv('npm_config_userconfig', path.join(folderWith(), 'none'));
  for (const name of ['HF_HOME', 'HF_HUB_OFFLINE', 'HF_TOKEN_PATH']) vi.stubEnv(name, '');
});
afterEach(() => void vi.unstubAllEnvs());

async function serve(variable, files, intercept) {
  const server = await startDownloadServer(files, intercept);
  onTestFinished(server.close);
  vi.stubEnv(variable, server.origin);
  return server;
}

const hubWith = (files = { 'tiny-Q4_0.gguf': WEIGHTS }, intercept) =>
  serve('HF_ENDPOINT', hubRepository('org/tiny', files), intercept);

async function getModel({ model = 'hf:org/tiny:q4_0', allows = true, onProgress = () => {}, token } = {}) {
  const [weights, asked, cancel] = [hubWeights(model), [], new AbortController()];
  const installer = {
    fetch,
    token,
    confirm: async (downloads) => (asked.push(...downloads), allows),
    withProgress: (work) => work((progress) => onProgress(progress, cancel), cancel.signal),
  };
  const result = await install({ engine: false, weights }, installer, new AbortController().signal);
  const files = existsSync(weights.folder) ? readdirSync(weights.folder) : undefined;
  return { ...result, asked, files, read: () => readFileSync(path.join(weights.folder, files[0])) };
}

test('a model is asked about with its size, fetched and checked', async () => {
  await hubWith({ 'tiny-Q8_0.gguf': randomBytes(9), 'mmproj-Q4_0.gguf': randomBytes(9), 'tiny-Q4_0.gguf': WEIGHTS });
  const got = await getModel();
  expect(got).toMatchObject({ ok: true, files: ['tiny-Q4_0.gguf'], asked: [{ files: [{ bytes: WEIGHTS.length }] }] });
  expect(got.read().equals(WEIGHTS)).toBe(true);
});

test('every part of a split model is fetched', async () => {
  const parts = ['tiny-Q4_0-00001-of-00002.gguf', 'tiny-Q4_0-00002-of-00002.gguf'];
  await hubWith(Object.fromEntries(parts.map((part) => [`Q4_0/${part}`, randomBytes(99)])));
  expect((await getModel()).files).toEqual(parts);
});

test('without a yes, no weights are fetched', async () => {
  const hub = await hubWith();
  expect(await getModel({ allows: false })).toMatchObject({ ok: false, kind: 'setup', files: undefined });
  expect(hub.requests.map(({ url }) => url)).not.toContain(FILE);
});

test('the default model is pinned, so other bytes under its name are refused', async () => {
  const hub = await serve('HF_ENDPOINT', {}, (request, response) => response.end(request.headers.range ? '' : WEIGHTS));
  const got = await getModel({ model: 'hf:ggml-org/SmolLM3-3B-GGUF' });
  expect(got).toMatchObject({ ok: false, files: undefined, asked: [{ files: [{ bytes: 1_915_305_312 }] }] });
  expect(hub.requests[0].url).toMatch(/\/resolve\/[\da-f]{40}\/SmolLM3-Q4_K_M\.gguf$/);
});

test.each([
  ['other bytes', randomBytes(WEIGHTS.length)],
  ['more bytes', Buffer.concat([WEIGHTS, WEIGHTS])],
])('a file with %s is deleted, and the next try starts afresh', async (_, wrong) => {
  let lies = true;
  await hubWith(undefined, ({ url }, response) => lies && url === FILE && response.end(wrong));
  expect(await getModel()).toMatchObject({ message: expect.stringContaining('expected hash'), files: undefined });
  lies = false;
  expect((await getModel()).read().equals(WEIGHTS)).toBe(true);
});

test('Cancel keeps what has come, and the next run asks only for the rest', async () => {
  const hub = await hubWith(undefined, ({ url, headers }, response) => {
    if (url === FILE && !headers.range) response.write(WEIGHTS.subarray(0, 100_000));
    return url === FILE && !headers.range;
  });
  const onProgress = ({ bytes }, cancel) => bytes === 100_000 && cancel.abort();
  expect(await getModel({ onProgress })).toMatchObject({ kind: 'stopped', files: undefined });
  expect((await getModel()).read().equals(WEIGHTS)).toBe(true);
  expect(hub.requests.at(-1).range).toBe('bytes=100000-');
});

test.each([true, false])('a broken connection is taken up again (the server knows ranges: %s)', async (knowsRanges) => {
  await hubWith(undefined, ({ url, headers }, response) => {
    if (url !== FILE) return false;
    if (headers.range) return !knowsRanges && response.end(WEIGHTS);
    return response.end(WEIGHTS.subarray(0, 100_000));
  });
  expect((await getModel()).read().equals(WEIGHTS)).toBe(true);
});

test('two downloads of one model at once both succeed', async () => {
  await hubWith();
  const both = await Promise.all([getModel(), getModel()]);
  expect(both.map(({ ok, message }) => message ?? ok)).toEqual([true, true]);
  expect(both[0].read().equals(WEIGHTS)).toBe(true);
});

test('the token of "hf auth login" goes to the hub and not to its storage, and a 429 is waited out', async () => {
  vi.stubEnv('HF_HOME', folderWith({ token: 'hf_saved\n' }));
  const storage = await startDownloadServer({ '/blob': WEIGHTS });
  onTestFinished(storage.close);
  const hub = await hubWith(undefined, ({ url }, response) => {
    if (hub.requests.length === 1) return response.writeHead(429, { 'retry-after': '0' }).end();
    return url === FILE && response.writeHead(302, { location: `${storage.origin}/blob` }).end();
  });
  expect((await getModel()).ok).toBe(true);
  expect(hub.requests.map(({ authorization }) => authorization)).toEqual(Array(3).fill('Bearer hf_saved'));
  expect(storage.requests).toEqual([{ url: '/blob' }]);
});

test('what cannot be had is explained', async () => {
  const hub = await hubWith({ 'tiny.Q8_0.gguf': WEIGHTS, 'tiny-f16.gguf': WEIGHTS });
  expect((await getModel()).message).toBe('hf:org/tiny has no GGUF file for Q4_0. It has: Q8_0, F16.');
  expect((await getModel({ model: 'hf:org/other' })).message).toContain('does not exist');
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  hub.requests.length = 0;
  expect((await getModel()).message).toContain('HF_HUB_OFFLINE');
  expect(hub.requests).toEqual([]);
});

test('too little disk is found before the download', async () => {
  const folder = path.join(folderWith(), 'model');
  const download = { folder, diskFactor: 1, files: [{ target: path.join(folder, 'a'), bytes: 1e18 }] };
  expect((await lackOfSpace([download])).message).toMatch(/too little disk space.*needs 1000000000\.0 GB/);
});

async function packed(name, more = {}) {
  const cwd = folderWith({ 'package/index.js': `// ${name}` });
  const body = Buffer.concat(await create({ cwd, gzip: true }, ['package']).collect());
  const integrity = `sha512-${createHash('sha512').update(body).digest('base64')}`;
  const url = `/${name}/-/${path.basename(name)}-1.0.0.tgz`;
  return { name, version: '1.0.0', folder: `node_modules/${name}`, integrity, bytes: body.length, url, body, ...more };
}

test('the engine appears whole, and only from packages with the pinned hashes', async () => {
  const packages = [await packed('node-llama-cpp'), await packed('@node-llama-cpp/here', { os: ['any'] })];
  const files = Object.fromEntries(packages.map(({ url, body }) => [url, body]));
  await serve('npm_config_registry', files);
  const download = await engineDownload(packages);
  const get = () => fetchDownload(download, { fetch, signal: new AbortController().signal }, () => {});

  files[packages[1].url] = Buffer.alloc(packages[1].bytes);
  expect((await get()).message).toContain('expected hash');
  delete files[packages[1].url];
  expect((await get()).message).toContain('the registry answered 404 for @node-llama-cpp/here@1.0.0');
  expect(existsSync(download.folder)).toBe(false);

  files[packages[1].url] = packages[1].body;
  expect((await get()).ok).toBe(true);
  expect(readFileSync(path.join(download.folder, packages[1].folder, 'index.js'), 'utf8')).toBe(
    '// @node-llama-cpp/here',
  );
  expect(readdirSync(path.dirname(download.folder))).toEqual([path.basename(download.folder)]);
});

test.each([
  ['linux', 'x64', ['linux-x64', 'linux-x64-vulkan']],
  ['linux', 'arm64', ['linux-arm64']],
  ['darwin', 'arm64', ['mac-arm64-metal']],
  ['darwin', 'x64', ['mac-x64']],
  ['win32', 'x64', ['win-x64', 'win-x64-vulkan']],
])('%s on %s gets only its own binaries', (platform, arch, names) => {
  expect(packagesFor(platform, arch).flatMap(({ os, name }) => (os ? path.basename(name) : []))).toEqual(names);
});

test('a system with no build is told so', async () => {
  await expect(engineDownload(packagesFor('aix', 'ppc64'))).rejects.toThrow('no build');
});

test('a registry that is no address is named as the cause', async () => {
  vi.stubEnv('npm_config_registry', 'registry.invalid');
  await expect(engineDownload()).rejects.toThrow('"registry" setting');
});

test.each([
  ['registry=http://a.invalid/npm/\n//a.invalid/npm/:_authToken=${SECRET}', 'http://a.invalid/npm', 'Bearer s3'],
  ['\uFEFFregistry = "http://a.invalid"\r\n//b.invalid/:_authToken=other\r\n', 'http://a.invalid', undefined],
  [
    'registry=http://a.invalid\n@scope:registry=http://b.invalid\n//b.invalid/:_auth=dTpw',
    'http://b.invalid',
    'Basic dTpw',
  ],
  ['registry=http://a.invalid\n//a.invalid/:username=u\n//a.invalid/:_password=cA==', 'http://a.invalid', 'Basic dTpw'],
  ['registry=http://u:p@a.invalid', 'http://a.invalid', 'Basic dTpw'],
])('the .npmrc %j is followed', async (npmrc, registry, authorization) => {
  const env = { NPM_CONFIG_USERCONFIG: path.join(folderWith({ npmrc }), 'npmrc'), SECRET: 's3' };
  const url = `${registry}/@scope/name/-/name-1.0.0.tgz`;
  expect(tarballOf('@scope/name', '1.0.0', await readNpmSettings(env))).toEqual({ url, authorization });
});
