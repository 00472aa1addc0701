import type { Range } from '../../json/parse';
import type { Tokens } from './types';

// Recent vocabularies hold most English words, about 1.5 CJK characters a token, and short runs of punctuation.
const PIECE =
  / ?[A-Z]?[a-z]{1,8}| ?[A-Z]{1,4}|[\u3040-\u9fff\uac00-\ud7af]{1,2}(?=[\u3040-\u9fff\uac00-\ud7af])| ?[\p{L}\p{M}]{1,3}|\d| ?[!-/:-@[-`{-~]{1,3}|\s{1,16}|[^]/gu;

/** Cuts a text roughly as a tokenizer would. Each control token is one token. */
export function estimateTokens(text: string, controls: readonly Range[]): Tokens {
  const ends: number[] = [];
  let at = 0;
  const cut = (until: number): void => {
    const run = text.slice(at, until);
    for (PIECE.lastIndex = 0; PIECE.test(run);) ends.push(at + PIECE.lastIndex);
  };
  for (const { start, end } of controls) {
    cut(start);
    ends.push((at = end));
  }
  cut(text.length);
  return { ends, ids: undefined };
}
