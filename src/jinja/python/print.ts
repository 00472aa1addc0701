// Python's str() and repr(), and HTML escaping.
import { spend } from '../budget';
import { raise, unsupported } from '../fault';
import { printFloat } from './decimals';
import { printedFrom, textOf, Writer } from './tracing';
import { Dict, Float, isInstance, isMarkup, isStr, plain, Range, Sequence, Traced, typeName } from './values';
import { Undefined, type Primitive, type Str, type Value } from './values';

export function toStr(value: Value): Str {
  if (isStr(value)) return value;
  if (typeof value === 'number') return String(value);
  return value instanceof Undefined ? '' : repr(value);
}

export function repr(value: Value): Str {
  const writer = new Writer();
  writeRepr(writer, value);
  return writer.finish();
}

export function asciiRepr(value: Value): Str {
  const writer = new Writer();
  writer.writeEscaped(repr(value), /\P{ASCII}/gu, escapeCharacter);
  return writer.finish();
}

const TOO_LONG_TO_PRINT = 10n ** 4300n;

export function printPrimitive(value: Primitive): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'bigint' && (value >= TOO_LONG_TO_PRINT || -value >= TOO_LONG_TO_PRINT)) {
    raise('ValueError', 'Exceeds the limit (4300 digits) for integer string conversion');
  }
  return value instanceof Float ? printFloat(value.value) : String(value);
}

function writeRepr(writer: Writer, value: Value): void {
  spend(1);
  if (isStr(value)) writeQuoted(writer, value);
  else if (value instanceof Traced) writer.write(printedFrom(value, printPrimitive(value.value)));
  else if (value === null || typeof value !== 'object' || value instanceof Float) writer.write(printPrimitive(value));
  else if (value instanceof Undefined) writer.write('Undefined');
  else if (value instanceof Sequence) writeSequence(writer, value);
  else if (value instanceof Dict) writeDict(writer, value);
  else if (isInstance(value) && value.describe) writer.write(value.describe());
  else unsupported(`Printing a ${typeName(value)}, for which Python gives a memory address,`);
}

function writeSequence(writer: Writer, sequence: Sequence): void {
  const { items, type, origin } = sequence;
  if (sequence instanceof Range) {
    const { start, stop, step } = sequence;
    return writer.write(`range(${start}, ${stop}${step === 1 ? '' : `, ${step}`})`);
  }
  if (origin && items.length === 0) return writer.writeFrom(origin, '[]');
  writer.write(type === 'list' ? '[' : type === 'tuple' ? '(' : `${type}([`);
  for (const [i, item] of items.entries()) {
    if (i > 0) writer.write(', ');
    writeRepr(writer, item);
  }
  writer.write(type === 'list' ? ']' : type !== 'tuple' ? '])' : items.length === 1 ? ',)' : ')');
}

function writeDict(writer: Writer, dict: Dict): void {
  if (dict.size === 0) return writer.writeFrom(dict.origin, '{}');
  for (const [i, [key, member]] of dict.entries().entries()) {
    writer.write(i > 0 ? ', ' : '{');
    writeRepr(writer, key);
    writer.write(': ');
    writeRepr(writer, member);
  }
  writer.write('}');
}

const IN_SINGLE_QUOTES = /(?! )['\\\p{C}\p{Z}]/gu;
const IN_DOUBLE_QUOTES = /(?! )[\\\p{C}\p{Z}]/gu;
const SHORT_ESCAPES = new Map(Object.entries({ '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\', "'": "\\'" }));

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0)!;
  const [letter, width] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
  return SHORT_ESCAPES.get(character) ?? `\\${letter}${code.toString(16).padStart(width, '0')}`;
}

function writeQuoted(writer: Writer, str: Str): void {
  const quote = textOf(str).includes("'") && !textOf(str).includes('"') ? '"' : "'";
  writer.write(isMarkup(str) ? `Markup(${quote}` : quote);
  writer.writeEscaped(str, quote === '"' ? IN_DOUBLE_QUOTES : IN_SINGLE_QUOTES, escapeCharacter);
  writer.write(isMarkup(str) ? `${quote})` : quote);
}

export const ENTITIES = new Map(Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', "'": '&#39;', '"': '&#34;' }));

export function escapeHtml(value: Value): Str {
  if (isMarkup(value)) return value as Str;
  const writer = new Writer();
  writer.writeEscaped(toStr(value), /[&<>'"]/g, (character) => ENTITIES.get(character)!);
  return writer.finish(true);
}

/** Raises Jinja's error if the value is undefined, as any use but printing, testing and looping does. */
export function requireDefined(value: Value): void {
  if (!(value instanceof Undefined)) return;
  if (value.reason) raise(value.reason.type, value.reason.message);
  const name = textOf(repr(value.name));
  if (value.owner === undefined) raise('UndefinedError', `${name} is undefined`);
  const owner = plain(value.owner) === null ? 'None' : `${typeName(value.owner)} object`;
  const lack = isStr(value.name) ? `'${owner}' has no attribute` : `${owner} has no element`;
  raise('UndefinedError', `${lack} ${name}`);
}
