import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { assistant, call, calling, result, user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { startModelServer } from '../support/model-server';

const POLICY = 'We are open daily. Refunds take 5 days. Shipping takes 30 days.';
const PARAPHRASE = '<co>You get your money back in 5 days</co: 0:[0]>.';
const verdict = (pass, reason = 'So it says.') => JSON.stringify({ reason, pass });

async function project(answer, script = [], more = {}, files = {}) {
  const server = await startModelServer(script);
  onTestFinished(server.close);
  const chat = {
    endpoint: 'llamacpp',
    model: 'own',
    documents: [POLICY],
    messages: [user('How long?'), assistant(answer)],
    ...more,
  };
  const cwd = folderWith({ 'a.chat.json': JSON.stringify(chat, null, 2), ...files });
  const file = path.join(cwd, 'a.chat.json');
  const run = (command, ...flags) =>
    chatfile([command, 'a.chat.json', '--base-url', server.baseUrl, ...flags], { cwd });
  const list = async (...flags) => JSON.parse((await run('citations', '--json', ...flags)).stdout);
  const replace = (from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
  return { cwd, file, run, list, replace, requests: server.requests };
}

test('gives the evidence for a paraphrase, and asks nobody', async () => {
  const { list, requests, cwd } = await project(PARAPHRASE);
  const [claim] = await list();
  expect(claim).toMatchObject({ message: 1, cited: true, sources: ['/documents/0'], support: 'unknown', by: 'words' });
  expect(claim.evidence[0]).toEqual({ pointer: '/documents/0', start: 19, end: 39 });
  expect([requests.length, existsSync(path.join(cwd, 'a.recording.json'))]).toEqual([0, false]);
});

test('shows the sentence of a span only if that is what is doubted', async () => {
  const { run } = await project('Refunds take <co>5 days</co: 0:[0]>. Repairs take <co>5 days</co: 0:[0]>.');
  expect((await run('citations')).stdout.match(/^\w+ +message.*/gm)).toEqual([
    'supported    message 1  "5 days"',
    'unknown      message 1  "5 days" in "Repairs take 5 days."',
  ]);
});

test('evidence in another file names that file', async () => {
  const { list } = await project(PARAPHRASE, [], { documents: [{ $file: 'policy.md' }] }, { 'policy.md': POLICY });
  expect((await list())[0].evidence[0]).toEqual({ file: 'policy.md', pointer: '', start: 19, end: 39 });
});

describe('--judge', () => {
  test('asks once, and the verdict lasts until the claim or the source changes', async () => {
    const { list, replace, requests, cwd } = await project(`<co>Refunds take 5 days</co: 0:[0]>. ${PARAPHRASE}`, () =>
      verdict(true),
    );
    const judged = await list('--judge', '--judge-model', 'big');
    expect(judged).toMatchObject([{ by: 'words' }, { support: 'supported', by: 'judge', reason: 'So it says.' }]);
    expect(requests.map(({ body }) => body.model)).toEqual(['big']);
    expect(requests[0].body.messages[1].content).toContain('Refunds take 5 days.');
    expect(await list()).toEqual(judged);
    expect(await list('--judge', '--judge-model', 'big')).toEqual(judged);
    expect(requests).toHaveLength(1);

    replace('open daily', 'closed');
    expect((await list())[1]).toMatchObject({ support: 'unknown', by: 'words' });
    await list('--judge', '--judge-model', 'big');
    expect(Object.keys(JSON.parse(readFileSync(path.join(cwd, 'a.recording.json'), 'utf8')).verdicts)).toHaveLength(1);
    replace('money', 'cash');
    expect((await list())[1].support).toBe('unknown');
  });

  test("a test's verdict shows on the same claim in the file, until the source changes", async () => {
    const model = ({ body }) => (body.response_format ? verdict(true) : PARAPHRASE);
    const { list, run, replace, requests } = await project(PARAPHRASE, model, { expect: { grounded: true } });
    expect((await run('test', '--record')).exitCode).toBe(0);
    expect((await list())[0]).toMatchObject({ support: 'supported', by: 'judge', reason: 'So it says.' });
    expect(requests).toHaveLength(2);
    replace('open daily', 'closed');
    expect((await list())[0]).toMatchObject({ support: 'unknown', by: 'words' });
  });

  test('check follows the kept verdicts', async () => {
    const answer = `Together they take <co>35 days</co: 0:[0]>. ${PARAPHRASE}`;
    const { list, replace, cwd } = await project(answer, [verdict(true), verdict(false, 'No money is named.')]);
    const findings = async () => (await chatfile(['check', 'a.chat.json'], { cwd })).stdout.match(/un\w+-citation/g);
    expect(await findings()).toEqual(['unmatched-citation']);
    await list('--judge');
    expect(await findings()).toEqual(['unsupported-citation']);
    replace('open daily', 'closed');
    expect(await findings()).toEqual(['unmatched-citation']);
  });

  test('another judge is asked anew', async () => {
    const { list } = await project(PARAPHRASE, [verdict(true), verdict(false)]);
    await list('--judge');
    expect(await list('--judge', '--judge-model', 'big')).toMatchObject([{ support: 'unsupported', by: 'judge' }]);
  });

  test('a reply that is no verdict fails, and the other verdicts are kept', async () => {
    const { run, list } = await project(`${PARAPHRASE} <co>Parcels need a month</co: 0:[0]>.`, ['Yes!', verdict(true)]);
    const { exitCode, stderr } = await run('citations', '--judge');
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('The judge gave no verdict on "You get')]);
    expect((await list()).map(({ support }) => support)).toEqual(['unknown', 'supported']);
  });

  test('Ctrl-C keeps the verdicts so far', async () => {
    let onSecond;
    const second = new Promise((resolve) => (onSecond = resolve));
    const script = (_, i) => (i === 0 ? verdict(true) : (onSecond(), new Promise(() => {})));
    const { run, list } = await project(`${PARAPHRASE} <co>Parcels need a month</co: 0:[0]>.`, script);
    const running = run('citations', '--judge');
    await second;
    running.kill('SIGINT');
    expect((await running).exitCode).toBe(1);
    expect((await list()).map(({ support }) => support)).toEqual(['supported', 'unknown']);
  });

  test('naming a judge does not ask it', async () => {
    const { run } = await project(PARAPHRASE);
    expect(await run('citations', '--judge-model', 'big')).toMatchObject({ exitCode: 2 });
  });
});

describe('uncited sentences', () => {
  const ANSWER = 'Hello! Refunds take 5 days. Parcels need 30 days for shipping. It costs $400. Anything else?';

  test('--claims lists them', async () => {
    const { list } = await project(ANSWER);
    expect(await list()).toEqual([]);
    expect((await list('--claims')).map(({ cited, support }) => [cited, support])).toEqual([
      [false, 'supported'],
      [false, 'unknown'],
      [false, 'unmatched'],
    ]);
  });

  test('--add cites those that are supported, and a verdict outlasts it', async () => {
    const script = ({ text }) => verdict(text.includes('Parcels'));
    const { run, list, file } = await project(ANSWER, script);
    const content = () => JSON.parse(readFileSync(file, 'utf8')).messages[1].content;
    await run('citations', '--add');
    expect(content()).toBe(ANSWER.replace(/Refunds.*?\./, '<co>$&</co: 0:[0]>'));
    await run('citations', '--add', '--judge');
    expect(content()).toBe(ANSWER.replace(/(?:Refunds|Parcels).*?\./g, '<co>$&</co: 0:[0]>'));
    expect(await list()).toMatchObject([{ support: 'supported' }, { support: 'supported', by: 'judge' }]);
  });
});

test('with a search handler, it says what became of the passage', async () => {
  const retrieved = { title: 'Refunds', text: 'Refunds take 5 days.', origin: 'kb/refunds.md#L1' };
  const messages = [
    user('Terms?'),
    calling(call('a', 'search', { query: 'refunds' })),
    result('a', [retrieved]),
    assistant('Refunds take 50 days. The warranty lasts 9 years. Laptops cost $400.'),
  ];
  const files = { 'kb/refunds.md': retrieved.text, 'kb/warranty.md': 'The warranty lasts 2 years.' };
  const { list, run } = await project(
    '',
    [],
    { documents: undefined, handlers: { search: { search: 'kb' } }, messages },
    files,
  );
  expect((await list('--claims')).map(({ retrieval }) => retrieval)).toEqual([
    { passage: 'ignored', origin: 'kb/refunds.md#L1', text: 'Refunds take 5 days.' },
    { passage: 'missed', origin: 'kb/warranty.md#L1', text: 'The warranty lasts 2 years.' },
    { passage: 'nowhere' },
  ]);
  expect((await run('citations', '--claims')).stdout).toContain('in the folder and missed: kb/warranty.md#L1');
});

test('a test records the verdict on a paraphrase, and replays it', async () => {
  const more = { messages: [user('How long?')], expect: { grounded: true } };
  const { run, requests } = await project('', [PARAPHRASE, verdict(true)], more);
  expect((await run('test', '--record')).exitCode).toBe(0);
  expect([(await run('test')).exitCode, requests.length]).toEqual([0, 2]);
});
