import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { assistant, call, calling, tool, user } from '../support/chat';
import { chatfile, folderWith, projectRoot } from '../support/cli';
import { startModelServer } from '../support/model-server';

const TEMPLATE = path.join(projectRoot, 'test/support/chatml-tools.jinja');
const FOLDER = '我的 文件';

const CHAT = {
  messages: [user('Has 007 been paid, Zoë?'), calling(call('abcdefghi', 'pay', { order_id: '007' }))],
  tools: [tool('pay', { order_id: { type: 'string' } })],
  handlers: { pay: { table: '付款 表.csv' } },
};
const TABLE = 'order_id,status\n7,Late\n007,Payé\n';
const RECORDS = ['007', 'Café'].map((answer) => JSON.stringify({ messages: [user('?'), assistant(answer)] }));

const onWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
const capitalised = (text) =>
  text.replace(/"(user|assistant)"/g, (_, role) => `"${role[0].toUpperCase()}${role.slice(1)}"`);

/** Runs commands on the first of the files, which are in a folder with a space and Chinese in its name. */
function savedAs(files) {
  const cwd = folderWith(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${FOLDER}/${name}`, text])));
  const file = path.join(FOLDER, Object.keys(files)[0]);
  const on = (command, ...args) => chatfile([command, file, ...args], { cwd });
  return Object.assign(on, { cwd, file });
}

/** The messages that a run sends to the model. */
async function sentBy(on) {
  const server = await startModelServer(['Yes.']);
  onTestFinished(server.close);
  expect((await on('run', '--base-url', server.baseUrl)).exitCode).toBe(0);
  return server.requests[0].body.messages;
}

const rulesIn = async (on) => JSON.parse((await on('check', '--json')).stdout).map(({ rule }) => rule);

describe('a chat file', () => {
  const text = JSON.stringify(CHAT, null, 2);

  it.each([
    ['from Windows', onWindows(text), []],
    ['in UTF-16, as PowerShell writes it', Buffer.from(onWindows(text), 'utf16le'), []],
    ['with capitals in its roles', capitalised(text), ['role-spelling', 'role-spelling']],
  ])('%s', async (_, saved, rules) => {
    const on = savedAs({ '订单 1.chat.json': saved, '付款 表.csv': TABLE });
    expect(await rulesIn(on)).toEqual(rules);
    expect((await sentBy(on)).map(({ role }) => role)).toEqual(['user', 'assistant', 'tool']);
    expect(JSON.parse((await on('convert')).stdout)).toEqual(CHAT);
    const clean = await savedAs({ 'a.chat.json': text })('render', '--template', TEMPLATE);
    expect(clean.stdout).toContain('<|im_start|>user\nHas 007 been paid, Zoë?');
    expect((await on('render', '--template', TEMPLATE)).stdout).toBe(clean.stdout);
  });

  it('in a local code page is refused, with the cause', async () => {
    const on = savedAs({ 'a.chat.json': Buffer.from(text, 'latin1') });
    for (const command of ['check', 'render', 'run', 'convert']) {
      const { exitCode, all } = await chatfile([command, on.file], { cwd: on.cwd, all: true });
      expect([exitCode, all]).toEqual([2, expect.stringContaining('save it as UTF-8')]);
    }
  });
});

describe('a JSONL set', () => {
  const converted = `${RECORDS.join('\n')}\n`;

  it('from Windows, with empty lines and no last line end', async () => {
    const on = savedAs({ '训练 集.jsonl': onWindows(`\n${RECORDS.join('\n\n')}`) });
    expect(await rulesIn(on)).toEqual([]);
    expect((await on('convert')).stdout).toBe(converted);
    const lines = (await on('render', '--template', TEMPLATE)).stdout.trim().split('\n');
    expect(lines.map((line) => /assistant\n(.*?)</.exec(JSON.parse(line).prompt)[1])).toEqual(['007', 'Café']);
  });

  it.each([
    ['in UTF-16, as PowerShell writes it', Buffer.from(onWindows(converted), 'utf16le')],
    ['with capitals in its roles', capitalised(converted)],
    ['in a code fence', `\`\`\`json\n${converted}\`\`\`\n`],
    ['with bare carriage returns', RECORDS.join('\r')],
    ['as one list', `[${RECORDS.join(',\n')}]`],
  ])('%s converts', async (_, saved) => {
    expect((await savedAs({ 'set.jsonl': saved })('convert')).stdout).toBe(converted);
  });
});

describe('a table', () => {
  it.each([
    ['from Windows, with semicolons', onWindows(TABLE.replaceAll(',', ';'))],
    [
      'with a title, empty rows and another spelling of its header',
      'Payments in May,\n,\n Order ID ,status\n\n7,Late\n,\n007,Payé\n',
    ],
  ])('%s', async (_, table) => {
    const on = savedAs({ 'a.chat.json': CHAT, '付款 表.csv': table });
    expect((await sentBy(on))[2].content).toBe('[{"order_id": "007", "status": "Payé"}]');
    expect((await on('convert', '--to', 'python')).stdout).toContain('"rows": [["7", "Late"], ["007", "Payé"]]');
  });
});

describe('a document', () => {
  it('from Windows', async () => {
    const on = savedAs({
      'a.chat.json': { messages: [user('?')] },
      '假 期.md': onWindows('# Leave\n\nAgent 007 gets 25 days.\n'),
    });
    await chatfile(['documents', path.join(FOLDER, '假 期.md'), '--into', on.file], { cwd: on.cwd });
    const { documents } = JSON.parse(readFileSync(path.join(on.cwd, on.file), 'utf8'));
    expect(documents).toEqual([
      { title: 'Leave', text: '# Leave\n\nAgent 007 gets 25 days.', origin: '假 期.md#L1-L3' },
    ]);
    expect(await rulesIn(on)).toEqual([]);
    expect((await sentBy(on))[0].content).toContain('# Leave\n\nAgent 007 gets 25 days.');
    expect(JSON.parse((await on('convert', '--to', 'cohere')).stdout).documents[0].data).toEqual(documents[0]);
  });
});
