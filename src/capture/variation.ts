// What the user lets differ between a recorded request and a new one.
import { ok, problem, type Result } from '../common/result';
import { fromPointer } from '../json/path';
import { isObject, type Json } from '../json/value';
import { compilePattern } from '../schemas/pattern';

export interface Variation {
  /** Texts that match are the same. */
  patterns: RegExp[];
  /** What these lead to is not compared. `*` stands for any key or place in a list. */
  paths: string[][];
}

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\\.?';
const WEEKDAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? ';

export const NAMED_PATTERNS = new Map([
  [
    'date',
    `(?:${WEEKDAY})?(?:\\d{4}-\\d\\d-\\d\\d|\\d{1,4}[./]\\d\\d?[./]\\d{1,4}|${MONTH} \\d\\d?,? \\d{4}|\\d\\d? ${MONTH},? \\d{4}|\\d{4}年\\d\\d?月\\d\\d?日)`,
  ],
  ['time', '\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?: ?[AP]M)?(?:Z|[+-]\\d\\d:?\\d\\d)?'],
  ['uuid', '[\\da-fA-F]{8}(?:-[\\da-fA-F]{4}){3}-[\\da-fA-F]{12}'],
]);

const VARIES = '‹varies›';

export function readVariation(patterns: string[], pointers: string[]): Result<Variation> {
  const variation: Variation = { patterns: [], paths: pointers.map((pointer) => fromPointer(pointer).map(String)) };
  const stray = pointers.find((pointer) => !pointer.startsWith('/'));
  if (stray !== undefined)
    return problem('invalid', `"${stray}" is no JSON Pointer. Write one such as /metadata/user_id.`);
  for (const written of patterns) {
    const pattern = compilePattern(NAMED_PATTERNS.get(written) ?? written);
    if (!(pattern instanceof RegExp))
      return problem('invalid', `"${written}" is no regular expression: ${pattern.reason}.`);
    variation.patterns.push(new RegExp(pattern, `${pattern.flags}g`));
  }
  return ok(variation);
}

/** The value with each part that may vary blanked out, so that two requests compare as equal. */
export function withoutVariation(value: Json, { patterns, paths }: Variation): Json {
  if (patterns.length + paths.length === 0) return value;
  if (typeof value === 'string') return patterns.reduce((text, pattern) => text.replace(pattern, VARIES), value);
  if (!Array.isArray(value) && !isObject(value)) return value;
  const members = [...value.entries()].flatMap(([key, member]) => {
    const below = paths.flatMap(([first, ...rest]) => (first === '*' || first === String(key) ? [rest] : []));
    if (below.some(({ length }) => length === 0)) return [];
    return [[String(key), withoutVariation(member, { patterns, paths: below })] as const];
  });
  return Array.isArray(value) ? members.map(([, member]) => member) : new Map(members);
}
