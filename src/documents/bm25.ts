import { forEachTerm, type Term } from './terms';

// The usual settings: how soon repeats of a term stop counting, and how much length counts against a text.
const K1 = 1.2;
const B = 0.75;

/** Ranks texts by BM25. Each is known by the number that `add` gave it. */
export class Bm25Index {
  /** For each term: a text's number, how often the term is in it, the next text's number, and so on. */
  private readonly postings = new Map<Term, number[]>();
  /** -1 for a text that has been removed. */
  private readonly lengths: number[] = [];
  private totalLength = 0;
  private count = 0;

  /** Removed texts still take up room, so an index that is mostly those is worth building again. */
  get isWasteful(): boolean {
    return this.lengths.length > 2 * this.count + 1000;
  }

  add(text: string): number {
    const id = this.lengths.length;
    let length = 0;
    forEachTerm(text, (term) => {
      length++;
      const list = this.postings.get(term);
      if (!list) this.postings.set(term, [id, 1]);
      else if (list[list.length - 2] === id) list[list.length - 1]!++;
      else list.push(id, 1);
    });
    this.lengths.push(length);
    this.totalLength += length;
    this.count++;
    return id;
  }

  remove(id: number): void {
    this.totalLength -= this.lengths[id]!;
    this.lengths[id] = -1;
    this.count--;
  }

  /** The score of each text by its number; 0 for one that shares no term with the query. */
  score(query: string): Float64Array {
    const { lengths } = this;
    const scores = new Float64Array(lengths.length);
    const weights = new Map<Term, number>();
    forEachTerm(query, (term, weight) => weights.set(term, weight));
    const averageLength = this.totalLength / this.count;
    for (const [term, weight] of weights) {
      const list = this.postings.get(term) ?? [];
      let holders = 0;
      for (let i = 0; i < list.length; i += 2) if (lengths[list[i]!]! >= 0) holders++;
      const rarity = weight * Math.log(1 + (this.count - holders + 0.5) / (holders + 0.5));
      for (let i = 0; i < list.length; i += 2) {
        const length = lengths[list[i]!]!;
        const times = list[i + 1]!;
        if (length >= 0)
          scores[list[i]!]! += (rarity * times * (K1 + 1)) / (times + K1 * (1 - B + (B * length) / averageLength));
      }
    }
    return scores;
  }
}
