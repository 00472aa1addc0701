import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { call, calling, user } from '../support/chat';
import { chatfile, folderWith, projectRoot } from '../support/cli';
import { answerAsShop } from '../support/mcp-shop.mjs';
import { ROBOT, startProtectedShop } from '../support/oauth-server';
import { cannotStart, serve, toolbox } from './support';

const OVER_STDIO = { command: ['node', path.join(projectRoot, 'test/support/mcp-shop.mjs'), 'stdio'] };

async function overHttp() {
  return { url: (await serve((request, response) => answerAsShop(request, request.body, response))).origin };
}

test.each([
  ['stdio', () => OVER_STDIO],
  ['HTTP', overHttp],
])('a server that speaks only revision 2026-07-28, over %s', async (_, address) => {
  const handlers = { '*': { mcp: await address() } };
  const { run } = toolbox(handlers, { declared: ['stock'] });
  expect(await Promise.all(['北方', 'Oslo'].map((region) => run('stock', { region })))).toEqual([
    'Plenty in 北方.',
    'Plenty in Oslo.',
  ]);
  const cwd = folderWith({ 'a.chat.json': { messages: [user('Go.')], handlers } });
  const { stdout } = await chatfile(['tools', 'a.chat.json', '--trust'], { cwd });
  expect(JSON.parse(stdout).map((tool) => tool.function.name)).toEqual(['stock', 'whoami', 'refund']);
});

test('an address with no server says so', async () => {
  const { origin } = await serve((_, response) => response.writeHead(404).end());
  expect(await toolbox({ f: { mcp: { url: origin } } }).run('f')).toEqual(cannotStart('answered with status 404.'));
});

describe('signing in', () => {
  /** The user's browser follows the redirects, and their tokens outlast each set of handlers. */
  async function setUp(more = {}) {
    const shop = await startProtectedShop();
    onTestFinished(shop.close);
    const stored = new Map();
    const logins = {
      find: async (server) => stored.get(server),
      store: async (server, credentials) => void stored.set(server, credentials),
      openPage: async (page) => void (await fetch(page)),
    };
    const open = (env = {}) =>
      toolbox({ '*': { mcp: { url: shop.url, ...more } } }, { declared: ['whoami', 'refund'], logins, env }).run;
    return { shop, stored, logins, open };
  }

  test('happens once, is kept, is renewed, and is never shown', async () => {
    const { shop, open } = await setUp();
    const run = open();
    expect(await Promise.all([run('whoami'), run('whoami')])).toEqual(['You sent ***.', 'You sent ***.']);
    expect(await open()('whoami')).toBe('You sent ***.');
    shop.accessTokens.clear();
    expect(await open()('whoami')).toBe('You sent ***.');
    // The first handlers still hold the refresh token that has just been used up.
    expect(await run('whoami')).toBe('You sent ***.');
    expect(shop.events).toEqual(['register', 'sign in', 'refresh']);
  });

  test('happens again when the login is revoked, or a tool needs more rights', async () => {
    const { shop, open } = await setUp();
    const run = open();
    await run('whoami');
    shop.accessTokens.clear();
    shop.refreshTokens.clear();
    expect([await run('whoami'), await run('refund'), await run('whoami')]).toEqual([
      'You sent ***.',
      'Refunded.',
      'You sent ***.',
    ]);
    expect(shop.events).toEqual(['register', 'sign in', 'sign in', 'sign in']);
  });

  test('that the user refuses leaves the call pending', async () => {
    const { shop, stored, open } = await setUp();
    shop.userAgrees = false;
    expect([await open()('whoami'), stored.size]).toEqual([cannotStart('access_denied'), 0]);
  });

  test('ignores a visit that does not come from this sign-in, and ends at Stop', async () => {
    const { logins, open } = await setUp();
    const stopper = new AbortController();
    let status;
    logins.openPage = async (page) => {
      ({ status } = await fetch(`${page.searchParams.get('redirect_uri')}?code=x&state=other`));
      stopper.abort();
    };
    await expect(open()('whoami', {}, stopper.signal)).rejects.toThrow('aborted');
    expect(status).toBe(400);
  });

  test('needs no browser for a client with a secret', async () => {
    const oauth = { grant: 'client_credentials', client_id: ROBOT.client_id, client_secret: '${env:SHOP_SECRET}' };
    const { shop, stored, open } = await setUp({ oauth });
    shop.takesRobots = true;
    expect(await open({ SHOP_SECRET: ROBOT.client_secret })('whoami')).toBe('You sent ***.');
    expect([shop.events, stored.size]).toEqual([['robot'], 0]);
    expect(await open({ SHOP_SECRET: 'wrong-secret-0123' })('whoami')).toEqual(cannotStart('Signing in failed'));
  });

  test('does not begin if the file has its own token', async () => {
    const { shop, open } = await setUp({ headers: { Authorization: 'Bearer old' } });
    expect([await open()('whoami'), shop.events]).toEqual([cannotStart('status 401'), []]);
  });

  // The stand-in for a browser is a script with a shebang.
  test.skipIf(process.platform === 'win32')('on the command line keeps the tokens in a private file', async () => {
    const { shop } = await setUp();
    const messages = [user('Go.'), calling(call('1', 'whoami'))];
    const cwd = folderWith({
      'a.chat.json': { messages, handlers: { whoami: { mcp: { url: shop.url } } } },
      browser: '#!/usr/bin/env node\nfetch(process.argv[2]);',
    });
    chmodSync(path.join(cwd, 'browser'), 0o755);
    const run = (env = {}) =>
      chatfile(['run', 'a.chat.json', '--step', '--json', '--trust'], { cwd, env: { XDG_CONFIG_HOME: cwd, ...env } });
    const unattended = await run();
    expect([unattended.exitCode, unattended.stdout + unattended.stderr]).toEqual([
      1,
      expect.stringContaining('needs a browser'),
    ]);

    for (const { stdout, stderr, exitCode } of [await run({ BROWSER: path.join(cwd, 'browser') }), await run()]) {
      expect([exitCode, JSON.parse(stdout).messages[2].content]).toEqual([0, 'You sent ***.']);
      expect(shop.issued.filter((token) => (stdout + stderr).includes(token))).toEqual([]);
    }
    const folder = path.join(cwd, 'chatfile/logins');
    const [file] = readdirSync(folder).map((name) => path.join(folder, name));
    expect([statSync(folder).mode & 0o777, statSync(file).mode & 0o777]).toEqual([0o700, 0o600]);
    expect(readFileSync(file, 'utf8')).toContain(shop.issued[0]);
  });
});
