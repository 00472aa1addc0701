import { catchingProblems } from '../source/files';
import type { LoadedTemplate } from '../source/load';
import type { LoadProblem } from '../source/types';
import { controlRanges } from './control';
import { estimateTokens } from './estimate';
import type { Tokens } from './types';

interface Counted extends Tokens {
  /** Why this is an estimate, though a tokenizer is named. */
  problem?: LoadProblem;
}

/** The model's own tokens if its tokenizer is at hand, and otherwise an estimate. */
export async function countTokens(text: string, loaded: LoadedTemplate): Promise<Counted> {
  const { vocabulary } = loaded;
  const encode =
    vocabulary && (await catchingProblems(async () => (await import('./tokenizer')).loadTokenizer(vocabulary)));
  if (typeof encode === 'function') return encode(text);
  return { ...estimateTokens(text, await controlRanges(text, loaded)), problem: encode ?? loaded.tokenizerProblem };
}
