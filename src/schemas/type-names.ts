import { asNumber, isObject, type Json } from '../json/value';

export const JSON_TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'] as const;
export type JsonType = (typeof JSON_TYPES)[number];

/** What Python, Java, Go, TypeScript and machine translation call each type, in lower case. */
const OTHER_NAMES: Record<JsonType | 'any', string> = {
  string: `str text char character varchar bytes uuid date datetime date-time time url uri email
    字符串 字串 文本 文字列 문자열 строка cadena chaîne zeichenkette stringa`,
  number: `float double decimal bigdecimal real numeric num float32 float64 f32 f64
    数字 数值 浮点数 浮点 小数 數字 数値 숫자 число número nombre zahl numero`,
  integer: `int long short byte bigint biginteger uint int8 int16 int32 int64 uint8 uint16 uint32 uint64 i32 i64 u32 u64
    整数 整型 整數 정수 целое entero entier ganzzahl intero`,
  boolean: 'bool 布尔 布尔值 布尔型 布林 ブール 真偽値 불리언 booleano booléen',
  array: `list tuple set frozenset sequence iterable collection arraylist linkedlist hashset queue stack vector vec
    数组 列表 陣列 配列 배열 массив arreglo tableau liste lista`,
  object: `dict dictionary map mapping hash hashmap hashtable treemap linkedhashmap record struct obj
    对象 字典 物件 對象 オブジェクト 객체 объект objeto objet objekt oggetto`,
  null: 'none nonetype nil void 空 空值',
  any: 'any unknown mixed 任意 任何',
};

const MEANINGS = new Map(
  Object.entries(OTHER_NAMES).flatMap(([type, names]) =>
    [type, ...names.split(/\s+/)].map((other) => [other, type as JsonType | 'any'] as const),
  ),
);

/** `List[str]` or `Array<string>`. */
const GENERIC = /^(\w+)\s*[[<](.+)[\]>]$/;

export function isJsonType(word: unknown): word is JsonType {
  return JSON_TYPES.includes(word as JsonType);
}

/** The JSON Schema types that a name such as `dict`, `List[str]` or `int | None` stands for, if that is clear. */
export function typesMeantBy(written: string): JsonType[] | 'any' | undefined {
  if (isJsonType(written)) return [written];
  if (written.length > 200) return undefined;
  const word = written.trim().toLowerCase().replaceAll('typing.', '');
  if (word === '') return 'any';
  const alternatives = alternativesIn(word);
  if (alternatives) return unionOf(alternatives);
  const meaning = word.endsWith('[]') ? 'array' : MEANINGS.get(GENERIC.exec(word)?.[1] ?? word);
  return meaning === undefined || meaning === 'any' ? meaning : [meaning];
}

/** What a name such as `List[str]`, `int[]` or `Optional[list[int]]` says that its items are, as written, where that is clear. */
export function itemTypesIn(written: string): string[] {
  const word = written.trim().replaceAll('typing.', '');
  const types = typesMeantBy(word);
  if (types === 'any' || !types?.includes('array')) return [];
  const alternatives = alternativesIn(word);
  if (alternatives) return alternatives.flatMap(itemTypesIn);
  const inner = word.endsWith('[]') ? word.slice(0, -2).replace(/^\((.*)\)$/, '$1') : GENERIC.exec(word)?.[2];
  // A tuple names each of its items, and `...` repeats the last.
  const names = new Set(splitOutsideBrackets(inner ?? '', ',').filter((name) => name !== '' && name !== '...'));
  return [...names].every(typesMeantBy) ? [...names] : [];
}

/** The members of `Optional[…]`, `Union[…]` or `a | b`. */
function alternativesIn(word: string): string[] | undefined {
  const parts = splitOutsideBrackets(word, '|');
  if (parts.length > 1) return parts;
  const [, outer = '', inner = ''] = GENERIC.exec(word) ?? [];
  if (/^optional$/i.test(outer)) return [inner, 'null'];
  return /^union$/i.test(outer) ? splitOutsideBrackets(inner, ',') : undefined;
}

function splitOutsideBrackets(text: string, separator: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number('[<('.includes(character)) - Number(']>)'.includes(character));
    if (character === separator && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim());
}

/** The types that a `type` keyword allows, however loosely it is written. `undefined` sets no limit. */
export function typesAllowedBy(type: Json | undefined): JsonType[] | undefined {
  if (type === undefined || type === null) return undefined;
  const types = typeof type === 'string' ? typesMeantBy(type) : Array.isArray(type) ? unionOf(type) : undefined;
  return types === 'any' || types?.length === 0 ? undefined : types;
}

export function typeOf(value: Json): JsonType {
  if (value === null) return 'null';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'boolean';
  if (Array.isArray(value)) return 'array';
  if (isObject(value)) return 'object';
  return Number.isInteger(asNumber(value)) ? 'integer' : 'number';
}

export function hasType(value: Json, types: readonly JsonType[]): boolean {
  const type = typeOf(value);
  return types.includes(type) || (type === 'integer' && types.includes('number'));
}

function unionOf(names: Json[]): JsonType[] | 'any' | undefined {
  const parts = names.map((part) => (typeof part === 'string' || part === null ? typesMeantBy(`${part}`) : undefined));
  if (parts.includes(undefined)) return undefined;
  return parts.includes('any') ? 'any' : [...new Set((parts as JsonType[][]).flat())];
}
