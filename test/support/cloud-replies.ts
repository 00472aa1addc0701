// Synthetic replies of Gemini and Bedrock, written with none of our code.
import { crc32 } from 'node:zlib';

/** One event of Gemini's stream, or with a `finishReason` also a whole reply. */
export const geminiEvent = (parts, more = {}) => ({ candidates: [{ content: { role: 'model', parts }, ...more }] });
export const geminiReply = (...parts) => geminiEvent(parts, { finishReason: 'STOP' });

const uint32 = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');

/** Amazon's binary stream of these events, each written as `{NAME: payload}`. */
export function eventStream(...events) {
  return Buffer.concat(events.map((event) => frame(...Object.entries(event)[0])));
}

function frame(name, payload) {
  const kind = name.endsWith('Exception') ? 'exception' : 'event';
  const fields = { [`:${kind}-type`]: name, ':content-type': 'application/json', ':message-type': kind };
  const headers = Buffer.concat(
    Object.entries(fields).flatMap(([key, value]) =>
      [[key.length], key, [7, 0, value.length], value].map((piece) => Buffer.from(piece)),
    ),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const lengths = Buffer.concat([uint32(headers.length + body.length + 16), uint32(headers.length)]);
  const start = Buffer.concat([lengths, uint32(crc32(lengths)), headers, body]);
  return Buffer.concat([start, uint32(crc32(start))]);
}

/** The events of a turn. A block is the list of its deltas, of which the first may be its `start`. */
export function converseEvents(blocks, stopReason = 'end_turn') {
  return [
    { messageStart: { role: 'assistant' } },
    ...blocks.flatMap((deltas, contentBlockIndex) => [
      ...deltas.map(({ start, ...delta }) =>
        start
          ? { contentBlockStart: { contentBlockIndex, start } }
          : { contentBlockDelta: { contentBlockIndex, delta } },
      ),
      { contentBlockStop: { contentBlockIndex } },
    ]),
    { messageStop: { stopReason } },
    { metadata: { usage: { inputTokens: 7, outputTokens: 5, totalTokens: 12 }, metrics: { latencyMs: 1 } } },
  ];
}

export const converseStream = (blocks, stopReason?) => eventStream(...converseEvents(blocks, stopReason));

export const toolUseBlock = (toolUseId, name, ...inputs) => [
  { start: { toolUse: { toolUseId, name } } },
  ...inputs.map((input) => ({ toolUse: { input } })),
];

export const converseReply = (content, stopReason = 'end_turn') => ({
  output: { message: { role: 'assistant', content } },
  stopReason,
});
