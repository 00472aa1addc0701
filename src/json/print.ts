import { ExactNumber, forEachMember, type JsonLike } from './value';

/** Compact JSON, as it goes on the wire. */
export function printJson(value: JsonLike): string {
  return printInline(value, ',', ':', printJson);
}

/** One line with a space after each comma and colon: what Python writes, so what models were trained on. */
export function printSpaced(value: JsonLike): string {
  return printInline(value, ', ', ': ', printSpaced);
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
  const lineStart = newline + inner.margin;
  const lines = printMembers(value, `,${lineStart}`, ': ', (member) => printPretty(member, inner));
  return enclose(value, lineStart + lines + newline + margin);
}

/** A value as a reader or a model gets it: a string as it is, anything else as JSON. */
export function printAsText(value: JsonLike): string {
  return typeof value === 'string' ? value : printSpaced(value);
}

type Scalar = null | boolean | number | string | ExactNumber;

function isScalar(value: JsonLike): value is Scalar {
  return value === null || typeof value !== 'object' || value instanceof ExactNumber;
}

type Print = (member: JsonLike) => string;

function printInline(value: JsonLike, comma: string, colon: string, print: Print): string {
  if (typeof value === 'string') return printString(value);
  if (value instanceof ExactNumber) return value.text;
  return isScalar(value) ? JSON.stringify(value) : enclose(value, printMembers(value, comma, colon, print));
}

// eslint-disable-next-line no-control-regex -- these are what JSON escapes
const MAY_NEED_ESCAPES = /["\\\0-\x1f\ud800-\udfff]/;

/** `JSON.stringify` takes longer to start than to print a key or a short text. */
function printString(text: string): string {
  return MAY_NEED_ESCAPES.test(text) ? JSON.stringify(text) : `"${text}"`;
}

function printMembers(container: object, comma: string, colon: string, print: Print): string {
  if (Array.isArray(container)) return container.map((item: JsonLike) => print(item)).join(comma);
  let text = '';
  forEachMember(container, (member, key) => (text += (text && comma) + printString(key) + colon + print(member)));
  return text;
}

function enclose(container: object, inside: string): string {
  return Array.isArray(container) ? `[${inside}]` : `{${inside}}`;
}

/** Stops as soon as the width is used up, so that laying out a deep value stays linear. */
function spareWidth(value: JsonLike, width: number): number {
  if (typeof value === 'string') return width - value.length - 2;
  if (isScalar(value)) return width - printJson(value).length;
  let spare = width - 2;
  if (spare < 0) return spare;
  if (Array.isArray(value)) value.some((item: JsonLike) => (spare = spareWidth(item, spare - 2)) < 0);
  else forEachMember(value, (member, key) => spare >= 0 && (spare = spareWidth(member, spare - key.length - 6)));
  return spare;
}
