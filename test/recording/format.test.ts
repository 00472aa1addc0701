import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ok } from '../../src/common/result';
import { parseValue } from '../../src/json/parse';
import { printJson } from '../../src/json/print';
import { ExchangeWriter } from '../../src/recording/exchange';
import { Recording } from '../../src/recording/recording';
import { folderWith } from '../support/cli';

const FACTS = { recorded: '2026-01-02T03:04:05.000', endpoint: 'openai', type: 'openai', time_ms: 1 };
const newPath = () => path.join(folderWith({}), 'a.recording.json');
const bytesOf = (exchange) => Buffer.concat(exchange.response().map((piece) => Buffer.from(piece)));
const event = (text, more = '') => `data: {"id":"a",${more}"delta":{"content":${JSON.stringify(text)}}}\n\n`;

/** Saves the traffic as one take, and reads it from the file again. */
async function stored(traffic, { secrets = [], turns } = {}) {
  const recording = new Recording(newPath());
  const writer = new ExchangeWriter(recording.shared, secrets);
  const exchanges = traffic.map(({ response = '', ...rest }) =>
    writer.write({ ...rest, response: Buffer.from(response) }),
  );
  recording.set('a', { ...FACTS, turns, exchanges });
  expect(await recording.save()).toEqual(ok(true));
  const read = (await Recording.open(recording.path)).value.get('a').value;
  return { exchanges: read.exchanges, text: readFileSync(recording.path, 'utf8') };
}

const bits = ['"', '\\', '\n', '\n\n', '\r\n', '😀', '中', '@0123456789abcd', '": "', '7', 'a long word '.repeat(9)];
const texts = fc.array(fc.constantFrom(...bits), { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));

test('a request comes back as the same JSON', async () => {
  const keys = fc.constantFrom('messages', '2', '1', '__proto__', '$text', '$list', '$entries', '@0123456789abcd');
  const members = (value) => fc.uniqueArray(fc.tuple(keys, value), { selector: ([key]) => key, maxLength: 4 });
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('1.0', '12345678901234567890', 'null', '"@0123456789abcd"', '"\\ud800"', '[]'),
      texts.map((text) => JSON.stringify(text)),
      texts.map((text) => JSON.stringify(JSON.stringify({ text }))),
      fc.array(tie('json'), { maxLength: 20, size: 'max' }).map((items) => `[${items}]`),
      members(tie('json')).map((entries) => `{${entries.map(([key, value]) => `"${key}":${value}`)}}`),
    ),
  }));
  const requests = fc.sample(json, { seed: 1, numRuns: 150 });
  const { exchanges } = await stored(requests.map((request) => ({ request })));
  expect(exchanges.map((exchange) => printJson(exchange.request()))).toEqual(requests);
});

test('a reply comes back as the same bytes: streamed, whole or binary', async () => {
  const streams = fc
    .array(texts, { maxLength: 8 })
    .map((parts) => parts.map((text, i) => event(text, `"n":${i},`)).join(''));
  const bodies = [
    ...fc.sample(fc.oneof(streams, texts, fc.uint8Array()), { seed: 2, numRuns: 200 }),
    event('same').repeat(5),
    ['\\u4e2d', 'b', '\\/'].map((text) => `{"text": "${text}"}\n`).join(''),
    ['\ud83d', '\ude00', '!'].map((text) => event(text)).join(''),
    `\uFEFF${event('a')}data: {"cut": "off`,
  ];
  const { exchanges } = await stored(bodies.map((response) => ({ response })));
  expect(exchanges.map((exchange) => bytesOf(exchange).toString('hex'))).toEqual(
    bodies.map((body) => Buffer.from(body).toString('hex')),
  );
});

test('an app’s own request keeps its method, route, status and the headers that matter, but no secret', async () => {
  const headers = new Headers({ 'content-type': 'text/plain', 'retry-after': '2', 'set-cookie': 'session' });
  const { exchanges, text } = await stored(
    [
      {
        method: 'GET',
        route: '/models?key=hunter2hunter2',
        status: 429,
        headers,
        response: 'Slow down, hunter2hunter2',
      },
      { request: '{"note":"hunter2hunter2"}', response: Buffer.from('\xff hunter2hunter2', 'latin1') },
    ],
    { secrets: ['hunter2hunter2'] },
  );
  expect(exchanges[0].facts).toMatchObject({ method: 'GET', route: '/models?key=***', status: 429 });
  expect(exchanges[0].facts.headers).toEqual({ 'content-type': 'text/plain', 'retry-after': '2' });
  expect([bytesOf(exchanges[1]).length, exchanges[1].facts.error]).toEqual([
    0,
    expect.stringContaining('held a secret'),
  ]);
  expect(text).not.toContain('hunter2');
});

const passage = (name) => `${name} ${Array.from({ length: 60 }, (_, i) => `${name.length * i} and`).join(' ')}`;

test('a document is held once, also inside prompts and results that differ around it', async () => {
  const documents = ['alpha', 'epsilon', 'omicrons'].map(passage);
  const prompts = [0, 1, 2].map(
    (i) =>
      `<user>${i}\n${[...documents.slice(i), ...documents.slice(0, i)].join('\n')}\n<tool>${JSON.stringify({ text: documents[i] + '\n' })}`,
  );
  const { text } = await stored(prompts.map((prompt) => ({ request: JSON.stringify({ prompt }) })));
  expect(text.match(/alpha|epsilon|omicrons/g).sort()).toEqual(['alpha', 'epsilon', 'omicrons']);
});

test('an answer is held once, where a reviewer reads it', async () => {
  const answer = passage('answer');
  const response = answer
    .match(/.{1,4}/g)
    .map((text) => event(text))
    .join('');
  const request = JSON.stringify({ messages: [{ role: 'assistant', content: answer }] });
  const { text, exchanges } = await stored([{ response }, { request }], { turns: [{ user: 'Hi', calls: [], answer }] });
  expect([text.split(answer).length - 1, JSON.parse(text).tests.a.turns[0].answer]).toEqual([1, answer]);
  expect([bytesOf(exchanges[0]).toString(), exchanges[1].request()]).toEqual([response, parseValue(request)]);
});

test('a verdict on a claim outlasts a change in how the judge is asked, but not one in the claim', async () => {
  const question = (claim, version) => ({ statement: 'It is paid.', claim, instruction: version, data: () => version });
  const { verdicts } = new Recording(newPath());
  await verdicts.remembering(async () => ok({ pass: true }), 'judge')(question('claim-1', 'older'));
  expect(verdicts.get(question('claim-1', 'newer'), 'judge').value.pass).toBe(true);
  expect(verdicts.get(question('claim-2', 'older'), 'judge')).toBeUndefined();
  expect(verdicts.get(question('claim-1', 'older'), 'another judge')).toBeUndefined();
});

test('writers keep each other’s takes and verdicts, and drop values that nothing uses', async () => {
  const file = newPath();
  const question = (name) => ({ statement: name, instruction: name, data: () => passage('data') });
  async function record(name, said) {
    const recording = new Recording(file);
    const exchange = new ExchangeWriter(recording.shared, []).write({
      request: passage(said),
      response: Buffer.alloc(0),
    });
    recording.set(name, { ...FACTS, exchanges: [exchange] });
    await recording.verdicts.remembering(async () => ok({ pass: true }), 'judge')(question(name));
    return recording.save();
  }
  await Promise.all([record('a', 'older'), record('b', 'other')]);
  await record('a', 'newer');
  const { names, verdicts } = (await Recording.open(file)).value;
  expect([names.sort(), verdicts.get(question('b'), 'judge').value.pass]).toEqual([['a', 'b'], true]);
  expect(verdicts.get(question('b'), 'another judge')).toBeUndefined();
  expect(
    readFileSync(file, 'utf8')
      .match(/older|other|newer|data/g)
      .sort(),
  ).toEqual(['newer', 'other']);
});
