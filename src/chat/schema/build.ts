import { Type, type ObjectOptions, type SchemaOptions, type TProperties, type TSchema } from '@sinclair/typebox';

/** An object with only these keys, all optional unless named in `required`. */
export function closed(properties: TProperties, options: ObjectOptions & { required?: string[] } = {}): TSchema {
  return open(properties, { additionalProperties: false, ...options });
}

export function open(properties: TProperties, options: ObjectOptions & { required?: string[] } = {}): TSchema {
  return { ...Type.Partial(Type.Object(properties)), ...options };
}

/** Several types in one `type` keyword give one plain error, where `anyOf` gives one for each branch. */
export function either(types: string[], description: string, options: SchemaOptions = {}): TSchema {
  return Type.Unsafe({ type: types, description, ...options });
}

export function choice(words: readonly string[], description: string): TSchema {
  return Type.Unsafe({ enum: words, description });
}

export function mapOf(values: TSchema, description: string): TSchema {
  return Type.Object({}, { additionalProperties: values, description });
}

export function ref(definition: string, description?: string): TSchema {
  return Type.Ref(`#/definitions/${definition}`, { description });
}

export const text = (description: string, examples?: string[]): TSchema => Type.String({ description, examples });
export const flag = (description: string): TSchema => Type.Boolean({ description });
export const anything = (description: string): TSchema => Type.Unknown({ description });
export const object = (description: string): TSchema => Type.Object({}, { description });
export const texts = (description: string): TSchema =>
  either(['string', 'array'], description, { items: Type.String() });
export const count = (description: string, minimum = 1): TSchema => Type.Integer({ description, minimum });
export const amount = (description: string, minimum?: number, maximum?: number): TSchema =>
  Type.Number({ description, minimum, maximum });

/** A value that `{"$file": PATH}` may stand for. */
export function orFile(schema: TSchema, what: string): TSchema {
  const path = text(`The path of ${what}, relative to this file. PATH#/pointer names a part of a .json file.`);
  return Type.Unsafe({
    description: schema.description,
    defaultSnippets: [{ label: '$file', description: `Read ${what}.`, body: { $file: '$1' } }],
    if: { type: 'object', required: ['$file'] },
    then: open({ $file: path }),
    else: schema,
  });
}
