import type { Path } from '../../json/path';
import type { JsonLike } from '../../json/value';
import { describeTypeOf, describeTypes } from '../../schemas/problems';
import { hasType, type JsonType } from '../../schemas/type-names';
import { camelCase } from '../camel-case';
import { quoted } from '../importer';
import type { Written } from './written';

/** A fault in the form of a provider's own request. */
export interface Refusal {
  path: Path;
  message: string;
  /** The request may be taken all the same: APIs gain keys, and some faults depend on the model. */
  isDoubtful?: boolean;
  /** The key is at fault, and not its value. */
  isKey?: boolean;
  /** The words that are allowed there, among which the one that was meant may be found. */
  allowed?: readonly string[];
  /** The types that are allowed there. */
  types?: readonly JsonType[];
  mend?: { rename: string } | { set: JsonLike; title?: string } | { moveTo: Path } | 'remove';
}

/** For a key of another API: this API's own, as a path with dots, or a sentence of advice. */
type Mistakes = Readonly<Record<string, string>>;

/** Collects the faults of one request, with the checks that every API's form needs. */
export class Refusals {
  readonly all: Refusal[] = [];

  /** `who` is the API's name at the start of a sentence. */
  constructor(readonly who: string) {}

  /** `predicate` follows the API's name, as in "refuses an empty text. Remove it." */
  add({ path }: Written, predicate: string, more: Partial<Refusal> = {}): void {
    this.all.push({ path, message: `${this.who} ${predicate}`, ...more });
  }

  /** `usual` is a value to offer if it is missing. */
  require(place: Written, types: JsonType[], usual?: JsonLike): void {
    if (place.exists) this.expect(place, types);
    else this.add(place, `needs "${place.key}" here. Add it.`, usual === undefined ? {} : { mend: { set: usual } });
  }

  /** Checks the type of a value that may be missing. */
  expect(place: Written, types: JsonType[]): void {
    if (place.value === undefined || hasType(place.value, types)) return;
    this.add(place, `takes ${describeTypes(types)} here, not ${describeTypeOf(place.value)}.`, { types });
  }

  /** A list that must be there and hold something. */
  requireItems(place: Written): void {
    this.require(place, ['array']);
    if (place.exists && place.items.length === 0) this.add(place, `refuses an empty "${place.key}". Fill it in.`);
  }

  /** Checks a word that may be missing. `meant` gives this API's word for that of another. */
  expectWord(place: Written, allowed: readonly string[], meant: Mistakes = {}): void {
    if (!place.exists || allowed.includes(place.text ?? '')) return;
    const own = ownFor(meant, place.text ?? '');
    const mend = own === undefined ? undefined : { set: own };
    this.add(place, `takes only ${quoted(allowed)} here.`, { allowed, mend });
  }

  /** A key that is a known mistake is refused for certain. Any other may be newer than this list. */
  expectKeys(place: Written, known: readonly string[], mistakes: Mistakes = {}, isIgnored = false): void {
    for (const key of place.keys) {
      if (known.includes(key) || known.includes(camelCase(key))) continue;
      const member = place.get(key);
      const own = ownFor(mistakes, key);
      if (!member.exists) continue;
      const fault = `${isIgnored ? 'ignores' : own ? 'refuses' : 'is not known to take'} ${quoted([key])} here.`;
      const more = { isKey: true, isDoubtful: isIgnored || !own };
      if (!own) this.add(member, fault, { ...more, allowed: known, mend: 'remove' });
      else if (own.includes(' '))
        this.add(member, `${fault} ${own}`, { ...more, mend: own === REMOVE ? 'remove' : undefined });
      else {
        const target = place.get(...own.split('.'));
        const mend = target.exists ? 'remove' : own.includes('.') ? { moveTo: target.path } : { rename: own };
        this.add(member, `${fault} Use "${own}".`, { ...more, mend });
      }
    }
  }
}

export const REMOVE = 'Remove it.';

/** The same advice for each of several keys. */
export function each(keys: string, advice: string): Mistakes {
  return Object.fromEntries(words(keys).map((key) => [key, advice]));
}

export function words(text: string): string[] {
  return text.split(/\s+/);
}

function ownFor(mistakes: Mistakes, written: string): string | undefined {
  return Object.hasOwn(mistakes, written) ? mistakes[written] : undefined;
}
