/** Where this is set, Node parses every certificate before it runs any code. */
export const COLD_ENV = { NODE_EXTRA_CA_CERTS: undefined };

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

/** The median wall time of each contender, in ms. They take turns, so that a busy moment hits all alike. */
export async function race(contenders: (() => unknown)[], rounds = 7): Promise<number[]> {
  const times = contenders.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, contender] of contenders.entries()) {
      const start = performance.now();
      await contender();
      times[i]!.push(performance.now() - start);
    }
  }
  return times.map(median);
}

export async function time(work: () => unknown, rounds = 7): Promise<number> {
  return (await race([work], rounds))[0]!;
}

/** Prints one row of the area's table. */
export function report(
  what: string,
  value: number,
  unit: string,
  target: { atMost?: number; atLeast?: number } = {},
): void {
  const { atMost, atLeast } = target;
  const goal = atMost !== undefined ? `≤ ${atMost} ${unit}` : atLeast !== undefined ? `≥ ${atLeast} ${unit}` : '';
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  console.log(`| ${what} | ${Number(value.toPrecision(3))} ${unit} | ${goal} | ${goal && (met ? 'yes' : '**no**')} |`);
}

/** CHATFILE_BENCH_ONLY is a regular expression that picks features by name. */
export const isChosen = (name: string): boolean => new RegExp(process.env.CHATFILE_BENCH_ONLY ?? '', 'i').test(name);
