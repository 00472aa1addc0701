// How a recording is laid out as text. What a reviewer reads has a line of its own, and each exchange takes one line.
import { printPretty, printSpaced } from '../json/print';
import type { JsonLike } from '../json/value';
import type { StoredTake } from './take';

const INDENT = '  ';

export function printTake({ turns, verdicts, results, exchanges, ...facts }: StoredTake): string {
  const spaced = (value: object): string => printSpaced(value as JsonLike);
  const printedTurns = turns?.map(({ user, calls, answer }) =>
    object(4, { user: JSON.stringify(user), calls: list(5, calls.map(spaced)), answer: JSON.stringify(answer) }),
  );
  return object(2, {
    ...mapValues(facts, (value) => printPretty(value as JsonLike, { margin: INDENT.repeat(3) })),
    turns: printedTurns && list(3, printedTurns),
    verdicts: verdicts && object(3, mapValues(verdicts, spaced)),
    results: results && list(3, results.map(spaced)),
    exchanges: list(
      3,
      exchanges.map((exchange) => JSON.stringify(exchange)),
    ),
  });
}

/** An object with one member on each line, at this depth. The members are JSON text already. */
export function object(depth: number, members: Record<string, string | undefined> | Map<string, string>): string {
  const entries = members instanceof Map ? [...members] : Object.entries(members);
  const lines = entries.flatMap(([key, text]) => (text === undefined ? [] : `${JSON.stringify(key)}: ${text}`));
  return `{${onLines(depth, lines)}}`;
}

function list(depth: number, items: string[]): string {
  return `[${onLines(depth, items)}]`;
}

function onLines(depth: number, lines: string[]): string {
  const [outer, inner] = [`\n${INDENT.repeat(depth)}`, `\n${INDENT.repeat(depth + 1)}`];
  return lines.length === 0 ? '' : inner + lines.join(`,${inner}`) + outer;
}

function mapValues<Value>(
  members: Record<string, Value | undefined>,
  print: (value: Value) => string,
): Record<string, string> {
  return Object.fromEntries(
    Object.entries(members).flatMap(([key, value]) => (value === undefined ? [] : [[key, print(value)]])),
  );
}

const HEAD = /^\{\n {2}"version": \d+,\n {2}"tests": \{(?=\n {4}")/;
const [TAKE_START, TAKES_END] = ['\n    "', '\n  }'];

/**
 * Cuts a file that still has our layout into the bytes of each take, and the JSON text of all the rest. Thousands of
 * takes then need little memory, and a file of version 1 may be longer than a string can be.
 */
export function splitAtTakes(bytes: Buffer): { takes: Map<string, Buffer>; rest: string } | undefined {
  const head = HEAD.exec(bytes.toString('utf8', 0, 50))?.[0];
  const end = head ? bytes.indexOf(TAKES_END) : -1;
  if (!head || end < 0) return undefined;
  const takes = new Map<string, Buffer>();
  for (let start = head.length, next; start < end; start = next) {
    next = bytes.indexOf(TAKE_START, start + 1);
    if (next < 0 || next > end) next = end;
    const firstLine = bytes.toString('utf8', start, bytes.indexOf('\n', start + 1));
    const key = /^\s*"(?:[^"\\]|\\.)*"(?=: \{$)/.exec(firstLine)?.[0];
    if (!key) return undefined;
    const take = bytes.subarray(start + Buffer.byteLength(firstLine) - 1, next);
    takes.set(JSON.parse(key) as string, take.subarray(0, take.lastIndexOf('}') + 1));
  }
  return { takes, rest: head + bytes.toString('utf8', end) };
}
