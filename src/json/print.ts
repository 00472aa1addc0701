import { entriesOf, ExactNumber, type JsonLike } from './value';

/** Compact JSON, as it goes on the wire. */
export function printJson(value: JsonLike): string {
  return printInline(value, ',', ':');
}

/** One line with a space after each comma and colon: what Python writes, so what models were trained on. */
export function printSpaced(value: JsonLike): string {
  return printInline(value, ', ', ': ');
}

export interface Layout {
  indent: string;
  newline: string;
  /** The indentation of the line that the value starts on. */
  margin: string;
}

export const INLINE_WIDTH = 80;

/** JSON for people: a list or object stays on one line while it is short. */
export function printPretty(value: JsonLike, layout: Partial<Layout> = {}): string {
  const { indent = '  ', newline = '\n', margin = '' } = layout;
  if (isScalar(value) || spareWidth(value, INLINE_WIDTH) >= 0) return printSpaced(value);
  const inner = { indent, newline, margin: margin + indent };
  const lines = printMembers(value, ': ', (member) => printPretty(member, inner));
  return enclose(value, `${newline}${inner.margin}${lines.join(`,${newline}${inner.margin}`)}${newline}${margin}`);
}

/** A value as a reader or a model gets it: a string as it is, anything else as JSON. */
export function printAsText(value: JsonLike): string {
  return typeof value === 'string' ? value : printSpaced(value);
}

type Scalar = null | boolean | number | string | ExactNumber;

function isScalar(value: JsonLike): value is Scalar {
  return value === null || typeof value !== 'object' || value instanceof ExactNumber;
}

function printInline(value: JsonLike, comma: string, colon: string): string {
  const print = (member: JsonLike): string => {
    if (member instanceof ExactNumber) return member.text;
    return isScalar(member) ? JSON.stringify(member) : enclose(member, printMembers(member, colon, print).join(comma));
  };
  return print(value);
}

function printMembers(container: object, colon: string, print: (member: JsonLike) => string): string[] {
  if (Array.isArray(container)) return container.map((item: JsonLike) => print(item));
  const members: string[] = [];
  for (const [key, member] of entriesOf(container)) {
    if (member !== undefined) members.push(JSON.stringify(key) + colon + print(member));
  }
  return members;
}

function enclose(container: object, inside: string): string {
  return Array.isArray(container) ? `[${inside}]` : `{${inside}}`;
}

/** Stops as soon as the width is used up, so that laying out a deep value stays linear. */
function spareWidth(value: JsonLike, width: number): number {
  if (typeof value === 'string') return width - value.length - 2;
  if (isScalar(value)) return width - printJson(value).length;
  let spare = width - 2;
  for (const [key, member] of Array.isArray(value) ? (value as JsonLike[]).entries() : entriesOf(value)) {
    if (spare < 0) break;
    if (member !== undefined) spare = spareWidth(member, spare - (typeof key === 'string' ? key.length + 6 : 2));
  }
  return spare;
}
