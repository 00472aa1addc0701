// The upstream replies here are synthetic.
import { once } from 'node:events';
import { appendFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { assistant, call, calling, result, tool, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { serving } from '../support/serving';
import { asking, capturing, linesOf, send, started } from './support';

const system = (content) => ({ role: 'system', content });
const echo = ({ body }) => `Re: ${body.messages.at(-1).content}`;
const turn = (question) => [user(question), assistant(`Re: ${question}`)];
const whole = (content) =>
  JSON.stringify({ choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }] });
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

/** An upstream that the test answers by hand. */
async function upstreamThat(respond) {
  const server = createServer(respond);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
}

async function captured(requests, script = echo) {
  const capture = await capturing(await serving(script));
  for (const messages of requests) await capture.post(asking(...messages));
  const { stderr } = await capture.stop();
  return { ...capture, stderr };
}

describe('a conversation', () => {
  test('with a call becomes one file, which checks, and can be saved as a test', async () => {
    const capture = await capturing(
      await serving([{ calls: [{ name: 'look', arguments: { id: 'T1' }, id: 'c1' }] }, 'Paid.']),
    );
    const first = {
      ...asking(system('Be brief.'), user('Has T1 been paid?')),
      tools: [tool('look', { id: { type: 'string' } })],
    };
    await capture.post({ ...first, stream: true });
    await capture.post({
      ...first,
      messages: [...first.messages, calling(call('c1', 'look', '{"id":"T1"}')), result('c1', 'Paid')],
    });
    expect(await capture.stop('SIGTERM')).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('real conversations'),
    });
    expect(capture.names('.json')).toEqual(['has-t1-been-paid.chat.json', 'has-t1-been-paid.recording.json']);
    expect(capture.chats()[0]).toMatchObject({ endpoint: 'openai', model: 'small', tools: first.tools });
    expect(linesOf(capture.chats()[0])).toEqual(['Be brief.', 'Has T1 been paid?', 'look', 'Paid', 'Paid.']);
    for (const command of ['check', 'save-test'])
      expect((await chatfile([command, 'has-t1-been-paid.chat.json'], { cwd: capture.out })).exitCode).toBe(0);
  });

  test('keeps its whole history though the app trims it, and has the latest system message', async () => {
    const { chats } = await captured([
      [system('9:00'), user('a')],
      [system('9:01'), ...turn('a'), user('b')],
      [system('9:02'), ...turn('b'), user('c')],
    ]);
    expect(chats().map(linesOf)).toEqual([['9:02', 'a', 'Re: a', 'b', 'Re: b', 'c', 'Re: c']]);
  });

  test('that branches gets a file for each branch', async () => {
    const { chats } = await captured([
      [user('a')],
      [...turn('a'), user('b')],
      [...turn('a'), user('c')],
      [...turn('a'), ...turn('b'), user('d')],
    ]);
    expect(chats().map((chat) => linesOf(chat).at(-1))).toEqual(['Re: c', 'Re: d']);
  });

  test('that is retried stays one file, with no trace of the failure', async () => {
    const second = [...turn('a'), user('b')];
    const { chats } = await captured(
      [[user('a')], [user('a')], second, second],
      [{ status: 429 }, 'Re: a', { status: 500 }, 'Re: b'],
    );
    expect(chats().map(linesOf)).toEqual([['a', 'Re: a', 'b', 'Re: b']]);
    expect(JSON.stringify(chats())).not.toContain('failure');
  });

  test('that is refused is kept, with the provider’s message and our finding at its line', async () => {
    const refusal = { status: 400, body: { error: { message: 'A call has no result.' } } };
    const { chats, stderr, text } = await captured(
      [[user('a'), calling(call('c1', 'look', '{}')), user('b')], [user('a')]],
      [refusal, 'Hi.'],
    );
    expect(chats().map((chat) => chat.messages.at(-1).meta.failure)).toContainEqual({
      status: 400,
      message: 'A call has no result.',
    });
    const [, line] = /a\.chat\.json:(\d+):\d+: error: .*call-without-result/.exec(stderr);
    expect(
      text('a.chat.json')
        .split('\n')
        .slice(line - 1, +line + 2)
        .join(),
    ).toContain('c1');
  });

  test('is followed by previous_response_id, also into a branch', async () => {
    const reply = (id, text) => ({
      body: {
        id,
        object: 'response',
        status: 'completed',
        output: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }],
      },
    });
    const capture = await capturing(await serving([reply('r1', 'A'), reply('r2', 'B'), reply('r3', 'C')]));
    for (const [input, previous] of [['a'], ['b', 'r1'], ['c', 'r1']])
      await capture.post({ model: 'small', input, previous_response_id: previous }, { route: '/responses' });
    await capture.stop();
    expect(capture.chats().map(linesOf)).toEqual([
      ['a', 'A', 'c', 'C'],
      ['a', 'A', 'b', 'B'],
    ]);
  });

  test('that the user has edited is left as it is', async () => {
    const capture = await capturing(await serving(echo));
    await capture.post(asking(user('a')));
    await eventually(() => expect(capture.names()).toHaveLength(1));
    appendFileSync(path.join(capture.out, 'a.chat.json'), '// mine');
    const edited = capture.text('a.chat.json');
    await capture.post(asking(...turn('a'), user('b')));
    await capture.stop();
    expect(capture.text('a.chat.json')).toBe(edited);
    expect(linesOf(JSON.parse(capture.text('a-2.chat.json')))).toEqual(['a', 'Re: a', 'b', 'Re: b']);
  });

  test('is one of exactly 200 that run at once and begin alike', async () => {
    const capture = await capturing(await serving((seen) => ({ text: echo(seen), wait: seen.text.length % 7 })));
    await Promise.all(
      Array.from({ length: 200 }, async (_, i) => {
        const history = [];
        for (const question of ['Hi', `Order ${i}`, 'Thanks']) {
          await capture.post(asking(...history, user(question)));
          history.push(...turn(question));
        }
      }),
    );
    await capture.stop();
    const chats = capture.chats().map(linesOf);
    expect([chats.length, new Set(chats.map((lines) => lines[2])).size]).toEqual([200, 200]);
    expect(chats.filter(({ length }) => length !== 6)).toEqual([]);
  });

  test('gets a name that stays in the folder, and no $file in it is followed', async () => {
    const { names, chats } = await captured(
      [[user('../../-rf 你好?')], [user({ $file: 'secret.txt' })], [user('CON')]],
      () => 'Hi.',
    );
    expect(names()).toEqual(expect.arrayContaining(['rf-你好.chat.json', 'con-chat.chat.json']));
    expect(chats().flatMap(linesOf)).not.toContainEqual({ $file: 'secret.txt' });
  });
});

describe('the app', () => {
  test('has its bytes and its key passed on, and nothing secret is stored or printed', async () => {
    const [key, password] = ['k-7f3a9c1e5b2d8046', 'pw-93jd81kq0z'];
    const upstream = await serving([
      { text: ['It is k-7f3a9c', '1e5b2d8046.'] },
      { status: 401, body: { error: { message: `Bad key ${key}` } } },
    ]);
    const capture = await capturing(upstream, { env: { CHATFILE_API_KEY: 'ours-never-sent' } });
    const body = `{ "model":"small",  "stream":true,"messages":[{"role":"user","content":"Use postgres://app:${password}@db/shop"}] }`;
    await capture.post(body, { headers: { authorization: `Bearer ${key}` } });
    await capture.post(body, { route: `/chat/completions?key=${key}` });
    const { stderr } = await capture.stop();
    expect(upstream.requests.map(({ text, headers }) => [text, headers.authorization])).toEqual([
      [body, `Bearer ${key}`],
      [body, undefined],
    ]);
    expect([stderr, ...capture.names('.json'), ...capture.names('.json').map(capture.text)].join()).not.toMatch(
      /7f3a9c|93jd81/,
    );
    expect(stderr).toMatch(/masked/);
  });

  test('gets status, headers and compressed bytes as they came', async () => {
    const bytes = gzipSync(whole('Zipped.'));
    const headers = { 'content-encoding': 'gzip', 'retry-after': '7', 'set-cookie': ['a=1', 'b=2'] };
    const capture = await capturing(await upstreamThat((_, response) => response.writeHead(201, headers).end(bytes)));
    expect(await capture.post(asking(user('a')))).toMatchObject({ status: 201, headers, bytes });
    await capture.stop();
    expect(capture.chats().map(linesOf)).toEqual([['a', 'Zipped.']]);
  });

  test('gets each piece as it arrives, and its abort reaches the upstream', async () => {
    let upstreamClosed;
    const capture = await capturing(
      await upstreamThat((_, response) => {
        upstreamClosed = once(response, 'close');
        response.write('data: {"choices":[{"delta":{"content":"He"}}]}\n\n');
      }),
    );
    const sent = request(`${capture.baseUrl}/chat/completions`, { method: 'POST' }).end(
      JSON.stringify(asking(user('a'))),
    );
    const [response] = await once(sent, 'response');
    expect(String(await once(response, 'data'))).toContain('"He"');
    response.destroy();
    await upstreamClosed;
    await capture.stop();
    expect(capture.chats()[0].messages).toMatchObject([
      { content: 'a', meta: { failure: { message: 'The app closed the connection.' } } },
    ]);
  });

  test('that reads slowly holds the upstream back, and delays no other request', async () => {
    const piece = Buffer.alloc(2 ** 20, 'a');
    const [total, state] = [100, { written: 0 }];
    const upstream = await upstreamThat(async ({ url }, response) => {
      if (!url.endsWith('/large')) return response.end(whole('A'));
      for (; state.written < total; state.written++) if (!response.write(piece)) await once(response, 'drain');
      response.end();
    });
    const capture = await capturing(upstream);
    const [response] = await once(request(`${capture.baseUrl}/large`).end(), 'response');
    for (let i = 0; i < 20; i++) expect((await capture.post(asking(user('a')))).status).toBe(200);
    // Only the sockets' own buffers have been filled.
    expect(state.written).toBeLessThan(total / 2);
    let size = 0;
    for await (const chunk of response) size += chunk.length;
    expect(size).toBe(total * piece.length);
  });

  test('gets the refusal of a large body that the upstream did not wait for', async () => {
    const upstream = await upstreamThat((_, response) => response.writeHead(413).end('Too large.'));
    const capture = await capturing(upstream);
    const sent = request(`${capture.baseUrl}/files`, { method: 'POST' }).end(Buffer.alloc(20 * 2 ** 20));
    // Many clients read no reply until they have sent everything.
    const [[response]] = await Promise.all([once(sent, 'response'), once(sent, 'finish')]);
    expect([response.statusCode, String(await buffer(response))]).toEqual([413, 'Too large.']);
  });

  test('sees a reply that breaks off, and an upstream that is down, as broken connections', async () => {
    const upstream = await upstreamThat((_, response) => response.write('data: {', () => response.destroy()));
    const capture = await capturing(upstream);
    await expect(capture.post(asking(user('a')))).rejects.toThrow('aborted');
    await new Promise((resolve) => upstream.server.close(resolve));
    // Long enough to be still on its way when the connection is refused.
    await expect(capture.post(asking(user(`b ${'.'.repeat(2e6)}`)))).rejects.toThrow('socket hang up');
    expect((await capture.stop()).stderr).toMatch(/broke off[^]*b\.chat\.json\s+Cannot reach/);
  });

  test('is not harmed by what cannot be read, is too large, or cannot be written', async () => {
    const upstream = await upstreamThat(async (incoming, response) =>
      response.end(String((await buffer(incoming)).length)),
    );
    const capture = await capturing(upstream);
    expect((await capture.post('not JSON')).text).toBe('8');
    expect((await capture.post(Buffer.alloc(33 * 2 ** 20))).text).toBe(String(33 * 2 ** 20));
    await eventually(() => expect(existsSync(path.join(capture.out, 'other-requests.recording.json'))).toBe(true));
    rmSync(capture.out, { recursive: true, maxRetries: 5 });
    writeFileSync(capture.out, '');
    expect((await capture.post(asking(user('a')))).status).toBe(200);
    expect((await capture.stop()).stderr).toMatch(
      /cannot be read as a chat[^]*limit of 32 MB[^]*not kept: Cannot write/,
    );
  });

  test('reaches the right route whether or not its SDK adds the version', async () => {
    const upstream = await serving(() => 'Hi.');
    const capture = await capturing(upstream, { endpoint: 'anthropic' });
    for (const route of ['/messages', '/v1/messages'])
      await capture.post({ ...asking(user('a')), max_tokens: 9 }, { route });
    await capture.stop();
    expect(upstream.requests.map(({ url }) => url)).toEqual(['/v1/messages', '/v1/messages']);
    expect(capture.chats().map(linesOf)).toEqual([
      ['a', 'Hi.'],
      ['a', 'Hi.'],
    ]);
  });

  test('keeps its WebSocket', async () => {
    const upstream = await upstreamThat();
    upstream.server.on('upgrade', (_, socket) => {
      socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n');
      socket.on('error', () => {}).pipe(socket);
    });
    const capture = await capturing(upstream);
    const headers = { connection: 'Upgrade', upgrade: 'websocket' };
    const [, socket] = await once(request(`${capture.baseUrl}/realtime`, { headers }).end(), 'upgrade');
    socket.write('ping');
    expect(String(await once(socket, 'data'))).toBe('ping');
    expect((await capture.stop()).exitCode).toBe(0);
  });

  test('is run with only its own vendor’s variables, and its status is passed on', async () => {
    const upstream = await serving(echo);
    const app = `const { OPENAI_BASE_URL: url, ANTHROPIC_BASE_URL: other } = process.env;
      fetch(url + '/chat/completions', { method: 'POST', body: '${JSON.stringify(asking(user('a')))}' })
        .then((response) => response.text()).then(() => process.exit(other ? 1 : 7));`;
    const cwd = folderWith();
    const args = [
      'capture',
      '--endpoint',
      'openai',
      ...upstream.flags,
      '--out',
      'out',
      '--',
      process.execPath,
      '-e',
      app,
    ];
    expect((await chatfile(args, { cwd })).exitCode).toBe(7);
    expect(existsSync(path.join(cwd, 'out/a.chat.json'))).toBe(true);
  });
});

test.each([{ host: 'shop.example' }, { origin: 'https://shop.example' }, { origin: 'null' }])(
  'a request with %j is refused by both commands',
  async (headers) => {
    const upstream = await serving(echo);
    const capture = await capturing(upstream);
    await capture.post(asking(user('a')));
    expect((await capture.post(asking(user('a')), { headers })).status).toBe(403);
    await capture.stop();
    expect(upstream.requests).toHaveLength(1);
    const { baseUrl } = await started(['serve', capture.out]);
    expect((await send(`${baseUrl}/chat/completions`, asking(user('a')), { headers })).status).toBe(403);
  },
);
