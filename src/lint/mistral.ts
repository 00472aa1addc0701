import { guessBuiltIn, mistralVersion } from '../prompt/built-in/names';
import type { LintContext } from './types';

/** The version of Mistral's prompt format, where the endpoint is Mistral and the model's name tells. */
export function formatVersion({ limits, target }: LintContext): number | undefined {
  return limits?.mistralHistory && mistralVersion(guessBuiltIn(target?.model));
}
