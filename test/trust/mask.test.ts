import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseValue } from '../../src/json/parse';
import { printJson } from '../../src/json/print';
import { describeMasked, Mask } from '../../src/trust/mask';
import { secretsInEnvironment } from '../../src/trust/secrets';

// Made up, and put together here so that no scanner takes this file for a leak.
const RANDOM = 'a1Bc2De3Fg4Hi5Jk6Lm7No8Pq9Rs0TuVwXyZ';
const JWT = ['eyJhbGciOiJIUzI1NiJ9', 'eyJzdWIiOiIxMjM0In0', RANDOM].join('.');

const maskFor = (env, kind = 'data') => new Mask(secretsInEnvironment(env, ['MY_LLM']), kind);
const masked = (text, env = {}, kind = 'data') => maskFor(env, kind).text(text).value;

describe('variables', () => {
  test.each([
    ...['MY_LLM', 'CHATFILE_API_KEY', 'STRIPE_SECRET_KEY', 'PGPASSWORD', 'DB_PASS', 'MYSQL_PWD', 'GITHUB_TOKEN'],
    ...['AWS_SECRET_ACCESS_KEY', 'SECRET_KEY_BASE', 'API_KEY_PROD', 'STRIPE_KEY', 'npm_config__authToken', 'TOKEN2'],
  ])('%s is a secret', (name) => {
    expect(maskFor({ [name]: 'v4lue-0f-it' }).text('a v4lue-0f-it b')).toEqual({ value: 'a *** b', labels: [name] });
  });

  test.each([
    ['API_VERSION', '2024'],
    ['REGION', 'eu-west-1'],
    ['PWD', 'some/folder'],
    ['MAX_TOKENS', '4096'],
    ['TOKEN_LIMIT', '100000'],
    ['TOKENIZERS_PARALLELISM', 'false'],
    ['GIT_AUTHOR_NAME', 'Ada Lovelace'],
    ['JIRA_PROJECT_KEY', 'SHOP-2024'],
    ['SORT_KEY', 'created_at'],
    ['DEFAULT_KEY', 'name'],
    ['AUTH_PROVIDER', 'google-oauth2'],
    ['TOKEN_URL', 'https://example.test/token'],
    ['NEXT_PUBLIC_API_KEY', 'abc-123-def'],
    ['GOOGLE_APPLICATION_CREDENTIALS', '/home/me/cloud.json'],
    ['MY_LLM', 'ollama'],
    ['DB_PASSWORD', '1'],
  ])('%s=%s is none', (name, value) => {
    expect(masked(`key: ${value}`, { [name]: value }, 'error')).toBe(`key: ${value}`);
  });

  test('of a URL, only the password and secret parameters are', () => {
    const env = { DATABASE_URL: 'postgres://app:p%40ss-w0rd@db.test/shop?sslmode=require&token=t0k3n' };
    expect(masked('app at db.test: p@ss-w0rd, t0k3n, require', env)).toBe('app at db.test: ***, ***, require');
  });
});

test.each([
  ['hunter2', 'a hunter2 b\\nhunter2，是hunter2。', 'a *** b\\n***，是***。'],
  ['hunter2', 'hunter23 xhunter2', 'hunter23 xhunter2'],
  ['a/b"c dé1', 'a/b\\"c dé1, a\\/b\\"c dé1, a%2Fb%22c%20d%C3%A91, a%2Fb%22c+d%C3%A91', '***, ***, ***, ***'],
  ['a/b"c dé1', 'a/b\\"c d\\u00e91', '***'],
  ['first line\nsecond line\n', 'second line', '***'],
  ['12345', 'A123456, order 12345, 12345.5', 'A123456, order 12345, 12345.5'],
  ['12345', 'key=12345', 'key=***'],
  ['shop', 'A coffee shop. The password is shop.', 'A coffee shop. The password is ***.'],
  ['k'.repeat(50_000), `(${'k'.repeat(50_000)})`, `(${'***'.repeat(13)})`],
])('known secret %#, in data', (secret, text, expected) => {
  expect(masked(text, { SECRET: secret })).toBe(expected);
});

test('an error loses even a plain word, and a reply only what is distinctive', () => {
  const env = { A_SECRET: 'swordfish', B_SECRET: '12345', C_SECRET: RANDOM };
  const text = `swordfish 12345 A123456 x${RANDOM}`;
  expect(masked(text, env, 'error')).toBe('*** *** A123456 x***');
  expect(masked(text, env, 'reply')).toBe('swordfish 12345 A123456 x***');
});

test.each(['', 'a:', 'me:', 'user:'])('a secret is found in Base64 after %j', (before) => {
  const encoded = Buffer.from(`${before}${RANDOM}`).toString('base64');
  expect(masked(encoded, { SECRET: RANDOM })).toMatch(/^.{0,8}\*\*\*.{0,4}$/);
});

describe('shapes', () => {
  test.each([
    ...['sk-', 'sk-proj-', 'sk_live_', 'rk_test_', 'ghp_', 'hf_', 'glpat-', 'xoxb-1'].map((p) => [p + RANDOM, '***']),
    [`AKIA${'Q7'.repeat(8)}`, '***'],
    ['postgres://app:s3cret@db:5432/shop', 'postgres://app:***@db:5432/shop'],
    ['redis://:p@ss@cache', 'redis://:***@cache'],
    [`Bearer ${JWT}`, 'Bearer ***'],
    [`https://api.test/?q=1&api_key=${RANDOM}&page=2`, 'https://api.test/?q=1&api_key=***&page=2'],
    [
      `-----BEGIN PRIVATE KEY-----\n${RANDOM}${RANDOM}\n${RANDOM}\n-----END`,
      '-----BEGIN PRIVATE KEY-----\n***-----END',
    ],
  ])('%s', (text, expected) => {
    expect(masked(`is\\n${text}, and`)).toBe(`is\\n${expected}, and`);
  });

  test.each([
    'sk-learn-is-a-python-library-for-you',
    `task-${RANDOM}`,
    `pk_live_${RANDOM}`,
    'AKIAIOSFODNN7EXAMPLE',
    'postgres://user:password@localhost and mysql://u:${PASS}@h and x://u:<pw>@h',
    'http://host:8080,bob@example.test',
    'http://host:8080/a@b ssh://git@host:22/x http://[::1]:80?to=a@b',
    'Bearer authentication-is-described-below',
    `{"next_page_token": "${RANDOM}", "id": "3f2b8c1e-1111-4222-8333-123456789abc"}`,
  ])('%s is data', (text) => {
    expect(masked(text, {}, 'error')).toBe(text);
  });

  test.each([
    ["{'user': 'app', 'password': 'plum'}", "{'user': 'app', 'password': '***'}"],
    ['host=db password=plum port=1', 'host=db password=*** port=1'],
    [`api_key: ${RANDOM}`, 'api_key: ***'],
    [JWT, '***'],
  ])('%s is masked in an error only', (text, expected) => {
    expect([masked(text), masked(text, {}, 'error')]).toEqual([text, expected]);
  });

  test('a reply may show an example', () => {
    expect(masked('postgres://app:s3cret@db', {}, 'reply')).toBe('postgres://app:s3cret@db');
  });
});

describe('JSON', () => {
  test('stays JSON, with its other numbers as written and no member lost', () => {
    const value = parseValue(
      `{"pin": 987654, "n": [987654, 19876540.5, 1.0, null], "hf_${RANDOM}": 1, "ghp_${RANDOM}": 2}`,
    );
    const { value: result, labels } = maskFor({ SECRET: '987654' }).json(value);
    expect(printJson(result)).toBe('{"pin":"***","n":[987654,19876540.5,1.0,null],"***":1,"****":2}');
    expect(describeMasked(labels, 'the result')).toBe('Masked as *** in the result: SECRET, an API key.');
  });

  test('with no secret is given back untouched', () => {
    const mask = maskFor({ SECRET: RANDOM, DB_PASSWORD: '12345' });
    const property = fc.property(fc.json(), (text) => {
      const value = parseValue(text);
      expect(mask.json(value).value).toBe(value);
    });
    fc.assert(property, { seed: 1 });
  });
});
