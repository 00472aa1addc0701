import { isEqual } from '../json/compare';
import { toPointer, type Path } from '../json/path';
import { printJson } from '../json/print';
import { isObject, type Json } from '../json/value';

const MAX_DIFFERENCES = 5;
const EXCERPT = 100;
const LEAD_IN = 30;

/** Where a request differs from the recorded one, a line for each place. `path` leads to the two values. */
export function describeDifferences(recorded: Json | undefined, now: Json | undefined, path: Path = []): string[] {
  const lines: string[] = [];
  for (const line of differences(recorded, now, path)) {
    if (lines.length === MAX_DIFFERENCES) return [...lines, '…'];
    lines.push(line);
  }
  return lines.length > 0 ? lines : ['Only the order of keys or the spelling of a number differs.'];
}

function* differences(recorded: Json | undefined, now: Json | undefined, path: Path): Generator<string> {
  if (isObject(recorded) && isObject(now)) {
    for (const key of new Set([...recorded.keys(), ...now.keys()]))
      yield* differences(recorded.get(key), now.get(key), [...path, key]);
  } else if (Array.isArray(recorded) && Array.isArray(now)) {
    for (let i = 0; i < Math.max(recorded.length, now.length); i++)
      yield* differences(recorded[i], now[i], [...path, i]);
  } else if (!isEqual(recorded, now)) {
    const [before = '', after = ''] = [recorded, now].map((value) =>
      value === undefined ? 'nothing' : printJson(value),
    );
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    const from = Math.max(0, same - LEAD_IN);
    yield `${toPointer(path)}\n  recorded: ${excerpt(before, from)}\n  now:      ${excerpt(after, from)}`;
  }
}

function excerpt(text: string, from: number): string {
  return `${from > 0 ? '…' : ''}${text.slice(from, from + EXCERPT).toWellFormed()}${text.length > from + EXCERPT ? '…' : ''}`;
}
