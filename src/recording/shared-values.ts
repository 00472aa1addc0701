// Every request repeats the conversation so far, and every case repeats the documents. A recording therefore keeps each
// long value once, under an id made from its content, and writes "@id" wherever it occurs. docs/recordings.md has the forms.
import { hash } from 'node:crypto';
import { parseValue } from '../json/parse';
import { printAsText } from '../json/print';
import { ExactNumber, isObject, type Json } from '../json/value';
import { piecesOf } from './pieces';

/** A value as it is stored. It survives `JSON.parse`, and may refer to shared values. */
export type Packed = null | boolean | number | string | Packed[] | { [key: string]: Packed };

const ID_LENGTH = 14;
const REFERENCE = /^@[\da-f]{14}$/;
const REFERENCES = /"(@[\da-f]{14})"/g;

/** A shorter value takes less room than its id and a reference would. */
const SHORTEST_SHARED = 64;
/** A tool's result up to this length stays where a reviewer reads it. */
const LONGEST_RESULT_IN_PLACE = 300;
/** A long list is stored as groups of about this many items, so that lists that begin alike share their groups. */
const GROUP_SIZE = 8;

/** Values that each name the next one twice would make a file of a few lines unpack without end. */
const MAX_UNPACKED = { values: 10_000_000, characters: 500_000_000 };

/** `JSON.parse` would reorder a key that is a number, and the others would be taken for our own forms. */
const UNSAFE_KEY = /^(?:\d+|__proto__|\$(?:text|quoted|list|json|number|entries))$/;

export function referenceTo(text: string): string {
  return `@${hash('sha256', text.isWellFormed() ? `"${text}` : JSON.stringify([text])).slice(0, ID_LENGTH)}`;
}

/** The references in a stored value's JSON text. */
export function referencesIn(printed: string): string[] {
  return Array.from(printed.matchAll(REFERENCES), (match) => match[1]!);
}

export class SharedValues {
  /** By reference. */
  readonly values = new Map<string, Packed>();
  /** Those that we packed ourselves. One that was read may be damaged, so packing it again replaces it. */
  private readonly packed = new Set<string>();

  /** Takes in a value that a file holds. */
  adopt(reference: string, value: Packed): void {
    if (!this.packed.has(reference)) this.values.set(reference, value);
  }

  /** These references and all that they lead to, less the texts that stand in the take itself. */
  reachableFrom(references: string[], inPlace: ReadonlyMap<string, string>): string[] {
    const found = new Set<string>();
    const visit = (reference: string): void => {
      const value = this.values.get(reference);
      if (value === undefined || found.has(reference) || inPlace.has(reference)) return;
      found.add(reference);
      if (typeof value !== 'string') referencesIn(JSON.stringify(value)).forEach(visit);
    };
    references.forEach(visit);
    return [...found];
  }

  /** Shares each of a request's settings, and each item of its lists: messages, documents and tools. */
  packRequest(request: Json): Packed {
    return this.pack(request, (member) =>
      this.share(
        Array.isArray(member) ? this.grouped(member.map((item) => this.share(this.pack(item)))) : this.pack(member),
      ),
    );
  }

  /** A long result is kept as the text that the model is sent, so that the two are stored once. */
  packResult(result: Json): Packed {
    const text = printAsText(result);
    if (text.length <= LONGEST_RESULT_IN_PLACE) return this.packInPlace(result);
    return typeof result === 'string' ? this.packText(text) : { $json: this.packText(text) };
  }

  /** Shares nothing, so that all of it can be read where it stands. */
  packInPlace(value: Json): Packed {
    return typeof value === 'string' ? literal(value) : this.pack(value, (member) => this.packInPlace(member));
  }

  packText(text: string): Packed {
    if (text.length < SHORTEST_SHARED) return literal(text);
    const reference = referenceTo(text);
    if (this.packed.has(reference)) return reference;
    this.packed.add(reference);
    const pieces = piecesOf(text);
    if (pieces.length === 1 && !pieces[0]!.isQuoted) {
      // A piece cut from a request would otherwise keep the whole request in memory.
      this.values.set(reference, structuredClone(text));
    } else {
      const parts = pieces.map(({ text, isQuoted }) =>
        isQuoted ? { $quoted: this.packText(text) } : this.packText(text),
      );
      this.values.set(reference, structuredClone({ $text: this.grouped(parts) }));
    }
    return reference;
  }

  /** `inPlace` has the texts that stand in the take itself, by reference. Throws if the value is damaged. */
  unpack(packed: Packed, inPlace?: (reference: string) => string | undefined): Json {
    const list = (items: Packed | undefined): Json[] => unpack(items!) as Json[];
    const text = (value: Json): string => (typeof value === 'string' ? value : damaged());
    const left = { ...MAX_UNPACKED };
    const unpack = (value: Packed): Json => {
      left.characters -= typeof value === 'string' ? value.length : 0;
      if (--left.values < 0 || left.characters < 0) damaged();
      if (typeof value === 'string') {
        if (!REFERENCE.test(value)) return value;
        const shared = this.values.get(value);
        return shared === undefined ? (inPlace?.(value) ?? damaged()) : unpack(shared);
      }
      if (value === null || typeof value !== 'object') return value;
      if (Array.isArray(value)) return value.map(unpack);
      if ('$text' in value) return list(value.$text).map(text).join('');
      if ('$quoted' in value) return JSON.stringify(text(unpack(value.$quoted)));
      if ('$list' in value) return list(value.$list).flat();
      if ('$json' in value) return parseValue(text(unpack(value.$json))) ?? damaged();
      if ('$number' in value) return parseValue(text(unpack(value.$number))) ?? damaged();
      if ('$entries' in value) return new Map(list(value.$entries) as [string, Json][]);
      return new Map(Object.entries(value).map(([key, member]) => [key, unpack(member)]));
    };
    return unpack(packed);
  }

  private pack(value: Json, packMember = (member: Json): Packed => this.pack(member)): Packed {
    if (typeof value === 'string') return this.packText(value);
    if (value instanceof ExactNumber) return { $number: value.text };
    if (Array.isArray(value)) return value.map(packMember);
    if (!isObject(value)) return value;
    const entries = [...value].map(([key, member]): [string, Packed] => [key, packMember(member)]);
    if (!entries.some(([key]) => UNSAFE_KEY.test(key) || REFERENCE.test(key))) return Object.fromEntries(entries);
    return { $entries: entries.map(([key, member]) => [literal(key), member]) };
  }

  private share(packed: Packed): Packed {
    const printed = JSON.stringify(packed);
    if (typeof packed === 'string' || printed.length < SHORTEST_SHARED) return packed;
    const reference = `@${hash('sha256', printed).slice(0, ID_LENGTH)}`;
    if (!this.packed.has(reference)) this.values.set(reference, JSON.parse(printed) as Packed);
    this.packed.add(reference);
    return reference;
  }

  /**
   * Whether a group ends at an item depends only on that item, so a change to one item leaves the other groups as they
   * were.
   */
  private grouped(items: Packed[]): Packed {
    if (items.length <= GROUP_SIZE) return items;
    const groups: Packed[][] = [[]];
    for (const item of items) {
      const size = groups.at(-1)!.push(item);
      const endsGroup =
        typeof item === 'string' && REFERENCE.test(item) && parseInt(item.at(-1)!, 16) % GROUP_SIZE === 0;
      if ((endsGroup && size > 1) || size === 4 * GROUP_SIZE) groups.push([]);
    }
    return { $list: this.grouped(groups.filter(({ length }) => length > 0).map((group) => this.share(group))) };
  }
}

/** A text that looks like a reference is stored in two halves. */
function literal(text: string): Packed {
  return REFERENCE.test(text) ? { $text: ['@', text.slice(1)] } : text;
}

function damaged(): never {
  throw new TypeError('A shared value is missing or has the wrong form.');
}
