import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { importText } from '../../src/convert/import';
import { changesForReply } from '../../src/endpoints/reply-changes';
import { toPlain } from '../../src/json/value';
import { chatOf, user } from '../support/chat';
import { replaying, requestFor, send, stream } from './support';

// Synthetic, in the form of Anthropic's interleaved thinking.
const think = (n) => ({ type: 'thinking', thinking: `Thought ${n}.`, signature: `sig${n}` });
const say = (text) => ({ type: 'text', text });
const call = (id) => ({ type: 'tool_use', id, name: 'status', input: { id } });
const TURN = [
  think(1),
  say('First 😀.'),
  call('a'),
  { type: 'redacted_thinking', data: 'x' },
  say('再来。'),
  call('b'),
];
const FILE = { model: 'claude-sonnet-4-6', messages: [user('Check both')] };

/** The message that a run writes for a turn. */
async function written(blocks, cuts = []) {
  const events = blocks.flatMap((block, index) => {
    if (block.type !== 'text') return { type: 'content_block_start', index, content_block: block };
    const deltas = [...block.text].map((text) => ({ type: 'content_block_delta', index, delta: { text } }));
    return [{ type: 'content_block_start', index, content_block: say('') }, ...deltas];
  });
  const body = stream(...events, { type: 'message_delta', delta: { stop_reason: 'tool_use' } });
  const { reply } = await send('anthropic', FILE, replaying(body, cuts));
  return toPlain(changesForReply(chatOf(FILE), reply)[0].message);
}

function sentBack(message, choice) {
  const results = (message.tool_calls ?? []).map(({ id }) => ({ role: 'tool', tool_call_id: id, content: 'Paid' }));
  const messages = [...FILE.messages, message, ...results, user('Thanks')];
  return requestFor('anthropic', { ...FILE, messages }, choice).json.messages[1].content;
}

describe("a model's turn", () => {
  it('goes back in the order in which it came, however its bytes were cut', async () => {
    const property = fc.asyncProperty(fc.array(fc.nat()), async (cuts) => {
      expect(sentBack(await written(TURN, cuts))).toEqual(TURN);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  it('keeps its order through an import', async () => {
    const request = { ...FILE, messages: [...FILE.messages, { role: 'assistant', content: TURN }] };
    const { root } = (await importText(JSON.stringify(request))).value;
    expect(sentBack(toPlain(root).messages[1])).toEqual(TURN);
  });

  it('stores no order when its thinking comes first', async () => {
    const { meta } = await written([think(1), say('Looking.'), call('a')]);
    expect(meta.signatures).toEqual({ for: 'anthropic:claude-sonnet-4-6', blocks: [think(1)] });
  });

  it('is sent as thinking, text and calls if the file has no order', async () => {
    const message = await written(TURN);
    delete message.meta.signatures.order;
    expect(sentBack(message)).toEqual([TURN[0], TURN[3], say('First 😀.再来。'), call('a'), call('b')]);
  });

  it('loses nothing when its text or calls are edited', async () => {
    const message = await written(TURN);
    const [a, b] = message.tool_calls;
    expect(sentBack({ ...message, content: 'New.', tool_calls: [b] })).toEqual([
      TURN[0],
      say('New.'),
      call('b'),
      TURN[3],
    ]);
    expect(sentBack({ ...message, tool_calls: [a, b, { ...b, id: 'c' }] })).toEqual([
      ...TURN,
      { ...call('b'), id: 'c' },
    ]);
    const silent = await written([think(1), call('a'), think(2), call('b')]);
    expect(sentBack({ ...silent, content: 'Added.' })).toEqual([
      think(1),
      say('Added.'),
      call('a'),
      think(2),
      call('b'),
    ]);
  });

  it('sends every item once, whatever is written under "order"', async () => {
    const message = await written(TURN);
    const slot = fc.oneof(fc.constantFrom('block', 'call'), fc.record({ text: fc.integer({ min: -9, max: 14 }) }));
    const property = fc.property(fc.oneof(fc.array(fc.oneof(slot, fc.jsonValue())), fc.jsonValue()), (order) => {
      const sent = sentBack({ ...message, meta: { signatures: { ...message.meta.signatures, order } } });
      expect(sent.map(({ text }) => text ?? '').join('')).toBe(message.content);
      expect(sent.filter(({ type }) => type !== 'text')).toHaveLength(4);
    });
    fc.assert(property, { seed: 1 });
  });

  it('goes to another model without its thinking', async () => {
    const sent = sentBack(await written(TURN), { model: 'claude-haiku-4-5' });
    expect(sent).toEqual([say('First 😀.再来。'), call('a'), call('b')]);
  });
});
