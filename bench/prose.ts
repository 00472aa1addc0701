/** Seeded text with a natural spread of words: a few very common, most rare. */
export function proseMaker(seed: number) {
  const random = (): number => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const rank = (count: number): number => Math.floor(count ** random());
  const word = (): string => {
    let letters = '';
    for (let n = rank(50_000) * 7 + 20; n > 0; n = Math.floor(n / 20))
      letters += 'bcdfghklmnprstvwaeio'[n % 20]! + (n % 3 ? '' : 'u');
    return letters;
  };
  const figure = (): string => String(Math.floor(random() * 90_000) + 100);
  const several = (count: number, make: () => string, gap: string): string =>
    Array.from({ length: count }, make).join(gap);
  const han = (): string => String.fromCharCode(0x4e00 + rank(3500) * 5);
  return {
    several,
    English: (): string => `The ${several(6, word, ' ')} ${figure()} ${several(7, word, ' ')}. `,
    Chinese: (): string => `${several(9, han, '')}${figure()}${several(5, han, '')}，${several(8, han, '')}。`,
  };
}
