import { describe, expect, test } from 'vitest';
import { decodeText, encodeLike } from '../../src/files/text-file';

const text = '\uFEFF{"name": "José 张三 😀"}\r\n';
const marked = {
  'UTF-8': Buffer.from(text),
  'UTF-16 LE': Buffer.from(text, 'utf16le'),
  'UTF-16 BE': Buffer.from(text, 'utf16le').swap16(),
};

describe.each(Object.entries(marked))('%s with a byte-order mark', (_, bytes) => {
  test('is read whatever encoding is named', () => {
    expect(decodeText(bytes)).toBe(text);
    expect(decodeText(bytes, 'gbk')).toBe(text);
  });

  test('is written back in its own encoding', () => {
    expect(encodeLike(decodeText(bytes), bytes)).toEqual(bytes);
  });
});

test('UTF-16 keeps its mark when the new text has none', () => {
  expect(decodeText(encodeLike('new', marked['UTF-16 BE']))).toBe('\uFEFFnew');
});

test('windows-1252 has the euro sign and curly quotes', () => {
  expect(decodeText(Buffer.from([0x93, 0x80, 0x35, 0x94]), 'windows-1252')).toBe('“€5”');
});

test('bytes that the encoding does not allow are refused', () => {
  expect(() => decodeText(Buffer.from('José', 'latin1'))).toThrow(TypeError);
  expect(() => decodeText(marked['UTF-16 LE'].subarray(0, -1))).toThrow(TypeError);
});
