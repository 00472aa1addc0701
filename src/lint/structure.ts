import type { ErrorObject } from 'ajv';
import { validate } from '../chat/generated/validate-file';
import { memoize } from '../json/memo';
import { fromPointer, toPointer, valueAt, type Path } from '../json/path';
import { asObject, toPlain } from '../json/value';
import { didYouMean } from './suggest';
import type { LintContext } from './types';

/** A key that the file's schema does not have. */
export interface StrayKey {
  path: Path;
  key: string;
  /** A key that its object could have and lacks, if one is close. */
  guess: string | undefined;
  /** The guess is a key that the object cannot do without. */
  isNeeded?: true;
}

/** How a file fails its schema, split between the two rules that report it. */
export const structureOf = memoize(({ json }: LintContext): { strayKeys: StrayKey[]; errors: ErrorObject[] } => {
  if (json.value === undefined || validate(toPlain(json.value))) return { strayKeys: [], errors: [] };
  const strayKeys: StrayKey[] = [];
  const errors: ErrorObject[] = [];
  for (const error of validate.errors!) {
    if (error.keyword === 'additionalProperties') {
      const parent = fromPointer(error.instancePath);
      const present = asObject(valueAt(json.value, parent))!;
      const key = error.params.additionalProperty as string;
      const absent = Object.keys(error.parentSchema!.properties as object).filter((known) => !present.has(known));
      if (present.get(key) !== null) strayKeys.push({ path: [...parent, key], key, guess: didYouMean(key, absent) });
    } else if (error.data !== null || /(^|\/(\d+|name|function|url))$/.test(error.instancePath)) {
      // SDKs write null for an optional key that is not set.
      errors.push(error);
    }
  }
  // A misspelt key is one fault, though it also leaves a key missing.
  const guessed = new Map(strayKeys.map((stray) => [`${toPointer(stray.path.slice(0, -1))}/${stray.guess}`, stray]));
  const unexplained = errors.filter(({ instancePath, params }) => {
    const stray = 'missingProperty' in params && guessed.get(`${instancePath}/${params.missingProperty}`);
    if (stray) stray.isNeeded = true;
    return !stray;
  });
  return { strayKeys, errors: unexplained };
});

/** Whether the object at the path has a misspelling of this key, which unknown-key reports. */
export function isMisspelt(context: LintContext, path: Path, key: string): boolean {
  return guessedKeys(context).has(toPointer([...path, key]));
}

const guessedKeys = memoize(
  (context: LintContext) =>
    new Set(structureOf(context).strayKeys.map(({ path, guess = '' }) => toPointer([...path.slice(0, -1), guess]))),
);
