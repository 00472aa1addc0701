/** Gives out names that differ from one another: `paid`, then `paid (2)`. */
export class UniqueNames {
  /** The last number that each name was given, so that a thousand equal names are not searched from 2 each time. */
  private readonly lastNumbers: Map<string, number>;

  constructor(taken: string[] = []) {
    this.lastNumbers = new Map(taken.map((name) => [name, 1]));
  }

  take(wanted: string): string {
    let name = wanted;
    let number = this.lastNumbers.get(wanted) ?? 1;
    while (this.lastNumbers.has(name)) name = `${wanted} (${++number})`;
    this.lastNumbers.set(name, 1).set(wanted, number);
    return name;
  }
}
