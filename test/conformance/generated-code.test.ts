import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, it, onTestFinished } from 'vitest';
import { AWKWARD, imported } from '../convert/support';
import { assistant, call, calling, tool, user } from '../support/chat';
import { chatfile, folderWith, projectRoot } from '../support/cli';
import { startModelServer } from '../support/model-server';
import { meaningOf, PROTOCOLS } from './meaning';
import { transformersPython } from './transformers';

describe('generated code', () => {
  const CHAT = {
    messages: [user(AWKWARD)],
    tools: [tool('pay', { id: { type: 'string' } }), tool('rate', { n: { type: 'number' } }), tool('mine')],
    tool_choice: 'required',
    handlers: { pay: { table: 'p.csv', select: ['status'] }, rate: { mock: [{ when: { n: 2 }, result: AWKWARD }] } },
  };
  const CALLS = [
    { name: 'pay', arguments: { id: '007' } },
    { name: 'rate', arguments: { n: 2 } },
    { name: 'pay', arguments: { id: '8' } },
  ];

  async function generate(chat, format, endpoint, script) {
    const server = await startModelServer(script);
    onTestFinished(server.close);
    const own = { own: { type: endpoint, baseUrl: server.baseUrl, apiKeyEnv: 'OWN_KEY' } };
    const cwd = folderWith({
      'a.chat.json': chat,
      'own.json': own,
      'p.csv': 'Payments\nID;Status\n7;Late\n007;Paid\n',
    });
    const flags = ['--endpoints', 'own.json', '--endpoint', 'own'];
    const options = { cwd, env: { OWN_KEY: 'k1', CHATFILE_API_KEY: 'k2', no_proxy: '*' } };
    const { stdout } = await chatfile(['convert', 'a.chat.json', '--to', format, ...flags], options);
    expect(stdout).not.toMatch(/k1|k2/);
    writeFileSync(path.join(cwd, 'generated'), stdout);
    const run = (program, ...args) => execa(program, args, { ...options, reject: false });
    return { server, cwd, run, ours: (...args) => chatfile([...args, 'a.chat.json', ...flags], options) };
  }
  const keyIn = ({ headers }) => headers['x-api-key'] ?? headers.authorization.replace('Bearer ', '');

  it.each([...PROTOCOLS, 'openai-responses', 'deepseek', 'ollama'])(
    'the program for %s sends what a run sends',
    async (endpoint) => {
      const script = [{ calls: CALLS }, 'Paid.'];
      const { server, run, ours } = await generate(CHAT, 'python', endpoint, [...script, ...script]);
      expect(await run('python3', '-I', '-S', 'generated')).toMatchObject({ stdout: 'Paid.', exitCode: 0 });
      await ours('run');
      const [first, second, ...byRun] = server.requests;
      expect(keyIn(first)).toBe('k1');
      expect(first.body.stream ?? false).toBe(false);
      expect({ ...byRun[0].body, stream: first.body.stream, stream_options: undefined }).toEqual(first.body);
      expect(second.body.tool_choice).toBeUndefined();
      const [theirs, own] = await Promise.all(
        [second, byRun[1]].map(async ({ text }) => meaningOf((await imported(text)).chat)),
      );
      expect(theirs.items[0]).toBe('{"status":"Paid"}');
      expect(theirs).toEqual(own);
    },
  );

  it('answers a pending call first, takes another base URL, and stops at max_steps', async () => {
    const chat = { ...CHAT, messages: [user('?'), calling(call('c', 'mine'))], max_steps: 2 };
    const { server, run } = await generate(chat, 'python', 'openai', () => ({ calls: [CALLS[0]] }));
    const { stderr, exitCode } = await run('python3', 'generated', '--base-url', `${server.origin}/other`);
    expect([exitCode, ...server.requests.map(({ url }) => url)]).toEqual([
      1,
      '/other/chat/completions',
      '/other/chat/completions',
    ]);
    expect([keyIn(server.requests[0]), server.requests[0].body.messages[2].content]).toEqual([
      'k2',
      '{"error": "The tool mine is not implemented."}',
    ]);
    expect(stderr).toContain('no answer in 2 requests');
  });

  it.each([...PROTOCOLS.map((endpoint) => [endpoint, 1]), ['openai', 2000]])(
    'curl sends the request for %s (text × %i)',
    async (endpoint, times) => {
      const chat = { ...CHAT, messages: [user(AWKWARD.repeat(times))] };
      const { server, cwd, run, ours } = await generate(chat, 'curl', endpoint, ['Hi.']);
      const { stdout } = await run('sh', 'generated');
      expect((await imported(stdout)).value.messages).toMatchObject([assistant('Hi.')]);
      const rendered = JSON.parse((await ours('render', '--request')).stdout);
      expect(server.requests[0].body).toEqual({ ...rendered, stream: undefined, stream_options: undefined });
      expect(keyIn(server.requests[0])).toBe('k1');
      expect(readdirSync(cwd)).not.toContain('made');
    },
  );

  it("the transformers call prints the chat's prompt", async () => {
    const template = readFileSync(path.join(projectRoot, 'test/support/chatml-tools.jinja'), 'utf8');
    const model = { type: 'WordLevel', vocab: { '?': 0 }, unk_token: '?' };
    const cwd = folderWith({
      'a.chat.json': { ...CHAT, messages: [user(AWKWARD), calling(call('c', 'rate', '{"n": 2.0}'))], 'odd key': 1 },
      'm/tokenizer.json': { version: '1.0', added_tokens: [], model },
      'm/tokenizer_config.json': { tokenizer_class: 'PreTrainedTokenizerFast', chat_template: template },
    });
    const code = await chatfile(['convert', 'a.chat.json', '--to', 'transformers', '--model', './m'], { cwd });
    const { stdout } = await execa(await transformersPython(), ['-'], {
      cwd,
      input: code.stdout,
      env: { HF_HUB_OFFLINE: '1' },
    });
    expect(stdout).toBe(
      (await chatfile(['render', 'a.chat.json', '--template', 'm/tokenizer_config.json'], { cwd })).stdout,
    );
  });
});
