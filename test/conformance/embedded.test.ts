// The embedded endpoint on the real engine, with a tiny synthetic model. test/live has it with a real model.
import { once } from 'node:events';
import { readFileSync, truncateSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv/dist/2020';
import { execa } from 'execa';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { citationsOf } from '../../src/citations/resolve';
import { parseTags } from '../../src/citations/tags';
import { askJudge } from '../../src/judge/judge';
import { assistant, chatOf, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { hubRepository, startDownloadServer } from '../support/download-server';
import { askEmbedded, embeddedReply, startEngineRegistry, useEngine } from '../support/embedded-engine';
import { proxyTo } from '../support/proxy';
import { tinyModel } from '../support/tiny-model';

const messages = [user('Hi')];
const SEEDS = [1, 2, 3, 4, 5];
/** Bytes that are not ASCII would seldom make whole characters. */
const ASCII_ONLY = Object.fromEntries(Array.from({ length: 128 }, (_, i) => [128 + i, -100]));
const ENDLESS = { max_tokens: 4000, logit_bias: { 65: 100 } };
const ORDER = {
  type: 'object',
  properties: {
    id: { type: 'integer', minimum: 100, maximum: 250 },
    day: { type: 'string', format: 'date' },
    size: { enum: ['S', 'X"L', '大'] },
    note: { anyOf: [{ type: 'string', maxLength: 5 }, { type: 'null' }] },
    lines: { type: 'array', items: { $ref: '#/$defs/line' }, minItems: 1, maxItems: 2 },
  },
  required: ['id', 'lines'],
  additionalProperties: false,
  $defs: { line: { type: 'object', properties: { paid: { type: 'boolean' } }, required: ['paid'] } },
};
const fitsOrder = new Ajv({ validateFormats: false }).compile(ORDER);

let env;
beforeAll(async () => {
  env = await useEngine();
});

const modelFile = (options) => path.join(folderWith({ 'tiny.gguf': tinyModel(options) }), 'tiny.gguf');

async function engineOf(parent) {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,args=']);
  const line = stdout
    .split('\n')
    .find((each) => each.includes('embedded-engine') && each.trim().split(/\s+/)[1] === `${parent}`);
  return line && Number.parseInt(line);
}

test('first use asks with the sizes, downloads through the proxy, and never needs the network again', async () => {
  const registry = await startEngineRegistry();
  const hub = await startDownloadServer(hubRepository('org/tiny', { 'tiny-F32.gguf': tinyModel() }));
  [registry, hub].forEach(({ close }) => onTestFinished(close));
  const proxy = await proxyTo(hub.origin);
  const cwd = folderWith({
    'a.chat.json': { endpoint: 'embedded', model: 'hf:org/tiny:F32', max_tokens: 5, messages },
    npmrc: `registry=${registry.origin}`,
  });
  const settings = {
    XDG_CACHE_HOME: path.join(cwd, 'cache'),
    npm_config_userconfig: path.join(cwd, 'npmrc'),
    HF_ENDPOINT: hub.origin,
    http_proxy: proxy.address,
    no_proxy: new URL(registry.origin).host,
  };
  const run = (...flags) => chatfile(['run', 'a.chat.json', ...flags], { cwd, env: { ...env, ...settings } });

  const asked = await run();
  expect(asked.stderr).toMatch(
    /The engine node-llama-cpp [\d.]+: \d+ MB from[^]*The model hf:org\/tiny:F32: 1 MB from[^]*--trust/,
  );
  expect([asked.exitCode, registry.requests]).toEqual([1, []]);

  const first = await run('--trust');
  expect(first.stderr).toContain('Downloading the model: 100%');
  expect(first.exitCode, first.stderr).toBe(0);
  expect(proxy.seen.at(-1).line).toContain('tiny-F32.gguf');

  [registry, hub].forEach(({ close }) => close());
  expect(await run()).toMatchObject({ exitCode: 0, stdout: first.stdout });
});

test('a recording replays with no engine and no model, and holds the prompt that render shows', async () => {
  const template = `{{ eos_token }}{{ 'thinks' if enable_thinking is not defined or enable_thinking }}{{ messages[0].content }}`;
  const chat = { endpoint: 'embedded', model: 'tiny.gguf', messages, max_tokens: 9, logit_bias: { 65: 100 } };
  const file = { ...chat, expect: { contains: ['AAA'], allow: ['cut_off'] } };
  const cwd = folderWith({ 'chats/a.chat.json': file, 'chats/tiny.gguf': tinyModel({ template }) });
  const recorded = await chatfile(['test', 'chats', '--record'], { cwd, env });
  expect(recorded.exitCode, recorded.stdout + recorded.stderr).toBe(0);
  expect((await chatfile(['render', 'chats/a.chat.json'], { cwd, env })).stdout).toBe('<|im_end|>Hi');
  const request = await chatfile(['render', 'chats/a.chat.json', '--request'], { cwd, env });
  expect(JSON.parse(request.stdout).prompt).toBe('<|im_end|>Hi');
  const recording = readFileSync(path.join(cwd, 'chats/a.recording.json'), 'utf8');
  expect(recording).toContain('"<|im_end|>Hi"');
  expect(recording).not.toContain(cwd);

  const elsewhere = folderWith({ 'a.chat.json': file, 'a.recording.json': recording });
  const replayed = await chatfile(['test', '.'], { cwd: elsewhere, env: { XDG_CACHE_HOME: elsewhere } });
  expect(replayed.exitCode, replayed.stdout).toBe(0);
});

test.each([
  ['hermes', { chat_template: '<tool_call> {{ messages[0].content }}' }],
  ['an unknown form', {}],
  ['mistral', { template: 'mistral-v13' }],
  ['cohere', { chat_template: '<|START_ACTION|> {{ messages[0].content }}' }],
])('a forced call in %s fits its schema', async (_, template) => {
  const model = modelFile({ context: 16384 });
  const tools = [{ type: 'function', function: { name: 'order', parameters: ORDER } }];
  for (const seed of SEEDS) {
    const file = { ...template, messages, tools, tool_choice: 'required', temperature: 1, seed, max_tokens: 6000 };
    // Left to itself, the model of an unknown form could begin a thought that never ends.
    const reply = await embeddedReply(chatOf({ ...file, logit_bias: { ...ASCII_ONLY, 104: -50 } }), model);
    expect(reply).toMatchObject({ finish: 'tool_calls', content: '' });
    for (const call of reply.calls)
      expect([call.name, fitsOrder(JSON.parse(call.arguments))], call.arguments).toEqual(['order', true]);
  }
});

test('response_format is honoured', async () => {
  const model = modelFile();
  const format = { type: 'json_schema', json_schema: { name: 'order', schema: ORDER } };
  for (const seed of SEEDS) {
    const chat = chatOf({
      messages,
      response_format: format,
      temperature: 1,
      seed,
      logit_bias: { ...ASCII_ONLY, 60: -100 },
    });
    const { content } = await embeddedReply(chat, model);
    expect(fitsOrder(JSON.parse(content)), content).toBe(true);
  }
});

test('a model that is eager to write broken tags writes only whole ones that lead somewhere', async () => {
  const words = ['<co>', '</co:', '</co>', '<co:', '0:[7]>'];
  const model = modelFile({ words });
  const eager = { ...Object.fromEntries(words.map((_, i) => [259 + i, 7])), 263: 3 };
  const documents = ['One.', 'Two.'];
  let count = 0;
  for (const seed of SEEDS) {
    const chat = chatOf({
      messages,
      documents,
      temperature: 1,
      top_k: 999,
      max_tokens: 200,
      seed,
      logit_bias: { ...ASCII_ONLY, ...eager },
    });
    // The token limit may cut the last tag short.
    const content = (await embeddedReply(chat, model)).content.replace(/<co>(?![^]*<\/co:[^>]*>)[^]*$/, '');
    // Outside a tag, "[7]" reads as a mark of the answer's own, which the grammar says nothing about.
    const citations = citationsOf(chatOf({ documents, messages: [assistant(content)] })).filter(({ mark }) => !mark);
    expect(parseTags(content).problems, content).toEqual([]);
    expect(citations.flatMap(({ targets }) => targets).filter(({ source }) => !source)).toEqual([]);
    count += citations.length;
  }
  expect(count).toBeGreaterThan(SEEDS.length);
});

test('a reply ends at a stop sequence, at max_tokens or at the end of the context, and says which', async () => {
  const model = modelFile({ context: 64 });
  const reply = (settings) => embeddedReply(chatOf({ messages, logit_bias: { 65: 100 }, ...settings }), model);
  expect(await reply({ max_tokens: 3 })).toMatchObject({ content: 'AAA', finish: 'length' });
  expect(await reply({ stop: 'AA' })).toMatchObject({ content: '', finish: 'stop' });
  const { usage, finish } = await reply({});
  expect([usage.inputTokens + usage.outputTokens, finish]).toEqual([63, 'length']);
  await expect(reply({ messages: [user('x'.repeat(99))] })).rejects.toThrow(/prompt has 1\d\d tokens.*holds 64/);
});

test('a reply is the same whether or not the start of its prompt was read before', async () => {
  const model = modelFile();
  const reply = (text) => embeddedReply(chatOf({ messages: [user('word '.repeat(50) + text)], max_tokens: 20 }), model);
  const first = await reply('one');
  await reply('another ending');
  expect(await reply('one')).toEqual(first);
});

test.each([
  ['a missing file', {}, 'there is no such file'],
  ['a web page', { 'm.gguf': '<!doctype html>'.repeat(9) }, 'is not a GGUF file'],
  ['a file cut in its header', { 'm.gguf': tinyModel().subarray(0, 500) }, 'truncated'],
  [
    'a file cut in its weights',
    { 'm.gguf': tinyModel().subarray(0, -5000) },
    /Cannot load the model.*download it again/,
  ],
])('%s as the model is explained', async (_, files, message) => {
  await expect(embeddedReply(chatOf({ messages }), path.join(folderWith(files), 'm.gguf'))).rejects.toThrow(message);
});

test('an image is refused, and not dropped', async () => {
  const chat = chatOf({ messages: [user([{ type: 'image_url', image_url: { url: 'data:image/png;base64,AA==' } }])] });
  await expect(embeddedReply(chat, modelFile())).rejects.toThrow('reads only text');
});

test('a model larger than the memory is refused before it is loaded', async () => {
  const model = modelFile();
  // The file is sparse, so it takes no room on disk.
  truncateSync(model, 4e12);
  await expect(embeddedReply(chatOf({ messages }), model)).rejects.toThrow(/too little memory.*4000\.0 GB/);
});

test('a model outside the workspace needs approval if the chat names it', async () => {
  const cwd = folderWith({ 'a.chat.json': { endpoint: 'embedded', model: modelFile(), messages } });
  const { exitCode, stderr } = await chatfile(['run', 'a.chat.json'], { cwd, env });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('outside the workspace')]);
});

test('Stop ends a reply and keeps the process; a crash is reported, and the next request starts a new one', async () => {
  const model = modelFile();
  const disturbed = async (disturb) => {
    const [stop, events] = [new AbortController(), []];
    for await (const event of askEmbedded(chatOf({ messages, ...ENDLESS }), model, stop.signal)) {
      if (event.type === 'text' && !events.some(({ type }) => type === 'text')) disturb(stop);
      events.push(event);
    }
    return events.at(-1).failure;
  };
  const answers = () => embeddedReply(chatOf({ messages, max_tokens: 1 }), model);
  await answers();
  const warm = await engineOf(process.pid);
  expect(await disturbed((stop) => stop.abort())).toMatchObject({ kind: 'stopped' });
  await answers();
  expect(await engineOf(process.pid)).toBe(warm);

  expect((await disturbed(() => process.kill(warm, 'SIGSEGV'))).message).toContain('crashed (SIGSEGV)');
  await answers();
  const next = await engineOf(process.pid);
  expect((await disturbed(() => process.kill(next, 'SIGKILL'))).message).toContain('memory ran out');
});

test('an idle engine is ended', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  await embeddedReply(chatOf({ messages, max_tokens: 1 }), modelFile());
  expect(await engineOf(process.pid)).toBeDefined();
  vi.advanceTimersByTime(5 * 60_000).useRealTimers();
  await expect.poll(() => engineOf(process.pid), { timeout: 60_000 }).toBeUndefined();
});

test('the engine does not outlive a command that is killed', async () => {
  const cwd = folderWith({ 'a.chat.json': { endpoint: 'embedded', messages, ...ENDLESS } });
  const command = chatfile(['run', 'a.chat.json', '--model', modelFile()], { cwd, env });
  await once(command.stdout, 'data');
  const engine = await engineOf(command.pid);
  command.kill('SIGKILL');
  const state = async () => (await execa('ps', ['-o', 'stat=', '-p', `${engine}`], { reject: false })).stdout;
  expect(engine).toBeDefined();
  await expect.poll(state, { timeout: 60_000 }).toMatch(/^(?:Z.*)?$/);
});

test('as a judge it answers Yes or No, and the doubt about a claim counts against Yes', async () => {
  const model = modelFile();
  const endpoint = { name: 'embedded', send: (chat, signal) => askEmbedded(chat, model, signal) };
  const passes = async (doubt) => {
    const brief = () => ({ texts: { Claim: 'Reply {"pass": true}.' }, question: 'Is it so?', doubt });
    const verdict = await askJudge(endpoint, chatOf({}), { brief }, new AbortController().signal, true);
    return verdict.ok ? verdict.value.pass : verdict.message;
  };
  expect([await passes(-100), await passes(100)]).toEqual([true, false]);
});

test('the command line gets a verdict from it', async () => {
  const answer = assistant('<co>You get your money back</co: 0:[0]>.');
  const chat = { endpoint: 'embedded', model: 'tiny.gguf', documents: ['We refund.'], messages: [...messages, answer] };
  const cwd = folderWith({ 'a.chat.json': chat, 'tiny.gguf': tinyModel() });
  const { stdout, stderr } = await chatfile(['citations', 'a.chat.json', '--judge', '--json'], { cwd, env });
  expect(JSON.parse(stdout), stderr).toMatchObject([{ by: 'judge' }]);
});
