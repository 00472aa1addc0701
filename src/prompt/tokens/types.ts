/** A text cut into tokens. */
export interface Tokens {
  /** Where each token ends, in UTF-16 units. A token that holds only part of a character may be empty. */
  ends: number[];
  /** An estimate has none. */
  ids: number[] | undefined;
}
