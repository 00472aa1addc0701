import { expect, test } from 'vitest';
import { baseUrlVariables } from '../../src/profiles/base-url-variables';
import { PROFILES } from '../../src/profiles/profiles';

const upstream = (name, baseUrl = PROFILES[name].baseUrl) => ({ profile: PROFILES[name], baseUrl });

test.each([
  ['openai', '/v1', { OPENAI_BASE_URL: '/v1', OPENAI_API_BASE: '/v1' }],
  ['deepseek', '', { DEEPSEEK_API_BASE: '' }],
  ['gemini-native', '/gateway/v1beta', { GOOGLE_GEMINI_BASE_URL: '/gateway' }],
  ['vertex', '/v1/projects/shop', { GOOGLE_VERTEX_BASE_URL: '', ANTHROPIC_VERTEX_BASE_URL: '/v1' }],
])('a capture of %s leads only its own SDKs here', (name, basePath, paths) => {
  const origin = 'http://127.0.0.1:9';
  const noProxy = 'intranet,127.0.0.1';
  expect(baseUrlVariables(origin + basePath, { NO_PROXY: 'intranet' }, upstream(name))).toEqual({
    ...Object.fromEntries(Object.entries(paths).map(([variable, path]) => [variable, origin + path])),
    CHATFILE_BASE_URL: origin + basePath,
    NO_PROXY: noProxy,
    no_proxy: noProxy,
  });
});

test('OpenAI’s client is led to another host only if that is local, or it went there before', () => {
  const isLed = (env, baseUrl) =>
    'OPENAI_BASE_URL' in baseUrlVariables('http://127.0.0.1:9/v1', env, upstream('openai-compatible', baseUrl));
  expect(isLed({}, 'https://models.example/v1')).toBe(false);
  expect(isLed({ OPENAI_BASE_URL: 'https://models.example/v1' }, 'https://models.example/v1')).toBe(true);
  expect(isLed({}, 'http://localhost:8080/v1')).toBe(true);
});
