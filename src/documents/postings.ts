const BUCKET_BITS = 18;

// An entry is four numbers in a row. `PREVIOUS` is where the bucket's entry before it starts, or 0.
const [TERM, TEXT, TIMES, PREVIOUS, ENTRY_SIZE] = [0, 1, 2, 3, 4];

/**
 * Which texts hold each term, and how often: a hash table whose buckets are chains through one growing array.
 * A Map with a list for each term takes several times the time and memory, since Chinese has a million terms.
 */
export class Postings {
  private readonly latest = new Int32Array(2 ** BUCKET_BITS);
  private entries = new Int32Array(1024 * ENTRY_SIZE);
  private end = ENTRY_SIZE;
  private text = -1;
  private textStart = ENTRY_SIZE;

  /** All of one text's terms must be added before the next text's. */
  add(term: number, text: number): void {
    if (text !== this.text) [this.text, this.textStart] = [text, this.end];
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

  forEachText(term: number, visit: (text: number, times: number) => void): void {
    const { entries } = this;
    for (let at = this.latest[bucketOf(term)]!; at > 0; at = entries[at + PREVIOUS]!) {
      if (entries[at + TERM] === term) visit(entries[at + TEXT]!, entries[at + TIMES]!);
    }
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
