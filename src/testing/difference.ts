import { toPointer, type Path } from '../json/path';

const MAX_DIFFERENCES = 5;
const EXCERPT = 100;
const LEAD_IN = 30;

/** Where a request differs from the recorded one, a line for each place. Both are plain values. */
export function describeDifferences(recorded: unknown, now: unknown): string[] {
  const lines: string[] = [];
  for (const line of differences(recorded, now, [])) {
    if (lines.length === MAX_DIFFERENCES) return [...lines, '…'];
    lines.push(line);
  }
  return lines.length > 0 ? lines : ['Only the order of keys or the spelling of a number differs.'];
}

function* differences(recorded: unknown, now: unknown, path: Path): Generator<string> {
  if (isContainer(recorded) && isContainer(now) && Array.isArray(recorded) === Array.isArray(now)) {
    const [before, after] = [new Map(Object.entries(recorded)), new Map(Object.entries(now))];
    for (const key of new Set([...before.keys(), ...after.keys()])) {
      yield* differences(before.get(key), after.get(key), [...path, key]);
    }
  } else if (recorded !== now) {
    const [before = '', after = ''] = [recorded, now].map((value) => JSON.stringify(value) ?? 'nothing');
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    const from = Math.max(0, same - LEAD_IN);
    yield `${toPointer(path)}\n  recorded: ${excerpt(before, from)}\n  now:      ${excerpt(after, from)}`;
  }
}

function excerpt(text: string, from: number): string {
  return `${from > 0 ? '…' : ''}${text.slice(from, from + EXCERPT).toWellFormed()}${text.length > from + EXCERPT ? '…' : ''}`;
}

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
