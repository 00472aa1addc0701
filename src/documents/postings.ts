const BUCKET_BITS = 18;

// An entry is four numbers in a row. `PREVIOUS` is where the bucket's entry before it starts, or 0.
const [TERM, TEXT, TIMES, PREVIOUS, ENTRY_SIZE] = [0, 1, 2, 3, 4];

/** The texts that hold a term, and how often each of them does. */
interface Holders {
  texts: number[];
  times: number[];
}

/**
 * Which texts hold each term, and how often: a hash table whose buckets are chains through one growing array.
 * A Map with a list for each term takes several times the time and memory, since Chinese has a million terms.
 */
export class Postings {
  private readonly latest = new Int32Array(2 ** BUCKET_BITS);
  private entries = new Int32Array(1024 * ENTRY_SIZE);
  /** A common term's chain leads all over the array, and common terms are asked for again and again. */
  private readonly gathered = new Map<number, Holders>();
  private end = ENTRY_SIZE;
  private text = -1;
  private textStart = ENTRY_SIZE;

  /** All of one text's terms must be added before the next text's. */
  add(term: number, text: number): void {
    if (text !== this.text) this.begin(text);
    const bucket = bucketOf(term);
    const previous = this.latest[bucket]!;
    for (let at = previous; at >= this.textStart; at = this.entries[at + PREVIOUS]!) {
      if (this.entries[at + TERM] === term) return void this.entries[at + TIMES]!++;
    }
    if (this.end === this.entries.length) this.grow();
    const { entries, end } = this;
    entries[end + TERM] = term;
    entries[end + TEXT] = text;
    entries[end + TIMES] = 1;
    entries[end + PREVIOUS] = previous;
    this.latest[bucket] = end;
    this.end += ENTRY_SIZE;
  }

  holdersOf(term: number): Holders {
    if (!this.gathered.has(term)) this.gathered.set(term, this.gather(term));
    return this.gathered.get(term)!;
  }

  private gather(term: number): Holders {
    const { entries } = this;
    const holders: Holders = { texts: [], times: [] };
    for (let at = this.latest[bucketOf(term)]!; at > 0; at = entries[at + PREVIOUS]!) {
      if (entries[at + TERM] !== term) continue;
      holders.texts.push(entries[at + TEXT]!);
      holders.times.push(entries[at + TIMES]!);
    }
    return holders;
  }

  private begin(text: number): void {
    this.text = text;
    this.textStart = this.end;
    this.gathered.clear();
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.entries.length);
    larger.set(this.entries);
    this.entries = larger;
  }
}

/** Multiplying by the golden ratio spreads neighbouring numbers over the top bits. */
function bucketOf(term: number): number {
  return Math.imul(term, 0x9e3779b1) >>> (32 - BUCKET_BITS);
}
