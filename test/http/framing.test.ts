import { expect, it } from 'vitest';
import { JsonLines, ServerSentEvents } from '../../src/http/framing';

const PAYLOADS = ['{"text":"你好"}', '{"text":"😀"}'];

it.each([
  ['events', ServerSentEvents, `: ping\n\ndata: ${PAYLOADS[0]}\r\n\r\ndata: ${PAYLOADS[1]}\n\ndata: [DONE]`],
  ['lines', JsonLines, `${PAYLOADS[0]}\r\n\n${PAYLOADS[1]}`],
])('finds the payloads in %s that are cut at any byte', (_, Framing, body) => {
  const bytes = Buffer.from(body);
  for (let cut = 0; cut <= bytes.length; cut++) {
    const framing = new Framing();
    const found = [...framing.push(bytes.subarray(0, cut)), ...framing.push(bytes.subarray(cut)), ...framing.end()];
    expect(found.map((text) => text.trim())).toEqual(PAYLOADS);
  }
});

it('says when a line is longer than any reply needs', () => {
  const framing = new JsonLines();
  framing.push(Buffer.alloc(32_000_001, 'x'));
  expect(framing.overflowed).toBe(true);
});
