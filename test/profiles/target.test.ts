import { describe, expect, test } from 'vitest';
import { toJson, toPlain } from '../../src/json/value';
import { readDefinitions } from '../../src/profiles/definitions';
import { BUILT_IN } from '../../src/profiles/profiles';
import { keyFromEnvironment, keyVariables, resolveTarget, routeUrl, withOverrides } from '../../src/profiles/target';
import { chatOf } from '../support/chat';

const { definitions } = readDefinitions(
  toJson({
    work: {
      type: 'vllm',
      baseUrl: 'https://gpu.example/v1',
      model: 'big',
      apiKeyEnv: 'WORK_KEY',
      headers: { 'x-team': 'a' },
    },
    relay: { type: 'openai', baseUrl: 'https://relay.example/v1' },
    fast: { type: 'openai', model: 'mini' },
  }),
);
const tryResolve = (file, choice) => resolveTarget(chatOf({ messages: [], ...file }), { definitions, ...choice });
const resolve = (file, choice) => tryResolve(file, choice).value;
const FILE = { endpoint: 'mistral', model: 'mine', extra_body: { a: 1 } };
const LOCAL = 'http://127.0.0.1:9/v1';

test('every name of the format is built in', () => {
  expect(BUILT_IN.map(({ name }) => name).join(' ')).toBe(
    'openai openai-responses mistral cohere anthropic gemini gemini-native vertex bedrock deepseek openrouter ollama llamacpp vllm lmstudio llamacpp-raw vllm-raw embedded vscode',
  );
});

test.each([
  ['https://a.invalid/v1/chat/completions', 'https://a.invalid/v1'],
  ['https://a.invalid/chat/completions/', 'https://a.invalid'],
  ['https://a.invalid/deployments/d/chat/completions?api-version=1', 'https://a.invalid/deployments/d?api-version=1'],
  ['https://a.invalid/v1/messages', 'https://a.invalid/v1'],
  ['https://a.invalid/v2/chat', 'https://a.invalid/v2'],
  ['https://a.invalid/chat', 'https://a.invalid/chat'],
  ['https://chat/completions', 'https://chat/completions'],
  ['https://a.invalid/v1?to=/chat/completions', 'https://a.invalid/v1?to=/chat/completions'],
])('the base URL of %s is %s', (baseUrl, expected) => {
  expect(resolve({}, { baseUrl }).baseUrl).toBe(expected);
});

describe('precedence', () => {
  test.each([
    ['the file beats the default', FILE, { defaultEndpoint: 'work' }, ['mistral', 'mine', true]],
    ['a flag drops the model and extra_body', FILE, { endpoint: 'work' }, ['work', 'big', false]],
    ['the same endpoint drops nothing', FILE, { endpoint: 'mistral' }, ['mistral', 'mine', true]],
    [
      'nor does naming one where the file has none',
      { ...FILE, endpoint: undefined },
      { endpoint: 'work' },
      ['work', 'mine', true],
    ],
    ['--model beats all', FILE, { model: 'flag' }, ['mistral', 'flag', true]],
    ['the default serves a file with none', {}, { defaultEndpoint: 'cohere' }, ['cohere', 'command-a-03-2025', false]],
    ['a base URL alone is a plain server', {}, { baseUrl: LOCAL }, ['openai-compatible', undefined, false]],
  ])('%s', (_, file, choice, expected) => {
    const { name, model, extraBody } = resolve(file, choice);
    expect([name, model, extraBody !== undefined]).toEqual(expected);
  });

  test("a variant's endpoint drops them too, but keeps its own", () => {
    const vary = (keys) => toPlain(withOverrides(chatOf(FILE), toJson(keys)).root);
    expect(vary({ endpoint: 'cohere' })).toEqual({ endpoint: 'cohere' });
    expect(vary({ model: 'own', endpoint: 'cohere' })).toEqual({ endpoint: 'cohere', model: 'own' });
    expect(vary({ seed: 1 })).toEqual({ ...FILE, seed: 1 });
  });
});

describe('a key belongs to one origin', () => {
  const env = { OPENAI_API_KEY: 'vendor\n', WORK_KEY: 'work', CHATFILE_API_KEY: 'flag' };
  test.each([
    [{ endpoint: 'openai' }, 'vendor', true],
    [{ endpoint: 'fast' }, 'vendor', true],
    [{ endpoint: 'relay' }, undefined, false],
    [{ endpoint: 'work' }, 'work', true],
    [{ endpoint: 'ollama' }, undefined, false],
    [{ endpoint: 'openai', baseUrl: LOCAL }, 'flag', false],
    [{ endpoint: 'work', baseUrl: LOCAL }, 'flag', false],
  ])('%j', (choice, key, needsKey) => {
    const target = resolve({}, choice);
    expect([keyFromEnvironment(target, env), target.needsKey]).toEqual([key, needsKey]);
  });

  test("and so do a definition's headers", () => {
    expect(resolve({}, { endpoint: 'work' }).headers).toEqual({ 'x-team': 'a' });
    expect(resolve({}, { endpoint: 'work', baseUrl: LOCAL }).headers).toEqual({});
  });

  test('all variables are known to handlers', () => {
    expect(keyVariables(definitions)).toEqual(expect.arrayContaining(['CHATFILE_API_KEY', 'CO_API_KEY', 'WORK_KEY']));
  });
});

test.each([
  [{}, 'name', /No endpoint is named\. Choose one of: work, relay, fast, openai/],
  [{ endpoint: 'constructor' }, 'name', /no endpoint named "constructor"/],
  [{ endpoint: 'https://elsewhere.example/v1' }, 'name', /^An endpoint is given by its name, never by a URL/],
  [{ endpoint: 'openai-compatible' }, 'address', /needs a base URL/],
])('%j has no target', (file, about, message) => {
  expect(tryResolve(file)).toEqual({ ok: false, kind: 'setup', about, message: expect.stringMatching(message) });
});

test('a route goes before the query', () => {
  const target = resolve({}, { baseUrl: 'https://a.example/deployments/x/?api-version=1' });
  expect(routeUrl(target, '/chat/completions')).toBe('https://a.example/deployments/x/chat/completions?api-version=1');
});

test.each([
  [[], /must be an object/],
  [{ a: { baseUrl: LOCAL } }, /needs a "type"/],
  [{ a: { type: 'gpt' } }, /"type" must be one of: openai/],
  [{ a: { type: 'vllm', baseUrl: 'localhost:8000' } }, /"baseUrl" must be an http/],
  [{ a: { type: 'vllm', baseUrl: 'https://me:sk-secret@a.example' } }, /no password/],
  [{ a: { type: 'vllm', apiKeyEnv: 'sk-secret' } }, /variable, not the key/],
  [{ a: { type: 'vllm', apiKey: 'sk-secret' } }, /"apiKey" is not one of/],
  [{ a: { type: 'vllm', headers: { a: 'sk-secret\nb: c' } } }, /one-line/],
])('the definitions %j are refused', (value, message) => {
  const { definitions, problems } = readDefinitions(toJson(value));
  expect([definitions.size, problems]).toEqual([0, [expect.stringMatching(message)]]);
  expect(problems[0]).not.toContain('sk-secret');
});
