import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { tool, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { startLiveModel } from '../support/live-model';

let model;
beforeAll(async () => {
  model = await startLiveModel();
});
afterAll(() => model?.stop());

const CHAT = {
  temperature: 0,
  max_tokens: 80,
  messages: [user('Call payment_status for transaction T1001. 谢谢 😀')],
  tools: [tool('payment_status', { transaction_id: { type: 'string' } })],
};

function run(command, chat, ...args) {
  const cwd = folderWith({ 'a.chat.json': chat });
  const env = { ...process.env, XDG_CACHE_HOME: path.join(cwd, 'cache') };
  return chatfile([command, 'a.chat.json', ...args], { cwd, env });
}
const served = (endpoint) => ['--endpoint', endpoint, '--base-url', model.baseUrl];
const rendered = async (chat, ...args) => {
  const { stdout, stderr, exitCode } = await run('render', chat, '--json', ...args);
  expect(exitCode, stderr).toBe(0);
  return JSON.parse(stdout);
};

test('llamacpp-raw gets a call and then an answer, and the server counts the tokens that we do', async () => {
  const chat = {
    ...CHAT,
    tool_choice: 'required',
    max_steps: 3,
    handlers: { payment_status: { mock: [{ result: { status: 'Paid' } }] } },
  };
  const { stdout, stderr } = await run('run', chat, '--json', ...served('llamacpp-raw'));
  const [, calling, result, next] = JSON.parse(stdout).messages;
  console.log(`${model.name} through llamacpp-raw:\n${JSON.stringify([calling, result, next], null, 1)}`);
  expect(calling?.tool_calls?.[0].function, stderr).toEqual({
    name: 'payment_status',
    arguments: { transaction_id: 'T1001' },
  });
  expect([result.content, next?.role], stderr).toEqual([{ status: 'Paid' }, 'assistant']);
  const { token_ids: ids } = await rendered(
    chat,
    '--tokenizer',
    model.folder,
    '--template',
    'server',
    ...served('llamacpp-raw'),
  );
  expect(calling.meta.usage.input_tokens).toBe(ids.length);
});

test('the server follows our grammars for JSON and for citation tags', async () => {
  const answer = async (keys) => {
    const chat = { temperature: 0, max_tokens: 60, messages: [user('Is the door green?')], ...keys };
    const { stdout, stderr, exitCode } = await run('run', chat, '--json', ...served('llamacpp-raw'));
    expect(exitCode, stderr).toBe(0);
    return JSON.parse(stdout).messages.at(-1).content;
  };
  const schema = { type: 'object', properties: { pass: { type: 'boolean' } }, required: ['pass'] };
  const verdict = await answer({ response_format: { type: 'json_schema', json_schema: { name: 'verdict', schema } } });
  expect(JSON.parse(verdict)).toEqual({ pass: expect.any(Boolean) });
  // The instruction's example cites a second source, which a small model would copy.
  const cited = await answer({ documents: ['The door is green.'] });
  console.log(cited);
  expect(cited).not.toContain('0:[1]>');
});

test("the server's /apply-template and /tokenize agree with us", async () => {
  const verified = await run('render', CHAT, '--verify', ...served('llamacpp'));
  expect(verified.exitCode, verified.stdout + verified.stderr).toBe(0);
  const ours = await rendered(CHAT, '--template', 'server', '--tokenizer', model.folder, ...served('llamacpp'));
  expect(await rendered(CHAT, '--tokenizer', 'server', ...served('llamacpp'))).toEqual(ours);
});

test("the model's folder, its GGUF file and its hf: name give one prompt", async () => {
  const fromFolder = await rendered(CHAT, '--template', model.folder);
  expect((await rendered(CHAT, '--template', model.gguf)).prompt).toBe(fromFolder.prompt);
  expect(await rendered(CHAT, '--template', `hf:${model.name}`)).toEqual(fromFolder);
});
