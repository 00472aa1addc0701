import { expect, onTestFinished, test } from 'vitest';
import { call, calling, result, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { startDownloadServer } from '../support/download-server';
import { startModelServer } from '../support/model-server';
import { modelFiles, startHub } from '../support/models';

const HI = { messages: [user('Hi')] };
const PROMPT = '<s><|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n';

function render(chat, args, files = {}, env = {}) {
  return chatfile(['render', 'a.chat.json', ...args], { cwd: folderWith({ 'a.chat.json': chat, ...files }), env });
}

test('prints the prompt and nothing else', async () => {
  expect(await render(HI, ['--template', 'm'], modelFiles('m/'))).toMatchObject({
    exitCode: 0,
    stdout: PROMPT,
    stderr: '',
  });
});

test('--json gives a span for each value, and token ids', async () => {
  const { stdout } = await render([user('a"b')], ['--json', '--template', '.t.jinja', '--tokenizer', 'm'], {
    ...modelFiles('m/'),
    '.t.jinja': '{{ bos_token }}{{ messages[0].content | tojson }}',
  });
  expect(JSON.parse(stdout)).toEqual({
    prompt: '<s>"a\\"b"',
    spans: [{ start: 4, end: 8, pointer: '/0/content' }],
    token_ids: [0, 7, 70, 65, 7, 71, 7],
  });
});

test('an endpoint shows the chat as sent, unless --as-written', async () => {
  const chat = {
    endpoint: 'mistral',
    template: 'mistral-v11',
    messages: [user('Q'), calling(call('1', 'f')), result('1', 'R')],
  };
  expect((await render(chat, [])).stdout).toContain('[CALL_ID]call00000');
  expect((await render(chat, ['--as-written'])).stdout).toContain('[CALL_ID]1[');
});

test.each([
  [{ messages: [{ role: ' User', content: 'Hi' }] }, 'user:Hi.'],
  [{ messages: [{ role: 'ipython', content: 'Hi' }], grounding: 'native' }, 'ipython:Hi.'],
  [{ ...HI, continue_final_message: true }, 'user:Hi'],
  [{ ...HI, grounding: 'enabled' }, 'user:Hi.enabled'],
])('%j gives %s', async (chat, stdout) => {
  const template = '{{ messages[0].role }}:{{ messages[0].content }}.{{ grounding }}';
  expect(await render({ ...chat, chat_template: template }, [])).toMatchObject({ exitCode: 0, stdout });
});

test('--request prints the body, with no key', async () => {
  const { stdout } = await render(HI, ['--request', '--endpoint', 'mistral', '--model', 'm']);
  expect(JSON.parse(stdout)).toMatchObject({ model: 'm', messages: HI.messages });
});

test.each([
  [{ chat_template: "{{ raise_exception('No.') }}" }, 1, 'refuses this chat: No.'],
  [{ chat_template: '{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}' }, 1, 'was stopped'],
  [{}, 2, 'pass --template'],
  [{ template: 'mistral-v3#rag' }, 2, 'has no named templates'],
  [{ chat_template: '{{ 1 }}', messages: [{ role: 'usr' }] }, 2, 'must be one of'],
  [{ template: 'mistral-v3', grounding: 'native', messages: [{ role: 'ipython' }] }, 1, 'must be one of'],
  [{ template: 'gone.jinja' }, 2, 'no such file'],
  [{ template: '../outside.jinja' }, 2, '--trust'],
])('%j exits %i', async (keys, exitCode, words) => {
  expect(await render({ ...HI, ...keys }, [])).toMatchObject({
    exitCode,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});

test('a data set gives a line for each record, and goes on after a bad one', async () => {
  const cwd = folderWith({
    'set.jsonl': [JSON.stringify(HI), '{"messages": [', '', JSON.stringify([user('Bye')])].join('\r\n'),
  });
  const { stdout, exitCode } = await chatfile(['render', 'set.jsonl', '--template', 'mistral-v13'], { cwd });
  const lines = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines).toMatchObject([
    { prompt: '<s>[INST]Hi[/INST]' },
    { error: expect.any(String), line: 2 },
    { prompt: '<s>[INST]Bye[/INST]' },
  ]);
  expect(exitCode).toBe(1);
});

test('hf: is downloaded by render and not by check, then works offline; the token stays with the hub', async () => {
  const hub = await startHub({
    ...modelFiles(''),
    'chat_template.jinja': 'main',
    'additional_chat_templates/rag.jinja': 'rag',
  });
  onTestFinished(hub.close);
  const cwd = folderWith({ 'a.chat.json': { ...HI, template: 'hf:org/gated#rag' } });
  const run = (command, token = '') =>
    chatfile([command, 'a.chat.json'], { cwd, env: { HF_ENDPOINT: hub.origin, XDG_CACHE_HOME: cwd, HF_TOKEN: token } });
  expect(await run('check')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('has not been downloaded') });
  expect(hub.requests).toEqual([]);
  expect(await run('render')).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/is gated.*HF_TOKEN/) });
  expect(await run('render', 'hf_right')).toMatchObject({
    stdout: 'rag',
    stderr: expect.stringContaining('Downloading tokenizer.json'),
  });
  expect(hub.requests.find(({ url }) => url === '/blob')).toEqual({ url: '/blob', token: undefined });
  hub.close();
  expect(await run('render')).toMatchObject({ stdout: 'rag', stderr: '' });
});

test('hf: takes the token of "hf auth login", waits out a 429, and heeds HF_HUB_OFFLINE', async () => {
  const files = { '/org/a/resolve/main/chat_template.jinja': 'fetched' };
  const hub = await startDownloadServer(
    files,
    (_, response) => hub.requests.length === 1 && response.writeHead(429, { 'retry-after': '0' }).end(),
  );
  onTestFinished(hub.close);
  const cwd = folderWith({
    'a.chat.json': HI,
    'huggingface/token': 'hf_saved\r\n',
    'huggingface/hub/models--org--b/refs/main': 'abc',
    'huggingface/hub/models--org--b/snapshots/abc/chat_template.jinja': 'from transformers',
  });
  const render = (template, offline, ...flags) =>
    chatfile(['render', 'a.chat.json', '--template', template, ...flags], {
      cwd,
      env: { HF_ENDPOINT: hub.origin, XDG_CACHE_HOME: cwd, HF_HUB_OFFLINE: offline },
    });
  expect((await render('hf:org/a', '1')).stderr).toContain('HF_HUB_OFFLINE is set');
  expect((await render('hf:org/b', 'true')).stdout).toBe('from transformers');
  expect(hub.requests).toEqual([]);
  expect((await render('hf:org/a', '0')).stdout).toBe('fetched');
  expect(hub.requests.splice(0)[1].authorization).toBe('Bearer hf_saved');
  expect([(await render('hf:org/a', '1', '--refresh')).stdout, hub.requests]).toEqual(['fetched', []]);
});

test("--verify prints a diff against the server's prompt", async () => {
  const server = await startModelServer([
    { body: { prompt: '[INST]Hi[/INST]' } },
    { body: { prompt: '[INST] Hi[/INST]' } },
  ]);
  onTestFinished(server.close);
  const args = ['--verify', '--template', 'mistral-v13', '--endpoint', 'llamacpp', '--base-url', server.baseUrl];
  expect(await render(HI, args)).toMatchObject({ exitCode: 0, stdout: '' });
  expect(await render(HI, args)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('+[INST] Hi[/INST]') });
  expect(server.requests[0]).toMatchObject({ url: '/apply-template', body: HI });
});
