// The parts that byte-pair tokenizers share, whichever file they come from.
import type { Settings } from '../source/files';
import type { RankOf } from './types';

export const GPT2_WORDS = String.raw`'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`;

export function splitStep(Regex: string): Settings {
  return { type: 'Split', pattern: { Regex }, behavior: 'Isolated', invert: false };
}

export function sequenceOf(...pretokenizers: unknown[]): Settings {
  return { type: 'Sequence', pretokenizers };
}

/** Settings that cut a text by each pattern in turn, and merge bytes. With `takesWords`, a known word is one token. */
export function byteLevelSettings(patterns: string[], takesWords: boolean, added: Settings[]): Settings {
  const toBytes = { type: 'ByteLevel', add_prefix_space: false, use_regex: false };
  return {
    added_tokens: added.map((token) => ({ ...token, normalized: false })),
    pre_tokenizer: sequenceOf(...patterns.map(splitStep), toBytes),
    model: { type: 'BPE', ignore_merges: takesWords },
  };
}

/** A merge is written as two tokens with a space between them or, where tokens may hold spaces, as a pair. */
export function ranksOf(merges: readonly (string | [string, string])[]): RankOf {
  const isText = typeof merges[0] === 'string';
  const keyOf = (left: string, right: string): string =>
    isText ? `${left} ${right}` : `${left.length} ${left}${right}`;
  const ranks = new Map<string, number>();
  merges.forEach((merge, rank) => ranks.set(typeof merge === 'string' ? merge : keyOf(merge[0], merge[1]), rank));
  return (left, right) => ranks.get(keyOf(left, right));
}
