import type { Json } from '../json/value';
import { plainlyFits } from './plainly-fits';
import type { ValueProblem } from './problems';

/** How a value fails a user's JSON Schema (draft 7 or 2020-12). Faults of the schema itself are left to lint. */
export async function checkValue(schema: Json, value: Json): Promise<ValueProblem[]> {
  if (plainlyFits(schema, value)) return [];
  const { validate } = await import('./validate');
  return validate(schema, value);
}
