import { valueAt, type Path } from '../../json/path';
import { asArray, asObject, asString, type Json } from '../../json/value';

/** A place in a provider's own request, and what is written there, if anything. */
export class Written {
  /** SDKs write `null` for a key that is not set, so that reads as nothing. */
  readonly value: Exclude<Json, null> | undefined;

  constructor(
    value: Json | undefined,
    readonly path: Path,
  ) {
    this.value = value ?? undefined;
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  get text(): string | undefined {
    return asString(this.value);
  }

  /** The key that holds it. */
  get key(): string {
    return String(this.path.at(-1));
  }

  get keys(): string[] {
    return [...(asObject(this.value)?.keys() ?? [])];
  }

  /** The items of a list. A lone value counts as a list of one. */
  get items(): Written[] {
    return asArray(this.value)?.map((item, i) => new Written(item, [...this.path, i])) ?? (this.exists ? [this] : []);
  }

  /** A key in camelCase also finds its snake_case form, which Google's and Amazon's clients write. */
  get(...keys: string[]): Written {
    return keys.reduce<Written>((parent, key) => {
      const snakeCase = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
      const spelling = asObject(parent.value)?.has(snakeCase) ? snakeCase : key;
      return new Written(valueAt(parent.value, [spelling]), [...parent.path, spelling]);
    }, this);
  }

  /** This one if it exists, or else the other. */
  or(other: Written): Written {
    return this.exists || !other.exists ? this : other;
  }

  /** Another value in the same place, for where a chat file spells it differently. */
  as(value: Json | undefined): Written {
    return new Written(this.exists ? value : undefined, this.path);
  }
}
