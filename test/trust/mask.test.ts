import { expect, test } from 'vitest';
import { parseValue } from '../../src/json/parse';
import { printJson } from '../../src/json/print';
import { createMask, maskJson } from '../../src/trust/mask';

test.each([
  [['hunter2'], 'a hunter2 b hunter2', 'a *** b ***'],
  [['a/b"c d'], 'a/b\\"c d, a\\/b\\"c d, a%2Fb%22c%20d', '***, ***, ***'],
  [['token', 'token-and-more'], 'token-and-more', '***'],
  [['first line\nsecond line\n'], 'second line', '***'],
  [['ollama', 'EMPTY', 'null'], 'ollama: null', 'ollama: null'],
  [['', '1', undefined], 'page 1', 'page 1'],
])('%j in %j', (secrets, text, masked) => {
  expect(createMask(secrets)(text)).toBe(masked);
});

test('a masked value is still JSON, with its other numbers as written', () => {
  const value = parseValue('{"987654": ["x987654", 987654, 1.0, null]}');
  expect(printJson(maskJson(value, createMask(['987654'])))).toBe('{"***":["x***","***",1.0,null]}');
});
