import { Type } from '@sinclair/typebox';
import { JSON_TYPES } from '../../schemas/type-names';
import { amount, anything, count, either, flag, mapOf, ref, text } from './build';

const subschema = (description: string): ReturnType<typeof ref> => ref('userSchema', description);
const subschemas = (description: string): ReturnType<typeof ref> => Type.Array(ref('userSchema'), { description });

/** The keywords that tools' schemas commonly use, for completion and hover. */
const keywords = {
  type: either(['string', 'array'], 'The type of the value, or a list of types.', { examples: JSON_TYPES }),
  description: text('What the value means. The model reads this.'),
  properties: mapOf(ref('userSchema'), 'A schema for each key of the object.'),
  required: Type.Array(Type.String(), { description: 'The keys that the object must have.' }),
  additionalProperties: either(['boolean', 'object'], 'false allows no keys but those in "properties".'),
  items: subschema('The schema of each item of the list.'),
  prefixItems: subschemas('A schema for each of the first items.'),
  enum: Type.Array(Type.Unknown(), { description: 'The only values allowed.' }),
  const: anything('The only value allowed.'),
  default: anything('What the tool assumes when the value is left out.'),
  format: text('The kind of string.', ['date-time', 'date', 'time', 'duration', 'email', 'uuid', 'uri']),
  pattern: text('A regular expression that the string must match.'),
  minimum: amount('The least value allowed.'),
  maximum: amount('The greatest value allowed.'),
  exclusiveMinimum: amount('The value must be above this.'),
  exclusiveMaximum: amount('The value must be below this.'),
  multipleOf: amount('The value must be a multiple of this.'),
  minLength: count('The fewest characters.', 0),
  maxLength: count('The most characters.', 0),
  minItems: count('The fewest items.', 0),
  maxItems: count('The most items.', 0),
  uniqueItems: flag('No item may be repeated.'),
  anyOf: subschemas('The value must fit at least one of these.'),
  oneOf: subschemas('The value must fit exactly one of these.'),
  allOf: subschemas('The value must fit all of these.'),
  $ref: text('Another part of this schema, such as "#/$defs/address".'),
  $defs: mapOf(ref('userSchema'), 'Named schemas for "$ref" to point at.'),
};

export const userSchema = Type.Unsafe({ properties: keywords });
