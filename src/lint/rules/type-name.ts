import { setValue } from '../../json/edit';
import type { Path } from '../../json/path';
import { asString, type JsonLike, type JsonObject } from '../../json/value';
import { HAS_SHAPE } from '../../schemas/keywords';
import { isJsonType, itemTypesIn, JSON_TYPES, typesAllowedBy, typesMeantBy } from '../../schemas/type-names';
import { withProperty } from '../examples';
import { changeTo, remove, safely } from '../fixes';
import { schemaNodes } from '../schemas';
import { didYouMean } from '../suggest';
import type { Fix, Rule } from '../types';
import { guessOr, quote, quoteAll } from '../wording';

export const typeName: Rule = {
  id: 'type-name',
  severity: 'error',
  summary: "A `type` is not one of JSON Schema's.",
  explanation:
    "The types are `string`, `number`, `integer`, `boolean`, `array`, `object` and `null`. Python's, Java's and " +
    'translated names (`dict`, `str`, `HashMap`, `字符串`) are refused by most providers, and the fix maps them. ' +
    'There is no `any`: a schema without `type` allows every value.',
  example: withProperty({ type: 'str' }),
  reads: 'schemas',
  *check({ chat }) {
    for (const { schema, path: schemaPath } of schemaNodes(chat)) {
      const type = schema.get('type');
      if (type === undefined || isJsonType(type) || !HAS_SHAPE.types(type)) continue;
      const names = [type].flat() as string[];
      const index = names.findIndex((one) => !isJsonType(one));
      if (index < 0) continue;
      const path = [...schemaPath, 'type'];
      const meanings = names.map(typesMeantBy);
      const unclear = meanings.indexOf(undefined);
      const marked = unclear < 0 ? index : unclear;
      const at = Array.isArray(type) ? [...path, marked] : path;
      const complaint = `${quote(names[marked]!)} is not a JSON Schema type.`;
      if (unclear >= 0) {
        const guess = didYouMean(names[marked]!, JSON_TYPES);
        yield {
          path: at,
          message: `${complaint} ${guessOr(guess, `Use one of ${quoteAll(JSON_TYPES)}.`)}`,
          fixes: guess ? [changeTo(at, guess)] : [],
        };
      } else if (meanings.includes('any')) {
        yield {
          path: at,
          message: `${complaint} To allow any value, leave "type" out.`,
          fixes: [safely(remove(path))],
        };
      } else {
        const types = typesAllowedBy(type)!;
        const meant = types.length === 1 && !Array.isArray(type) ? types[0]! : types;
        yield { path: at, message: `${complaint} Write ${quote(meant)}.`, fixes: [retype(schema, path, meant)] };
      }
    }
  },
};

/** `List[str]` and `int[]` also say what the items are, which must not be lost. */
function retype(schema: JsonObject, path: Path, meant: JsonLike): Fix {
  const fix = safely(changeTo(path, meant));
  const itemTypes = [schema.get('type')].flat().flatMap((name) => itemTypesIn(asString(name) ?? ''));
  if (itemTypes.length === 0 || schema.has('items')) return fix;
  // A later round of this rule mends the items' own type.
  const items = { type: itemTypes.length === 1 ? itemTypes[0]! : itemTypes };
  return { ...fix, edits: (json) => [...fix.edits(json), ...setValue(json, [...path.slice(0, -1), 'items'], items)] };
}
