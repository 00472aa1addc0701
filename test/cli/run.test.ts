import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { assistant, call, calling, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { paymentChat, paymentModel } from '../support/payment-chat';
import { serving } from '../support/serving';

function workspace(chat, more = {}) {
  const cwd = folderWith({ 'a.chat.json': chat, ...more });
  const file = path.join(cwd, 'a.chat.json');
  return {
    cwd,
    file,
    text: () => readFileSync(file, 'utf8'),
    run: (flags, options) => chatfile(['run', 'a.chat.json', ...flags], { cwd, ...options }),
  };
}

const roles = (json) =>
  JSON.parse(json)
    .messages.map(({ role }) => role)
    .join(' ');

describe('chatfile run', () => {
  test('prints the cited answer on stdout and its progress on stderr, and leaves the file alone', async () => {
    const { run, text } = workspace(paymentChat);
    const before = text();
    const { exitCode, stdout, stderr } = await run((await serving(paymentModel)).flags);
    expect({ exitCode, stdout }).toEqual({
      exitCode: 0,
      stdout: 'It is Paid.\n\n[1] "Paid" (supported)\n    payment_status: status: Paid\n',
    });
    expect(stderr).toContain('→ payment_status({"id": "T1001"})');
    expect(text()).toBe(before);
  });

  test('--write keeps the mark, comments, line ends, unknown keys and big numbers', async () => {
    const written = JSON.stringify(paymentChat, null, '\t')
      .replace('{', '\uFEFF{ // mine\n\t"ticket": 12345678901234567890,')
      .replaceAll('\n', '\r\n');
    const { run, text } = workspace(written);
    const { stdout } = await run(['--write', '--json', ...(await serving(paymentModel)).flags]);
    const [head, tail] = written.split(/(?<=paid\?"\r\n\t\t\})/);
    expect([text().startsWith(head), text().endsWith(tail), /[^\r]\n/.test(text())]).toEqual([true, true, false]);
    expect(roles(stdout)).toBe('user assistant tool assistant');
    expect(stdout).toContain('"ticket": 12345678901234567890');
  });

  test('--write keeps what the user saves during the run', async () => {
    const { run, text, file } = workspace(paymentChat);
    const server = await serving((request, index) => {
      if (index === 1)
        writeFileSync(
          file,
          text().replace('"messages": [', '"temperature": 0, "messages": [{"role": "system", "content": "S"},'),
        );
      return paymentModel(request);
    });
    await run(['--write', ...server.flags]);
    expect([roles(text()), JSON.parse(text()).temperature]).toEqual(['system user assistant tool assistant', 0]);
  });

  test('--write leaves a file that the user broke as it is, and saves beside it', async () => {
    const { run, text, file, cwd } = workspace(paymentChat);
    const { exitCode, stderr } = await run([
      '--write',
      ...(await serving(() => (writeFileSync(file, '{"half'), 'Hello.'))).flags,
    ]);
    const rescued = readdirSync(cwd).find((name) => name.includes('unsaved'));
    expect([exitCode, text(), roles(readFileSync(path.join(cwd, rescued), 'utf8'))]).toEqual([
      1,
      '{"half',
      'user assistant',
    ]);
    expect(stderr).toContain(rescued);
  });

  test('--write does not take a file past a limit, and saves beside it', async () => {
    const { run, text } = workspace(paymentChat);
    const before = text();
    const deep = `{"a":${'['.repeat(253)}${']'.repeat(253)}}`;
    const server = await serving(() => ({ calls: [{ name: 'payment_status', arguments: deep }] }));
    const { exitCode, stderr, stdout } = await run(['--write', '--json', ...server.flags]);
    expect([exitCode, text(), roles(stdout)]).toEqual([1, before, 'user']);
    expect(stderr).toMatch(/nested more than 256 deep\. The chat as it stands is in .*unsaved/);
  });

  test('after a failure it shows the partial text, prints the finished steps, and can go on', async () => {
    const { run, text } = workspace(paymentChat);
    const broken = await serving((request, index) =>
      index === 0 ? paymentModel(request) : { text: 'Almost there, but not quite', cutAfter: 500 },
    );
    const failed = await run(['--write', '--json', ...broken.flags]);
    expect([failed.exitCode, roles(failed.stdout), roles(text())]).toEqual([
      1,
      'user assistant tool',
      'user assistant tool',
    ]);
    expect(failed.stderr).toContain('Almost');
    const mended = await serving(paymentModel);
    expect((await run(['--write', ...mended.flags])).exitCode).toBe(0);
    expect([mended.requests.length, roles(text())]).toEqual([1, 'user assistant tool assistant']);
  });

  test('--step does one thing at a time, and a finished chat is left as it is', async () => {
    const { run, text } = workspace(paymentChat);
    const { flags, requests } = await serving(paymentModel);
    const seen = [];
    for (let i = 0; i < 4; i++)
      seen.push([
        (await run(['--step', '--write', ...flags])).exitCode,
        JSON.parse(text()).messages.length,
        requests.length,
      ]);
    expect(seen).toEqual([
      [0, 2, 1],
      [0, 3, 1],
      [0, 4, 2],
      [0, 4, 2],
    ]);
  });

  test('a call with no handler is pending', async () => {
    const { exitCode, stderr } = await workspace({ ...paymentChat, handlers: undefined }).run(
      (await serving(paymentModel)).flags,
    );
    expect([exitCode, stderr]).toEqual([3, expect.stringContaining('payment_status is pending: it has no handler')]);
  });

  test.each(['SIGINT', 'SIGKILL'])('a real call that %s interrupts runs again only with --rerun', async (signal) => {
    const script =
      'const fs = require("fs"), again = fs.existsSync("ran"); fs.appendFileSync("ran", "x"); if (!again) setTimeout(() => {}, 30000)';
    const { run, cwd } = workspace({
      ...paymentChat,
      messages: [user('Pay.'), calling(call('a', 'payment_status', { id: 'T1' }))],
      handlers: { payment_status: { command: [process.execPath, '-e', script] } },
    });
    const flags = ['--write', '--step', '--trust'];
    const runs = () => readFileSync(path.join(cwd, 'ran'), 'utf8').length;
    const first = run(flags);
    await vi.waitUntil(() => existsSync(path.join(cwd, 'ran')), 20_000);
    first.kill(signal);
    await first;
    expect([(await run(flags)).exitCode, runs()]).toEqual([3, 1]);
    expect([(await run([...flags, '--rerun'])).exitCode, runs()]).toEqual([0, 2]);
  });

  test('of several runs on one file at once, one runs the real call and writes the messages', async () => {
    const script = 'require("fs").appendFileSync("ran", "x"); console.log(\'{"status": "Paid"}\')';
    const handlers = { payment_status: { command: [process.execPath, '-e', script] } };
    const { run, text, cwd } = workspace({ ...paymentChat, handlers });
    const { flags, requests } = await serving(paymentModel);
    const runs = await Promise.all([1, 2, 3].map(() => run(['--write', '--trust', ...flags])));
    expect(
      runs
        .map(({ exitCode }) => exitCode)
        .sort()
        .join(''),
    ).toMatch(/^0[02]{2}$/);
    expect([roles(text()), requests.length]).toEqual(['user assistant tool assistant', 2]);
    expect([readFileSync(path.join(cwd, 'ran'), 'utf8'), readdirSync(cwd)]).toEqual(['x', ['a.chat.json', 'ran']]);
  });

  test('--write refuses a file that another run has', async () => {
    const { run } = workspace(paymentChat, { [`.a.chat.json.lock-${process.pid}`]: '' });
    const stderr = expect.stringContaining(`process ${process.pid} is running it`);
    expect(await run(['--write'])).toMatchObject({ exitCode: 2, stderr });
  });

  test.each([
    {
      system: 'S',
      messages: [
        user('Q'),
        assistant([{ type: 'tool_use', id: 'c', name: 'f', input: {} }]),
        user([{ type: 'tool_result', tool_use_id: 'c', content: 'R' }]),
      ],
    },
    {
      model: 'm',
      instructions: 'S',
      input: [
        user('Q'),
        { type: 'function_call', call_id: 'c', name: 'f', arguments: '{}' },
        { type: 'function_call_output', call_id: 'c', output: 'R' },
      ],
    },
  ])("another API's request runs as it stands, but is not written to: %#", async (request) => {
    const { run, text } = workspace(request);
    const { flags } = await serving(['A']);
    expect(roles((await run(['--json', ...flags])).stdout)).toBe('system user assistant tool assistant');
    expect([(await run(['--write', ...flags])).failed, JSON.parse(text())]).toEqual([true, request]);
  });

  test('a model cannot send escapes to the terminal', async () => {
    const { stdout } = await workspace(paymentChat).run((await serving(['\x1b]0;title\x07hi'])).flags);
    expect(stdout).toBe('␛]0;title␇hi\n');
  });

  test.each([
    ['{\n  "messages": [{} {}]\n}', 2, 'a.chat.json:2:19: A comma is missing'],
    [Buffer.from('[{"role": "user", "content": "caf\xe9"}]', 'latin1'), 2, 'not UTF-8'],
    [[user('Hi')], 2, 'No endpoint is named'],
    [{ ...paymentChat, endpoint: 'mistral' }, 1, 'MISTRAL_API_KEY'],
  ])('says plainly what stops it: %#', async (chat, exitCode, message) => {
    expect(await workspace(chat).run([])).toMatchObject({
      exitCode,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});
