import { Postings } from './postings';
import { Vocabulary } from './terms';

// The usual settings: how soon repeats of a term stop counting, and how much length counts against a text.
const K1 = 1.2;
const B = 0.75;

/** Ranks texts by BM25. Each is known by the number that `add` gave it. */
export class Bm25Index {
  private readonly vocabulary = new Vocabulary();
  private readonly postings = new Postings();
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
    this.vocabulary.forEachTerm(text, (term) => {
      length++;
      this.postings.add(term, id);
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
    const weights = new Map<number, number>();
    this.vocabulary.forEachTerm(query, (term, weight) => weights.set(term, weight));
    const averageLength = this.totalLength / this.count;
    for (const [term, weight] of weights) {
      const { texts, times } = this.postings.holdersOf(term);
      const holders = texts.reduce((sum, id) => (lengths[id]! >= 0 ? sum + 1 : sum), 0);
      const rarity = weight * Math.log(1 + (this.count - holders + 0.5) / (holders + 0.5));
      for (let i = 0; i < texts.length; i++) {
        const length = lengths[texts[i]!]!;
        if (length < 0) continue;
        scores[texts[i]!]! +=
          (rarity * times[i]! * (K1 + 1)) / (times[i]! + K1 * (1 - B + (B * length) / averageLength));
      }
    }
    return scores;
  }
}
