// The upstream replies here are synthetic.
import { expect, test } from 'vitest';
import { user } from '../support/chat';
import { chatfile, folderWith } from '../support/cli';
import { serving } from '../support/serving';
import { asking, capturing, started } from './support';

const prompted = (prompt, question = 'a', more = {}) => ({
  ...asking({ role: 'system', content: prompt }, user(question)),
  ...more,
});

/** Captures `[body, options]` pairs, and gives what the app got. */
async function recorded(requests, script) {
  const capture = await capturing(await serving(script));
  const replies = [];
  for (const request of requests) replies.push(await capture.post(...request));
  await capture.stop();
  return { replies, out: capture.out, serve: (...flags) => started(['serve', capture.out, ...flags]) };
}

test('gives every reply as it came: streamed, whole, refused, binary, and on other routes', async () => {
  const requests = [
    [prompted('p', 'a', { stream: true })],
    [prompted('p', 'b')],
    [prompted('p', 'b')],
    [{ input: 'a' }, { route: '/audio/speech' }],
    [undefined, { route: '/models', method: 'GET' }],
  ];
  const script = [
    '你好 😀',
    { status: 429, headers: { 'retry-after': '3' } },
    { text: 'B', whole: true },
    { body: Buffer.from([255, 0, 254]) },
  ];
  const { replies, serve } = await recorded(requests, script);
  const { post, stop } = await serve();
  for (const [i, request] of requests.entries()) {
    const { status, bytes, headers } = await post(...request);
    expect([status, bytes, headers['retry-after']]).toEqual([
      replies[i].status,
      replies[i].bytes,
      replies[i].headers['retry-after'],
    ]);
  }
  expect(await stop()).toMatchObject({ exitCode: 0, stderr: '' });
});

test('matches by value, and names the difference from the nearest request and what was never asked', async () => {
  const { serve } = await recorded([[prompted('Be brief.', 'a')], [prompted('Be brief.', 'b')]], ['A', 'B']);
  const { post, stop } = await serve();
  const { model, messages } = prompted('Be brief.', 'a');
  expect((await post(JSON.stringify({ messages, model }, null, 2))).status).toBe(200);
  const drift = await post(prompted('Be kind.', 'b'));
  expect(drift.status).toBe(400);
  expect(JSON.parse(drift.text).error.message).toMatch(
    /b\.recording\.json[^]*\/messages\/0\/content\n.*Be brief[^]*Be kind/,
  );
  expect((await post(prompted('Be brief.', 'a'), { route: '/responses' })).text).toContain('the route');
  expect(await stop()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/never asked for:\n.*b\.recording\.json \(1\)/),
  });
});

test('finds the nearest request among more than it compares', async () => {
  const questions = Array.from({ length: 110 }, (_, i) => `q${i}`);
  const { serve } = await recorded(
    questions.map((question) => [prompted('Be brief.', question)]),
    () => 'A',
  );
  const { post } = await serve();
  expect((await post(prompted('Be kind.', 'q99'))).text).toContain('q99.recording.json');
});

test('lets only what is named vary', async () => {
  const on = (date, rule, id) => prompted(`Today is ${date}. ${rule}`, 'a', { metadata: { id } });
  const { serve } = await recorded([[on('2026-03-02', 'Be brief.', 1)]], ['A']);
  const { post } = await serve('--vary', 'date', '--ignore', '/metadata/id');
  expect((await post(on('Friday, July 3, 2026', 'Be brief.', 2))).status).toBe(200);
  expect((await post(on('2026-03-02', 'Be kind.', 1))).status).toBe(400);
});

test('gives the replies to one question in their order, though each began a file', async () => {
  const answers = Array.from({ length: 11 }, (_, i) => ({ text: `Answer ${i}.`, whole: true }));
  const { replies, serve } = await recorded(
    answers.map(() => [prompted('p')]),
    answers,
  );
  const { post } = await serve();
  for (const { text } of replies) expect((await post(prompted('p'))).text).toBe(text);
});

test('prefers the very request to one that only varies from it', async () => {
  const requests = ['2027-01-01', '2027-01-02'].map((day) => [prompted('p', `Orders of ${day}?`)]);
  const { replies, serve } = await recorded(requests, ['Few.', 'Many.']);
  const { post } = await serve('--vary', 'date');
  expect((await post(...requests[1])).text).toBe(replies[1].text);
});

test('fails an app that swallows the error', async () => {
  const { out } = await recorded([[prompted('Be brief.')]], ['A']);
  const app = (prompt) =>
    `fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body: '${JSON.stringify(prompted(prompt))}' })`;
  const statusWith = async (prompt) =>
    (await chatfile(['serve', out, '--', process.execPath, '-e', app(prompt)])).exitCode;
  expect([await statusWith('Be brief.'), await statusWith('Be kind.')]).toEqual([0, 1]);
});

test('serves a test’s own recording', async () => {
  const cwd = folderWith({ 'a.chat.json': { ...asking(user('a')), endpoint: 'openai', expect: { contains: 'Hi' } } });
  const upstream = await serving(['Hi.']);
  await chatfile(['test', '.', '--record', ...upstream.flags], { cwd });
  const { post } = await started(['serve', 'a.chat.json'], { cwd });
  expect(await post(upstream.requests[0].body)).toMatchObject({
    status: 200,
    headers: { 'content-type': 'text/event-stream' },
  });
});

test.each([
  [{ 'a.chat.json': [] }, ['a.chat.json'], 'There is no recording'],
  [{ 'a.recording.json': '{' }, ['.'], 'Cannot read'],
  [{ 'a.recording.json': { version: 2, tests: {} } }, ['.', '--vary', '('], 'no regular expression'],
])('refuses %j', async (files, args, words) => {
  expect(await chatfile(['serve', ...args], { cwd: folderWith(files) })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(words),
  });
});
