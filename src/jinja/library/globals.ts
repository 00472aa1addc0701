// The functions that Jinja and transformers give every template.
import { Fault, raise, unsupported } from '../fault';
import { bind, unsafeAttribute } from '../python/access';
import { dictOf, itemsOf, unpack } from '../python/collections';
import { repr, requireDefined, toStr } from '../python/print';
import { strArgument, table, takes, type Builtin } from '../python/signature';
import { join, textOf } from '../python/tracing';
import { Dict, Range, Sequence, toIndex } from '../python/values';
import type { Entry, Instance, Keywords, Str, Value } from '../python/values';
import { strftime } from './strftime';

export class Namespace implements Instance {
  readonly type = 'Namespace';

  constructor(readonly members: Keywords) {}

  attribute(name: string): Value | undefined {
    const member = this.members.get(name);
    return member !== undefined && name.startsWith('_') ? unsafeAttribute(this, name) : member;
  }

  describe(): Str {
    return join(['<Namespace ', repr(dictOf(this.members)), '>']);
  }
}

function entriesFrom(args: Value[], keywords?: Keywords): Entry[] {
  const [source = new Sequence([]), extra] = args;
  if (extra !== undefined) raise('TypeError', `dict expected at most 1 argument, got ${args.length}`);
  requireDefined(source);
  const entries = source instanceof Dict ? source.entries() : itemsOf(source).map((pair) => unpack(pair, 2) as Entry);
  return [...entries, ...(keywords ?? [])];
}

function range(...bounds: Value[]): Range {
  const numbers = bounds.map(toIndex);
  const [start = 0, stop = 0, step = 1] = numbers.length === 1 ? [0, ...numbers] : numbers;
  if (step === 0) raise('ValueError', 'range() arg 3 must not be zero');
  const result = new Range(start, stop, step);
  return numbers.every(Number.isSafeInteger) ? result : unsupported('A range of numbers beyond 2 ** 53');
}

function cycler(items: Value[]): Instance {
  if (items.length === 0) raise('RuntimeError', 'at least one item has to be provided');
  let position = 0;
  const methods = table<Builtin<null>>({
    next: takes('', () => items[position++ % items.length] as Value),
    reset: takes('', () => ((position = 0), null)),
  });
  return {
    type: 'Cycler',
    attribute(name) {
      if (name === 'current') return items[position % items.length];
      if (name === 'pos') return position % items.length;
      return name === 'items' ? new Sequence(items, 'tuple') : bind(null, methods.get(name));
    },
  };
}

function joiner(separator: Value): Instance {
  let used = false;
  const next = takes<null>('', () => (used ? separator : ((used = true), '')));
  return {
    type: 'Joiner',
    call: (args, keywords) => next(null, args, keywords),
    attribute: (name) => (name === 'sep' ? separator : name === 'used' ? used : undefined),
  };
}

/** Each is called on the time of the render. */
export const GLOBALS = table<Builtin<Date>>({
  range: takes('_ _? _?', (_, ...bounds) => range(...bounds)),
  dict: (_, args, keywords) => dictOf(entriesFrom(args, keywords)),
  namespace: (_, args, keywords) =>
    new Namespace(new Map(entriesFrom(args, keywords).map(([key, value]) => [textOf(strArgument(key)), value]))),
  cycler: (_, items) => cycler(items),
  joiner: takes('sep?', (_, separator = ', ') => joiner(separator)),
  lipsum: () => unsupported('lipsum(), which gives a different prompt each time,'),
  strftime_now: takes('format', (now, format) => strftime(textOf(strArgument(format)), now)),
  raise_exception: takes('message', (_, message) => {
    throw new Fault('raised', textOf(toStr(message)));
  }),
});
