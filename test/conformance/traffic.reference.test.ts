// Real requests and their replies, as other projects recorded them. To cover a protocol, add it to traffic/protocols.ts.
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyChange } from '../../src/chat/change';
import { openSource } from '../../src/convert/data-set';
import { changesForReply } from '../../src/endpoints/reply-changes';
import { printJson } from '../../src/json/print';
import { PROFILES } from '../../src/profiles/profiles';
import { replaying, requestFor, send } from '../endpoints/support';
import { chatOf } from '../support/chat';
import { PROTOCOLS } from './traffic/protocols';
import { bytesOf, continues, normalised, ROWS, squeezed, unsigned } from './traffic/rows';
import { list, parsed } from './traffic/said';

const NO_SERVER = { baseUrl: 'http://127.0.0.1:1/v1' };
/** A longer reply is cut at random places only. */
const CUT_AT_EVERY_BYTE = 4000;

const ofKind = (sayings, ...kinds) => sayings.filter(([kind]) => kinds.includes(kind));

async function converted(bytes) {
  const imported = await openSource({ bytes: Buffer.from(bytes) });
  if (!imported.ok) throw new Error(imported.message);
  return JSON.parse(printJson(imported.value.root));
}

function expectReply(row, text, calls) {
  const read = calls.map(({ name, arguments: args }) => ({ name, arguments: parsed(args || '{}') ?? {} }));
  expect({ text: squeezed(text), calls: read }).toEqual({ ...row.expected, text: squeezed(row.expected.text) });
}

/** The rows that fail, each with the start of its reason. */
async function missesAmong(rows, check) {
  expect(rows.length).toBeGreaterThan(0);
  const misses = [];
  for (const row of rows) {
    await check(row).catch(({ message, actual, expected }) => {
      const values = actual ? JSON.stringify(firstDifference(actual, expected)).slice(0, 400) : message;
      misses.push(`${row.id}: ${values}`);
    });
  }
  return misses;
}

function firstDifference(actual, expected) {
  const differs = (key) => !isDeepStrictEqual(actual[key], expected[key]);
  const areObjects = [actual, expected].every((value) => value && typeof value === 'object');
  const key = areObjects ? Object.keys({ ...actual, ...expected }).find(differs) : undefined;
  return key === undefined ? { actual, expected } : firstDifference(actual[key], expected[key]);
}

describe.each(Object.entries(PROTOCOLS))('recorded %s traffic', { timeout: 120_000 }, (name, protocol) => {
  const rows = ROWS.filter((row) => row.protocol === name);
  const accepted = rows.filter((row) => row.status === 200);
  const answered = rows.filter((row) => row.expected);
  const endpointOf = (row) => protocol.byVendor?.[row.vendor] ?? protocol.endpoint;
  const said = (request) => normalised(protocol.said(request));
  const chatIn = async (row) => {
    const file = await converted(JSON.stringify(row.request));
    // Some APIs name the model only in the URL.
    const inPath = /\/models?\/(.+)(?::[a-zA-Z]+|\/converse)/.exec(row.path)?.[1];
    return { model: inPath && decodeURIComponent(inPath), ...file, endpoint: undefined };
  };
  const run = (row, file, bytes, cuts) => send(endpointOf(row), file, replaying(bytes, cuts));
  // Where an endpoint is not known to take images in a result, they are moved to a message of the user's on purpose.
  const keepsItsMedia = (row) =>
    PROFILES[endpointOf(row)].mediaIn?.includes('tool') ||
    !ofKind(said(row.request), 'result').some(([, value]) => list(value).some((part) => part?.image_url));
  const saidBy = (row, file) => said(requestFor(endpointOf(row), file, NO_SERVER).json);

  test('convert reads every reply', async () => {
    const misses = await missesAmong(answered, async (row) => {
      const { content = '', tool_calls: calls } = (await converted(bytesOf(row))).messages.at(-1);
      const text = typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('');
      expectReply(
        row,
        text,
        list(calls).map((call) => call.function),
      );
    });
    expect(misses).toEqual([]);
  });

  test('a run reads every reply, however its bytes arrive', async () => {
    const cuttings = fc.sample(fc.array(fc.nat(), { minLength: 150, maxLength: 200 }), { seed: 1, numRuns: 2 });
    const misses = await missesAmong(answered, async (row) => {
      const [file, bytes] = [await chatIn(row), bytesOf(row)];
      const { reply, failure } = await run(row, file, bytes, []);
      expect(failure?.message).toBeUndefined();
      expectReply(row, reply.content, reply.calls);
      for (const cuts of bytes.length <= CUT_AT_EVERY_BYTE ? [[...bytes.keys()]] : cuttings)
        expect((await run(row, file, bytes, cuts)).reply).toEqual(reply);
    });
    expect(misses).toEqual([]);
  });

  test('a reply that breaks off is a failure, unless all that it says has come', async () => {
    const misses = await missesAmong(answered, async (row) => {
      const [file, bytes] = [await chatIn(row), bytesOf(row)];
      for (const share of [0.2, 0.5, 0.8, 0.95]) {
        const { reply } = await run(row, file, bytes.subarray(0, Math.floor(bytes.length * share)), []);
        if (reply) expectReply(row, reply.content, reply.calls);
      }
    });
    expect(misses).toEqual([]);
  });

  test('convert keeps every call and result of a request', async () => {
    const misses = await missesAmong(rows, async (row) => {
      const { messages } = await chatIn(row);
      const held = said(row.request);
      expect({
        calls: messages.flatMap((message) => list(message.tool_calls)).length,
        results: messages.filter(({ role }) => role === 'tool').length,
      }).toEqual({ calls: ofKind(held, 'call').length, results: ofKind(held, 'result').length });
    });
    expect(misses).toEqual([]);
  });

  test('an imported request is sent as it was', async () => {
    const misses = await missesAmong(accepted.filter(keepsItsMedia), async (row) => {
      expect(saidBy(row, await chatIn(row))).toEqual(said(row.request));
    });
    expect(misses).toEqual([]);
  });

  test('after a reply, the next request says what the recorded one said', async () => {
    const nextOf = (row) => accepted.find(({ id }) => id === row.id.replace(/\d+$/, (n) => Number(n) + 1));
    const misses = await missesAmong(
      answered.filter(nextOf).filter((row) => continues(protocol, row, nextOf(row)) && keepsItsMedia(nextOf(row))),
      async (row) => {
        const [file, next] = [await chatIn(row), await chatIn(nextOf(row))];
        const { reply } = await run(row, file, bytesOf(row), []);
        const chat = chatOf(file);
        const { messages } = JSON.parse(printJson(changesForReply(chat, reply).reduce(applyChange, chat).root));
        // The user's side comes from the recording, with the ids that our own reply gave its calls.
        const [theirs, ...rest] = next.messages.slice(messages.length - 1);
        const ids = new Map(list(theirs.tool_calls).map(({ id }, i) => [id, messages.at(-1).tool_calls[i].id]));
        const added = rest.map((one) => ({ ...one, tool_call_id: ids.get(one.tool_call_id) ?? one.tool_call_id }));
        const ours = saidBy(row, { ...next, messages: [...messages, ...added] });
        const recorded = said(nextOf(row).request);
        // Some clients drop signatures. Where this one sent the reply's back, ours must be in the same places.
        const sendsAll = ofKind(recorded, 'signature').length >= ofKind(ours, 'signature').length;
        expect(sendsAll ? ours : unsigned(ours)).toEqual(sendsAll ? recorded : unsigned(recorded));
      },
    );
    expect(misses).toEqual([]);
  });
});
