import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readChat, readChatFile } from '../../src/chat/read';
import { whyNotAChat } from '../../src/chat/usable';
import { bareText, citationsOf } from '../../src/citations/resolve';
import { sourceGroups } from '../../src/citations/sources';
import { editsToAdd } from '../../src/convert/add';
import { importText } from '../../src/convert/import';
import { canonicalText } from '../../src/json/compare';
import { applyEdits } from '../../src/json/edit';
import { printJson } from '../../src/json/print';
import { AWKWARD, exported, imported } from '../convert/support';
import { assistant, call, calling, tool, user } from '../support/chat';
import { chatfile, folderWith, projectRoot, sharedData } from '../support/cli';
import { startModelServer } from '../support/model-server';
import { transformersPython } from './transformers';

const read = (...names) => readFileSync(path.join(sharedData, ...names), 'utf8');
const list = (folder, pattern) => readdirSync(path.join(sharedData, folder)).filter((name) => pattern.test(name));
const PROTOCOLS = ['openai', 'mistral', 'cohere', 'anthropic'];

async function chatsIn(text) {
  const content = await importText(text);
  const records =
    content.value?.kind === 'set' ? await Promise.all(content.value.records.map((read) => read())) : [content];
  expect(records.filter(({ ok }) => !ok)).toEqual([]);
  return records.map(({ value }) => readChat(value.root));
}

/** What was said, called and returned. Protocols differ in ids, in wrappers, and in where a plan or system text goes. */
function meaningOf(chat) {
  const said = (message) => (message.calls.length > 0 ? bareText(chat, message, 'plan') : '') + bareText(chat, message);
  const textOf = (role) =>
    chat.messages
      .filter((one) => one.role === role)
      .map(said)
      .join('')
      .replace(/\s/g, '');
  const unwrap = ({ value }) =>
    value instanceof Map && value.size === 1 && value.has('content') ? value.get('content') : value;
  return {
    texts: ['system', 'user', 'assistant'].map(textOf),
    calls: chat.calls.map(({ name, arguments: args }) => [name, printJson(args)]),
    results: chat.calls.map(({ result }) => Boolean(result)),
    items: sourceGroups(chat).flat().map(unwrap).map(canonicalText),
    tools: chat.tools.map(({ name, description, parameters }) => [name, description, printJson(parameters)]),
  };
}

describe('the samples', () => {
  it.each(list('samples', /\.jsonl?$/))('%s converts', async (name) => {
    const { stdout, exitCode } = await chatfile(['convert', path.join(sharedData, 'samples', name)]);
    expect(exitCode).toBe(0);
    for (const text of stdout.startsWith('{"') ? stdout.trim().split('\n') : [stdout]) {
      const file = readChatFile(text);
      expect(whyNotAChat(file)).toBeUndefined();
      expect(file.chat.messages.length + file.chat.tools.length).toBeGreaterThan(0);
    }
  });

  // Documents go into the text of other protocols, and Cohere's result blocks come back as JSON text.
  it.each(list('samples', /^(?!tools-|cohere|.*\.response\.).*\.jsonl?$/))(
    '%s means the same after each trip',
    async (name) => {
      for (const chat of await chatsIn(read('samples', name))) {
        for (const format of [...PROTOCOLS, 'curl', 'transformers', 'jsonl']) {
          const { text } = await exported(printJson(chat.root), format);
          expect(meaningOf((await imported(text)).chat), format).toEqual(meaningOf(chat));
        }
      }
    },
  );

  it.each([
    ['cohere-v2-documents', 'green.', ['documents', 0]],
    ['cohere-v2-tool', '5.', ['messages', 3, 'content', 0]],
  ])("%s's response cites its request's source", async (name, span, source) => {
    const file = readChatFile(read('samples', `${name}.request.json`));
    const { edits } = editsToAdd(file, await imported(read('samples', `${name}.response.json`))).value;
    const { chat } = readChatFile(applyEdits(file.json.text, edits));
    expect(citationsOf(chat).map(({ text, targets }) => [text, targets[0].source.path])).toEqual([[span, source]]);
    const back = await imported((await exported(file.json.text, 'cohere')).text);
    expect(meaningOf(back.chat)).toEqual(meaningOf(file.chat));
  });

  it.each(list('wire/others', /\.(?:sse|json)$/))('the recorded %s gives a message or its error', async (name) => {
    const result = await importText(read('wire/others', name));
    if (name.includes('error')) expect(result.kind).toBe('refusal');
    else expect(readChat(result.value.root).messages.map(({ role }) => role)).toEqual(['assistant']);
  });
});

describe("the vendors' guides, as machine-translated", () => {
  const [commandA, mistral] = list('seeds', /\.txt$/).map((name) => read('seeds', name));

  it.each([
    ['然后可以像往常一样从此输入生成文本', 'seed-1-rag'],
    ['# 定义工具', 'seed-2-rag-citations'],
    ['如果模型生成计划', 'seed-3-tools'],
    ['之后，可以再次', 'seed-4-tool-result'],
  ])("Command A's, up to %s", async (end, name) => {
    const { value } = await imported(commandA.slice(0, commandA.indexOf(end)));
    const expected = (await imported(read('prompts/command-a', `${name}.input.json`))).value;
    const shape = ({ messages, tools, documents, enable_citations: cites }) => [
      messages.map(Object.keys),
      tools?.length,
      documents?.length,
      cites,
    ];
    expect(shape(value)).toEqual(shape(expected));
  });

  it("Mistral's", async () => {
    const { value, notes } = await imported(mistral);
    expect([value.messages.length, value.tools.map((one) => one.功能.名称)]).toEqual([
      1,
      ['检索_付款_状态', '检索_付款日期'],
    ]);
    expect(notes).toMatch(/^Left out on line 115[^]*look translated[^]*Skipped line 101: api_key = /);
  });
});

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
