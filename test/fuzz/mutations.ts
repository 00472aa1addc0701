import fc from 'fast-check';

const COMMON = [
  ...'{}[](),:"\'\\/\n\t -.019e<>',
  '\r\n',
  '\uFEFF',
  '\0',
  '😀',
  '月',
  '__proto__',
  'constructor',
  'null',
];

/** One of the samples, after a few slips: a piece cut, put in, repeated many times, or taken from elsewhere in it. */
export function mutationsOf(samples: string[], words: string[] = []) {
  const slip = fc.record({
    kind: fc.constantFrom('cut', 'insert', 'insert', 'replace', 'copy', 'repeat', 'end'),
    place: fc.noBias(fc.nat()),
    source: fc.noBias(fc.nat()),
    length: fc.integer({ min: 1, max: 24 }),
    word: fc.noBias(fc.constantFrom(...words, ...COMMON)),
  });
  return fc
    .tuple(fc.noBias(fc.constantFrom(...samples)), fc.array(slip, { maxLength: 4 }))
    .map(([sample, slips]) => slips.reduce(slipped, sample));
}

function slipped(text: string, { kind, place, source, length, word }): string {
  const [at, from] = [place % (text.length + 1), source % (text.length + 1)];
  const put = { insert: word, replace: word, copy: text.slice(from, from + length), repeat: word.repeat(length ** 2) };
  const cut = { cut: length, replace: length % 4, end: Infinity };
  return text.slice(0, at) + (put[kind] ?? '') + text.slice(at + (cut[kind] ?? 0));
}

const SHAPES = [null, true, 0, -1, 1e99, '', 'text', '{}', [], [null], [[]], [{}], {}, { type: 'text' }];

/** One of the samples as JSON text, with a few of its values exchanged for others of any type. */
export function reshapingsOf(samples: unknown[]) {
  const change = fc.noBias(fc.tuple(fc.nat(), fc.constantFrom(undefined, ...SHAPES)));
  return fc
    .tuple(fc.noBias(fc.constantFrom(...samples)), fc.array(change, { minLength: 1, maxLength: 3 }))
    .map(([sample, changes]) => {
      let count = 0;
      JSON.stringify(sample, (_, value) => (count++, value));
      const shapes = new Map(changes.map(([place, shape]) => [1 + (place % (count - 1)), shape]));
      let place = -1;
      return JSON.stringify(sample, (_, value) => (shapes.has(++place) ? structuredClone(shapes.get(place)) : value));
    });
}
