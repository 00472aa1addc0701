import { expect, test } from 'vitest';
import { ReplyText } from '../../src/embedded/engine/reply-text';

/** A model with a token for each byte. */
const model = { detokenize: (tokens) => Buffer.from(tokens).toString() };

function fragmentsOf(written, stops = []) {
  const text = new ReplyText(model, [], stops);
  const fragments = [...Buffer.from(written)].map((byte) => (text.isStopped ? '' : text.push(byte)));
  return [...fragments, text.rest()].filter(Boolean);
}

test('a character that takes several tokens is shown whole', () => {
  expect(fragmentsOf('a中🙂')).toEqual(['a', '中', '🙂']);
});

test('nothing of a stop sequence is shown, and a false start of one is not lost', () => {
  expect(fragmentsOf('aENbEND c', ['END', 'c']).join('')).toBe('aENb');
  expect(fragmentsOf('aEN', ['END'])).toEqual(['a', 'EN']);
});
