import fc from 'fast-check';

const BITS = [
  ...[' ', '  ', '\n', '\r\n', '\t', '\u0085', '\uFEFF', '\u00a0', '\u00ad', '\x01', '\x7f'],
  ...[
    '½',
    '٣',
    '1234567',
    "I'LL",
    "it's",
    'word',
    'CamelCase',
    'aaaaa',
    '▁',
    '你好',
    'हिन्दी',
    '😀',
    '👩‍👩‍👧',
    'é',
    'e\u0301',
  ],
  ...['<', '|>', '.../', '{"', '__proto__'],
];

/** A thousand seeded mixtures of a tokenizer's own `tokens` and of what tokenizers disagree on. */
export function awkwardTexts(tokens) {
  const mixture = fc.array(fc.constantFrom(...tokens, ...BITS), { maxLength: 14, size: 'max' });
  return fc.sample(mixture, { seed: 5, numRuns: 1000 }).map((bits) => bits.join(''));
}
