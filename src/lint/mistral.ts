import type { Target } from '../profiles/types';
import { guessBuiltIn, mistralVersion } from '../prompt/built-in/names';
import { memoizeLast } from './memo';
import type { LintContext } from './types';

/** The version of Mistral's prompt format, where the endpoint is Mistral and the model's name tells. */
export function formatVersion({ limits, target }: LintContext): number | undefined {
  return limits?.mistralHistory && versionOf(target!);
}

const versionOf = memoizeLast(({ model }: Target) => mistralVersion(guessBuiltIn(model)));
