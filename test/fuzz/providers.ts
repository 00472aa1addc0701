// Each protocol's requests and streams.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { withEdits } from '../../src/chat/joined';
import { readChatFile } from '../../src/chat/read';
import { importText } from '../../src/convert/import';
import { createEndpoint } from '../../src/endpoints/endpoint';
import { parseDocument } from '../../src/json/parse';
import { printPretty } from '../../src/json/print';
import { lint } from '../../src/lint/lint';
import { standalone } from '../../src/load/loader';
import { resolveTarget } from '../../src/profiles/target';
import { chatOf } from '../support/chat';
import { converseEvents, eventStream, toolUseBlock } from '../support/cloud-replies';
import { mutationsOf, reshapingsOf } from './mutations';
import { REQUESTS } from './requests';
import { CHAT, REPLIES } from './samples';

const { signal } = new AbortController();

const AWS_EVENTS = converseEvents([
  [{ reasoningContent: { text: 'Hm.' } }, { reasoningContent: { signature: 's' } }],
  [{ text: 'Paid' }, { citation: { title: 'Terms', location: { documentChar: { documentIndex: 0 } } } }],
  toolUseBlock('a', 'status', '{"id":', '"T1"}'),
]);
const AWS_STREAMS = [AWS_EVENTS, [AWS_EVENTS[0], { throttlingException: { message: 'Slow down.' } }]];

/** A stream that is well framed, but whose events have values of the wrong type. */
function reshapedEvents(body) {
  const payload = /(?<=^(?:data: )?)\{.*\}$/gm;
  return reshapingsOf([body.match(payload).map((text) => JSON.parse(text))]).map((text) => {
    const events = JSON.parse(text);
    return body.replace(payload, () => JSON.stringify(events.shift()));
  });
}

/** A damaged frame fails its checksum at once, so the events are damaged first and framed afterwards. */
const reshapedFrames = reshapingsOf(AWS_STREAMS).map((text) =>
  eventStream(...JSON.parse(text).filter((event) => Object.keys(event ?? {}).length > 0)).toString('latin1'),
);

export const PROVIDER_TARGETS = {
  ...Object.fromEntries(
    REPLIES.map(({ endpoint, bodies }) => [
      `${endpoint} streams`,
      {
        texts: fc.oneof(
          mutationsOf(bodies, ['data: ', '\n\n']),
          ...bodies.filter((body) => !body.startsWith('\0')).map(reshapedEvents),
        ),
        check: async (text) => (await checkStream(Buffer.from(text), endpoint), checkImport(text)),
      },
    ]),
  ),
  'AWS frames': {
    texts: fc.oneof(
      mutationsOf(AWS_STREAMS.map((events) => eventStream(...events).toString('latin1'))),
      reshapedFrames,
    ),
    check: (text) => checkStream(Buffer.from(text, 'latin1'), 'bedrock'),
  },
  ...Object.fromEntries(
    Object.entries(REQUESTS).map(([api, request]) => [
      `${api} requests`,
      { texts: reshapingsOf([request]), check: checkRequest },
    ]),
  ),
};

/** Each finding lies inside the request, and each fix leaves it JSON. */
async function checkRequest(text) {
  const loaded = standalone(readChatFile(text));
  for (const { start, end, fixes } of await lint(loaded)) {
    assert(start <= end && end <= text.length);
    for (const fix of fixes) assert.deepEqual(withEdits(loaded, fix.edits()).own.json.problems, []);
  }
  await checkImport(text);
}

async function checkStream(bytes, endpoint) {
  const chat = chatOf(CHAT);
  const read = async (size) => {
    async function* body() {
      for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
    }
    const fetch = async () => ({ status: 200, headers: { get: () => null }, body: body() });
    const target = resolveTarget(chat, { endpoint, model: 'small', baseUrl: 'http://127.0.0.1:1' }).value;
    let last;
    for await (last of createEndpoint(target, { fetch, retries: false }).send(chat, signal));
    assert.equal(typeof (last.reply?.content ?? last.failure.message), 'string');
    return last.reply ? [last.reply.content, last.reply.reasoning, last.reply.calls] : 'failure';
  };
  assert.deepEqual(await read(37), await read(Infinity));
}

/** What is imported can be written as a file and read again, and a refusal has a place. */
export async function checkImport(text) {
  const imported = await importText(text);
  const records = imported.value?.kind === 'set' ? imported.value.records : [() => imported];
  for (const read of records) {
    const { ok, value, line, column } = await read();
    if (!ok) assert(line >= 1 && column >= 1);
    else if (value.kind === 'chat') assert.deepEqual(parseDocument(printPretty(value.root)).problems, []);
  }
}
