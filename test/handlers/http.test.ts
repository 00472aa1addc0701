import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillUrl } from '../../src/handlers/url';
import { cannotStart, failure, serve, toolbox } from './support';

const TOKEN = 'shop-token-1234';

async function client(path, { respond, timeout_ms, ...http } = {}) {
  const server = await serve(respond);
  const f = { http: { url: server.origin + path, ...http }, timeout_ms };
  return { ...server, ...toolbox({ f }, { env: { SHOP_TOKEN: TOKEN } }) };
}

test.each([
  ['/orders/{id}', '{"id": "a b/中?#"}', '/orders/a%20b%2F%E4%B8%AD%3F%23'],
  ['/orders/{id}', '{"id": "../admin"}', '/orders/..%2Fadmin'],
  ['/orders/{id}', '{"id": "%2e%2e"}', '/orders/%252e%252e'],
  ['/{id}', '{"id": "${env:SHOP_TOKEN}"}', '/%24%7Benv%3ASHOP_TOKEN%7D'],
  ['/orders/{id}', '{"id": 12345678901234567890, "n": 1.0}', '/orders/12345678901234567890?n=1.0'],
  ['/find?q={q}&page={page}&v=1', '{"q": "a&b=c"}', '/find?q=a%26b%3Dc&v=1'],
  ['/find', '{"tag": ["a", "b"], "none": null}', '/find?tag=a&tag=b'],
  ['/find?key=${env:SHOP_TOKEN}', '{}', `/find?key=${TOKEN}`],
])('GET %s with %s', async (path, args, url) => {
  const { run, requests } = await client(path);
  expect(await run('f', args)).toEqual({});
  expect(requests).toMatchObject([{ method: 'GET', url, body: '' }]);
});

test.each([
  ['/orders/{id}/items', { id: '..' }, failure('cannot be part of')],
  ['/orders/{a}{b}', { a: '.', b: '.' }, failure('cannot be part of')],
  ['/orders/{id}', { id: '' }, failure('missing or empty')],
  ['/orders/{id}', {}, failure('missing or empty')],
  ['/orders?user=me', { user: 'you' }, failure('already set')],
  ['{rest}', { rest: '/a' }, cannotStart('must be written out')],
  ['/?key=${env:UNSET}', {}, cannotStart('UNSET is not set')],
  ['/?key=${env:MISTRAL_API_KEY}', {}, cannotStart("holds an endpoint's key")],
])('%s with %j sends nothing', async (path, args, outcome) => {
  const { run, requests } = await client(path);
  expect(await run('f', args)).toEqual(outcome);
  expect(requests).toEqual([]);
});

test('no argument changes the host or the shape of the path', () => {
  const value = fc.string({ unit: fc.constantFrom(...'./\\%2e@:?#&\t\n {}a'), minLength: 1 });
  const property = fc.property(value, (id) => {
    fc.pre(id !== '.' && id !== '..');
    const { url } = fillUrl('https://shop.test/a/{id}/b?q={id}', new Map([['id', id]]));
    expect(url.origin).toBe('https://shop.test');
    expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'a', id, 'b']);
    expect([...url.searchParams]).toEqual([['q', id]]);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('the other arguments are the body, exactly', async () => {
  const { runExactly, requests } = await client('/{id}', {
    method: 'post',
    respond: ({ body }, response) => response.end(body),
  });
  const rest = '"2":12345678901234567890,"1":1.0';
  expect(await runExactly('f', `{"id":"a",${rest}}`)).toBe(`{${rest}}`);
  expect(requests).toMatchObject([{ method: 'POST', url: '/a', headers: { 'content-type': 'application/json' } }]);
});

test('a form is sent as one', async () => {
  const { run, requests } = await client('/', {
    method: 'PUT',
    headers: { 'Content-Type': 'application/x-www-form-urlencoded' },
  });
  await run('f', { a: 'b&c', n: 1 });
  expect(requests[0].body).toBe('a=b%26c&n=1');
});

test('a variable is shown by name, sent, and masked in the result', async () => {
  const respond = ({ headers }, response) => response.end(`you sent ${headers.authorization}`);
  const { run, find, requests, origin } = await client('/', {
    headers: { Authorization: 'Bearer ${env:SHOP_TOKEN}' },
    respond,
  });
  const { details } = (await find('f')).permission;
  expect(details).toEqual(expect.arrayContaining([`Host: ${origin}`, 'Sends the values of: SHOP_TOKEN']));
  expect(details.join()).not.toContain(TOKEN);
  expect(await run('f')).toBe('you sent Bearer ***');
  expect(requests[0].headers.authorization).toBe(`Bearer ${TOKEN}`);
});

test.each(['MISTRAL_API_KEY', 'mistral_api_key', 'CHATFILE_API_KEY'])('a header may not use %s', async (name) => {
  const { run, requests } = await client('/', { headers: { 'X-Key': `\${env:${name}}` } });
  expect(await run('f')).toEqual(cannotStart("holds an endpoint's key"));
  expect(requests).toEqual([]);
});

test('a redirect is followed within the origin, and no further', async () => {
  const elsewhere = await serve();
  const targets = { '/old': '/new', '/away': elsewhere.origin, '/loop': '/loop' };
  const respond = ({ url, method }, response) =>
    targets[url] ? response.writeHead(303, { location: targets[url] }).end() : response.end(`${method} ${url}`);
  const { run } = await client('/{to}', { method: 'POST', respond });
  expect(await run('f', { to: 'old' })).toBe('GET /new');
  expect(await run('f', { to: 'loop' })).toEqual(failure('more than 5 times'));
  expect(await run('f', { to: 'away' })).toEqual(failure(`redirected to ${elsewhere.origin}`));
  expect(elsewhere.requests).toEqual([]);
});

const flood = (response) => response.write('x'.repeat(65536), (error) => error || flood(response));

test.each([
  [
    'an error',
    (response) => response.writeHead(503).end('{"why": "busy"}'),
    { ...failure('status 503'), body: { why: 'busy' } },
  ],
  [
    'another charset',
    (response) =>
      response.writeHead(200, { 'content-type': 'text/plain; charset=gbk' }).end(Buffer.from('d6d0', 'hex')),
    '中',
  ],
  ['a dropped connection', (response) => response.destroy(), failure('failed: other side closed')],
  ['a flood', flood, failure('limit of 4 MB')],
])('%s is a result, and is not tried again', async (_, respond, result) => {
  const { run, requests } = await client('/', { respond: (_, response) => respond(response) });
  expect(await run('f')).toEqual(result);
  expect(requests).toHaveLength(1);
});

test('a stalled server times out', async () => {
  const { run } = await client('/', { respond: (_, response) => response.write('{'), timeout_ms: 100 });
  expect(await run('f')).toEqual(failure('timed out'));
});
