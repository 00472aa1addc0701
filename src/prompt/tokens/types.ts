import type { Settings } from '../source/files';

/** How early two neighbouring tokens are merged, if they are. */
export type RankOf = (left: string, right: string) => number | undefined;

export interface Definition {
  /** In the form of a `tokenizer.json`. With `rankOf`, its model lacks the vocabulary and the merges. */
  settings: Settings;
  ids: Map<string, number>;
  rankOf?: RankOf;
}

/** A text cut into tokens. */
export interface Tokens {
  /** Where each token ends, in UTF-16 units. A token that holds only part of a character may be empty. */
  ends: number[];
  /** An estimate has none. */
  ids: number[] | undefined;
}
