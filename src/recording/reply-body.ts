// A reply's bytes as they are stored. A stream repeats nearly the same event for every few letters, so such a run of
// events is stored as the part that they have in common, and the text that fills it.
import { isUtf8 } from 'node:buffer';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Json } from '../json/value';
import { unquoted } from './pieces';
import type { Packed, SharedValues } from './shared-values';

/** Text is a list of events and runs. Other bytes are compressed, and written in base64. */
export type PackedBody = (Packed | Run)[] | { gzip: string };

type Run = {
  /** What every event of the run says, cut at each place where they differ. */
  each: Packed[];
  /** For each of those places. */
  fill: Filling[];
};

type Filling = {
  /** The values of all the events, joined. */
  text: Packed;
  /** The length of each event's share, with spaces between. `4*3` stands for `4 4 4`. */
  lengths: string;
  /** The values are spelled as they were sent. Otherwise each is printed as a JSON string. */
  verbatim?: true;
};

const SHORTEST_RUN = 3;
const MAX_BYTES = 2 ** 28;
/** Splits an event so that its members' strings and numbers are at the odd places. */
const VALUE = /(?<=": ?)("[^]*?(?<!\\)(?:\\\\)*"|\d+)/;

export function packBody(bytes: Buffer, shared: SharedValues): PackedBody {
  if (!isUtf8(bytes)) return { gzip: gzipSync(bytes).toString('base64') };
  const text = bytes.toString();
  // Server-sent events end with a blank line. Other streams have an event on each line.
  const events = text.split(/^(?:data|event):/m.test(text) ? /(?<=\n\r?\n)/ : /(?<=\}\r?\n)(?=\{)/);
  const runs: string[][][] = [];
  for (const event of events) {
    const parts = event.split(VALUE);
    const first = runs.at(-1)?.[0];
    const isAlike = first?.length === parts.length && parts.every((part, i) => i % 2 === 1 || part === first[i]);
    if (isAlike) runs.at(-1)!.push(parts);
    else runs.push([parts]);
  }
  return runs.flatMap((run): (Packed | Run)[] =>
    run.length >= SHORTEST_RUN ? [packRun(run, shared)] : run.map((parts) => shared.packText(parts.join(''))),
  );
}

function packRun(events: string[][], shared: SharedValues): Run {
  const each = [''];
  const fill: Filling[] = [];
  for (const [place, part] of events[0]!.entries()) {
    const written = events.map((parts) => parts[place]!);
    if (written.every((other) => other === part)) {
      each[each.length - 1] += part;
      continue;
    }
    const texts = written.map((value) => (value.startsWith('"') ? unquoted(value) : undefined));
    const verbatim = texts.includes(undefined);
    const values = verbatim ? written : (texts as string[]);
    fill.push({ text: shared.packText(values.join('')), lengths: printLengths(values), ...(verbatim && { verbatim }) });
    each.push('');
  }
  // Identical events get an empty fill, whose lengths say how many there are.
  if (fill.length === 0) {
    fill.push({ text: '', lengths: `0*${events.length}`, verbatim: true });
    each.push('');
  }
  return { each: each.map((text) => shared.packText(text)), fill };
}

function printLengths(values: string[]): string {
  const repeats: [length: number, count: number][] = [];
  for (const { length } of values) {
    if (repeats.at(-1)?.[0] === length) repeats.at(-1)![1]++;
    else repeats.push([length, 1]);
  }
  return repeats.map(([length, count]) => (count > 1 ? `${length}*${count}` : length)).join(' ');
}

/** The pieces in which to send the body again: one for each event. Throws if it is damaged. */
export function unpackBody(body: PackedBody, unpack: (packed: Packed) => Json): string[] | [Buffer] {
  if (!Array.isArray(body)) return [gunzipSync(Buffer.from(body.gzip, 'base64'), { maxOutputLength: MAX_BYTES })];
  const textOf = (packed: Packed): string => {
    const text = unpack(packed);
    if (typeof text !== 'string') throw new TypeError('An event is not text.');
    return text;
  };
  return body.flatMap((entry) => {
    if (!isRun(entry)) return textOf(entry);
    const [start, ...rest] = entry.each.map(textOf);
    const columns = entry.fill.map((filling) => valuesOf(filling, textOf(filling.text)));
    return columns[0]!.map((_, event) => columns.reduce((text, values, i) => text + values[event]! + rest[i]!, start!));
  });
}

function isRun(entry: Packed | Run): entry is Run {
  return typeof entry === 'object' && entry !== null && 'each' in entry;
}

function valuesOf({ lengths, verbatim }: Filling, text: string): string[] {
  const values: string[] = [];
  let start = 0;
  for (const entry of lengths.split(' ')) {
    const [length = 0, count = 1] = entry.split('*').map(Number);
    if (values.length + count > MAX_BYTES / 64) throw new RangeError('A run has too many events.');
    for (let i = 0; i < count; i++) {
      const value = text.slice(start, (start += length));
      values.push(verbatim ? value : JSON.stringify(value));
    }
  }
  if (start !== text.length) throw new RangeError('The lengths do not add up to the text.');
  return values;
}
