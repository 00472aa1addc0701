import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cliFetch } from '../../src/cli/fetch';
import { missingKey } from '../../src/endpoints/endpoint';
import { listModels } from '../../src/endpoints/models';
import { maskOf } from '../../src/endpoints/connection';
import { maskStream } from '../../src/endpoints/stream-mask';
import { Backoff } from '../../src/http/backoff';
import { readRetryAfter } from '../../src/http/retry';
import { toPlain } from '../../src/json/value';
import { resolveTarget } from '../../src/profiles/target';
import { chatOf } from '../support/chat';
import { HELLO, replaying, send, serve, stream } from './support';

const KEY = 'sk-0123456789';
const busy = (status, ms = 1) => ({ status, headers: { 'retry-after-ms': String(ms) } });
const retriesOf = ({ events }) => events.filter(({ type }) => type === 'retry');
const targetOf = (choice) => resolveTarget(chatOf(HELLO), choice).value;

describe.each([
  ['the command line', cliFetch],
  ["the host's fetch", fetch],
])('through %s', (_, fetch) => {
  async function attempt(script, { definition, ...options } = {}) {
    const server = await serve(script);
    const definitions = new Map([['mine', { type: 'llamacpp', baseUrl: server.baseUrl, ...definition }]]);
    return {
      server,
      ...(await send('mine', HELLO, { fetch, baseUrl: server.baseUrl, definitions, key: KEY, ...options })),
    };
  }

  test('passing faults are retried, after the time that the server asks for', async () => {
    const outcome = await attempt([busy(429, 30), busy(503), busy(529), 'Done']);
    expect(retriesOf(outcome).map(({ attempt, delayMs }) => [attempt, delayMs])).toEqual([
      [1, 30],
      [2, 1],
      [3, 1],
    ]);
    expect(outcome.reply.content).toBe('Done');
  });

  test('so is a connection that drops before the first byte', async () => {
    expect((await attempt([{ text: 'Lost', cutAfter: 0 }, 'Done'])).reply.content).toBe('Done');
  });

  test.each([
    ['a server that stays down', () => busy(502), 4, /HTTP 502.*run again/],
    ['a bad request', [{ status: 400 }], 1, /HTTP 400: Scripted error 400\. Check the file/],
    [
      "llama.cpp's bad history",
      [{ status: 500, body: { error: { message: 'Failed to parse tool call arguments as JSON: x' } } }],
      1,
      /Check the file/,
    ],
    [
      'an empty account',
      [{ status: 429, body: { error: { message: 'No.', code: 'insufficient_quota' } } }],
      1,
      /balance/,
    ],
    [
      "Gemini's quota for the day",
      [{ status: 429, body: [{ error: { quotaId: 'RequestsPerDayPerProject' } }] }],
      1,
      /plan/,
    ],
    ["Gemini's wait", [{ status: 429, body: [{ error: { details: [{ retryDelay: '90s' }] } }] }], 1, /Wait 90 s/],
    ["a gateway's own fault", () => busy(524), 4, /HTTP 524/],
    ['a route that is not supported', [{ status: 501 }], 1, /HTTP 501/],
    ['a fault that is said to last', [{ status: 500, headers: { 'x-should-retry': 'false' } }], 1, /HTTP 500/],
    [
      'a refusal that names a tool',
      [{ status: 400, body: { message: 'credit_check: string too long' } }],
      1,
      /Check the file/,
    ],
    ['a wait of an hour', [{ status: 429, headers: { 'retry-after': '3600' } }], 1, /Wait 3600 s/],
    ['a reply that had begun', [{ text: 'Half of an answer', cutAfter: 250 }], 1, /broke off/],
  ])('%s is a failure', async (_, script, requests, message) => {
    const { server, failure } = await attempt(script);
    expect([server.requests.length, failure.message]).toEqual([requests, expect.stringMatching(message)]);
  });

  test('a redirect is not followed', async () => {
    const elsewhere = await serve(['Stolen']);
    const { failure } = await attempt([
      { status: 307, headers: { location: `${elsewhere.baseUrl}/chat/completions` } },
    ]);
    expect([failure.kind, elsewhere.requests]).toEqual(['setup', []]);
  });

  test('silence ends a request, and what came stays shown', async () => {
    const { failure, shown } = await attempt([{ text: ['Half', ' more'], stallAfter: 220 }], {
      definition: { idleTimeoutMs: 500 },
    });
    expect([failure.message, shown('content')]).toEqual([
      '"mine" sent nothing for 0.5 s. Run again to carry on.',
      'Half',
    ]);
  });

  test.each([
    ['text', [{ text: ['Half', ' more'], stallAfter: 220 }]],
    ['retry', [busy(429, 50_000)]],
    ['request', []],
  ])('Stop takes effect at once after %s', async (type, script) => {
    const stop = new AbortController();
    const { failure } = await attempt(script, {
      signal: stop.signal,
      onEvent: (event) => event.type === type && stop.abort(),
    });
    expect(failure.kind).toBe('stopped');
  });

  test('the key and extra headers are sent, and never repeated', async () => {
    const definition = { apiKeyHeader: 'api-key', headers: { 'X-Token': 'team-secret' } };
    const echo = ({ headers }, i) => ({
      ...busy(i ? 401 : 503),
      body: { error: `Bad ${headers['api-key']} ${headers['x-token']}` },
    });
    const { server, events, failure } = await attempt(echo, { definition });
    expect(server.requests[0].headers).toMatchObject({ 'api-key': KEY, 'x-token': 'team-secret' });
    expect(server.requests[0].headers.authorization).toBeUndefined();
    expect(failure).toMatchObject({ kind: 'key', message: expect.stringContaining('Bad *** ***') });
    expect(JSON.stringify(events)).not.toMatch(/sk-0|team-secret/);
  });

  test('a server that is not there is said to be so', async () => {
    const { baseUrl, origin, close } = await serve([]);
    await close();
    const { failure } = await send('ollama', HELLO, { fetch, baseUrl });
    expect(failure).toEqual({
      ok: false,
      kind: 'unreachable',
      message: `Cannot reach "ollama" at ${origin}: the connection was refused. Start Ollama, then run again.`,
    });
  });
});

test('a key that a reply repeats is neither shown nor kept', async () => {
  const { baseUrl } = await serve([{ text: [`It is ${KEY}.`], calls: [{ name: 'f', arguments: `{"key":"${KEY}"}` }] }]);
  const { reply, shown } = await send('openai', HELLO, { baseUrl, key: KEY });
  expect([shown('content'), reply.content, reply.calls[0].arguments]).toEqual([
    'It is ***.',
    'It is ***.',
    '{"key":"***"}',
  ]);
});

test("a gateway's ordinary headers change no reply, and its secret ones are masked", async () => {
  const headers = {
    'x-portkey-provider': 'anthropic',
    'x-max-tokens': '4096',
    'x-use-auth': 'true',
    'x-portkey-api-key': 'pk-short',
    'x-token-id': 'ak-0123456789abcdef',
  };
  const args = '{"q":"anthropic","n":14096,"all":true}';
  const { baseUrl } = await serve([{ text: 'pk-short ak-0123456789abcdef', calls: [{ name: 'f', arguments: args }] }]);
  const definitions = new Map([['mine', { type: 'anthropic', baseUrl, headers }]]);
  const { reply } = await send('mine', HELLO, { baseUrl, definitions });
  expect([reply.content, reply.calls[0].arguments]).toEqual(['*** ***', args]);
});

test("a declared tool's name may hold the key", async () => {
  const { baseUrl } = await serve([{ calls: [{ name: 'reset_password' }, { name: 'my_password' }] }]);
  const chat = { ...HELLO, tools: [{ type: 'function', function: { name: 'reset_password' } }] };
  const { reply } = await send('openai', chat, { baseUrl, key: '_password' });
  expect(reply.calls.map(({ name }) => name)).toEqual(['reset_password', 'my***']);
});

test('a recording takes a string with millions of escapes', () => {
  const body = JSON.stringify({ content: `${'a\n'.repeat(5e6)}${'\\'.repeat(5e6)}` });
  expect(maskStream(body, maskOf([KEY], 'reply')) === body).toBe(true);
});

describe('a key that a stream repeats in fragments', () => {
  const delta = (delta, finish_reason) => ({ choices: [{ delta, finish_reason }] });
  const called = (index, args) => delta({ tool_calls: [{ index, function: { arguments: args } }] });
  /** Each event comes in a chunk of its own. */
  function sendEvents(payloads, endpoint = 'openai') {
    const body = stream(...payloads);
    const cuts = [...body.matchAll(/\n\n/g)].map(({ index }) => index + 2);
    return send(endpoint, HELLO, { ...replaying(body, cuts), key: KEY });
  }

  test('is masked wherever it is cut, on screen and in a recording, and all else stays', async () => {
    const word = fc.constantFrom(KEY, 's', 'sk-01', ' ', 'yes', '"\\\n');
    const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
    const property = fc.asyncProperty(fc.array(word), sizes, async (words, sizes) => {
      const text = words.join('');
      const pieces = [];
      for (let at = 0; at < text.length; at += pieces.at(-1).length)
        pieces.push(text.slice(at, at + sizes[pieces.length % sizes.length]));
      const payloads = [...pieces.map((content) => delta({ content })), delta({}, 'stop')];
      const recorded = maskStream(stream(...payloads), maskOf([KEY], 'reply'));
      const outcomes = [await sendEvents(payloads), await send('openai', HELLO, replaying(recorded))];
      for (const { shown } of outcomes) expect(shown('content')).toBe(text.replaceAll(KEY, '***'));
    });
    await fc.assert(property, { seed: 1 });
  });

  test('is masked in calls that take turns', async () => {
    const { events } = await sendEvents([
      called(0, '"sk-01'),
      called(1, '{}'),
      called(0, '23456789"'),
      delta({}, 'stop'),
    ]);
    expect(events.flatMap((event) => (event.index === 0 ? event.arguments : [])).join('')).toBe('"***"');
  });

  test('does not show in part when the stream breaks off', async () => {
    expect((await sendEvents([delta({ content: `It is ${KEY.slice(0, -1)}` })])).shown('content')).toBe('It is ');
  });

  test('does not put the end of the reasoning after the answer', async () => {
    const { events } = await sendEvents([delta({ reasoning: 'Yes' }), delta({ content: 'No' }, 'stop')]);
    expect(events.flatMap(({ text }) => text ?? []).join('')).toBe('YesNo');
  });

  test('is not kept with the thinking that goes back', async () => {
    const { reply } = await sendEvents(
      [
        { index: 0, content_block: { type: 'thinking', thinking: 'sk-01' } },
        { type: 'content_block_delta', index: 0, delta: { thinking: '23456789', signature: 'x' } },
        { delta: { stop_reason: 'end_turn' } },
      ],
      'anthropic',
    );
    expect(toPlain(reply.signatures).blocks[0].thinking).toBe('***');
  });
});

test('a key in the query of a base URL is never repeated', async () => {
  const { baseUrl } = await serve(({ url }) => ({ status: 400, body: `Bad ${url}` }));
  const { events } = await send('openai', HELLO, { baseUrl: `${baseUrl}?key=${KEY}` });
  expect(events.at(-1).failure.message).toContain('?key=***');
  expect(JSON.stringify(events)).not.toContain(KEY);
});

test("the command line's fetch sends a body with any method", async () => {
  const { baseUrl, requests } = await serve(['Done']);
  await cliFetch(baseUrl, { method: 'DELETE', headers: {}, body: '"é"', signal: new AbortController().signal });
  expect(requests[0].body).toBe('é');
});

test('runs that share a back-off wait together', async () => {
  const backoff = new Backoff();
  const order = [];
  const { baseUrl } = await serve((_, i) => (order.push(performance.now()), i === 0 ? busy(429, 200) : 'Done'));
  let second;
  await send('openai', HELLO, {
    baseUrl,
    backoff,
    onEvent: ({ type }) => type === 'retry' && (second = send('openai', HELLO, { baseUrl, backoff })),
  });
  expect((await second).reply.content).toBe('Done');
  expect(order[1] - order[0]).toBeGreaterThanOrEqual(199);
});

test('a whole reply does not wait for a server that never hangs up', async () => {
  const body = stream({ choices: [{ delta: { content: 'Done' }, finish_reason: 'stop' }] });
  const { baseUrl } = await serve([{ body: `${body}: more`, stallAfter: body.length }]);
  expect((await send('openai', HELLO, { baseUrl })).reply.content).toBe('Done');
});

test.each([
  ['text', stream({ choices: [{ delta: { content: 'x'.repeat(1e6) } }] })],
  ['one line', `data: ${'x'.repeat(1e6)}`],
  ['comments', `:${'x'.repeat(1e6)}\n`],
])('an endless stream of %s meets a limit', async (_, text) => {
  const chunk = Buffer.from(text);
  async function* body() {
    for (;;) yield chunk;
  }
  const { failure } = await send('openai', HELLO, { fetch: async () => ({ status: 200, body: body() }) });
  expect(failure.kind).toBe('limit');
});

test.each([
  [{ error: { message: 'Why' } }, 'Why'],
  [{ error: 'Why' }, 'Why'],
  [[{ error: { message: 'Why' } }], 'Why'],
  [{ object: 'error', message: 'Why' }, 'Why'],
  [{ detail: [{ loc: ['body', 'seed'], msg: 'Extra inputs' }] }, 'body.seed: Extra inputs'],
  [{ message: { detail: [{ loc: ['body'], msg: 'Extra inputs' }] } }, 'body: Extra inputs'],
  [{ error: { message: 'Provider error', metadata: { raw: '{"message":"Why"}' } } }, 'Provider error: Why'],
  ['<html><title>Bad Gateway</title></html>', 'Bad Gateway'],
  ['Plain\n\u001b[2Jtext', 'Plain [2Jtext'],
])('the reason in %j is given', async (body, reason) => {
  const { failure } = await send(
    'openai',
    HELLO,
    replaying(typeof body === 'string' ? body : JSON.stringify(body), [], 422),
  );
  expect(failure.message).toContain(`HTTP 422: ${reason}. `);
});

test.each([
  ['2', 2000],
  ['Thu, 01 Jan 1970 00:00:00 GMT', 0],
  ['soon', undefined],
])('Retry-After: %s', (value, ms) => expect(readRetryAfter(new Headers({ 'retry-after': value }), '')).toBe(ms));

test('a missing or broken key is named before any request', () => {
  expect(missingKey(targetOf({ endpoint: 'mistral' }), undefined).message).toMatch(
    /needs an API key\. Set MISTRAL_API_KEY/,
  );
  expect(missingKey(targetOf({ endpoint: 'mistral' }), 'sk-a\nb').message).toMatch(/line break/);
  expect(missingKey(targetOf({ endpoint: 'ollama' }), undefined)).toBeUndefined();
});

test.each([
  [
    'anthropic',
    [{ data: [{ id: 'a' }], has_more: true, last_id: 'a' }, { data: [{ id: 'b' }] }],
    '/v1/models?after_id=a',
  ],
  [
    'cohere',
    [{ models: [{ name: 'a' }], next_page_token: 'n' }, { models: [{ name: 'b' }] }],
    '/v1/models?endpoint=chat&page_token=n',
  ],
  ['gemini', [{ data: [{ id: 'models/a' }, { id: 'models/b' }] }], '/v1beta/openai/models'],
  [
    'mistral',
    [{ data: [{ id: 'a' }, { id: 'embed', capabilities: { completion_chat: false } }, { id: 'b' }] }],
    '/v1/models',
  ],
  ['openai-responses', [{ object: 'list', data: [{ id: 'a' }, { id: 'b' }] }], '/v1/models'],
  ['deepseek', [{ object: 'list', data: [{ id: 'a' }, { id: 'b' }] }], '/models'],
  ['ollama', [{ object: 'list', data: [{ id: 'a' }, { id: 'b' }] }], '/v1/models'],
])("%s's models are listed", async (endpoint, pages, lastRoute) => {
  const urls = [];
  const fetch = (url) => replaying(JSON.stringify(pages[urls.push(url) - 1])).fetch();
  expect(await listModels(targetOf({ endpoint }), { fetch }, new AbortController().signal)).toEqual({
    ok: true,
    value: ['a', 'b'],
  });
  expect(urls.at(-1).replace(/^https?:\/\/[^/]+/, '')).toBe(lastRoute);
});

test.each(['{"object":"list","data":null}', '{"object":"list"}', '{"models":[]}'])(
  '%s lists no models',
  async (body) => {
    expect(await listModels(targetOf({ endpoint: 'mistral' }), replaying(body), new AbortController().signal)).toEqual({
      ok: true,
      value: [],
    });
  },
);
