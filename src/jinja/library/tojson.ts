// transformers' `tojson`, which is Python's json.dumps and not Jinja's filter of that name.
// A variable's JSON is written directly, with its path, so that each value in the prompt leads back to the file.
import { below, type Path } from '../../json/path';
import { ExactNumber, type Json, type JsonObject } from '../../json/value';
import { allowText, spend, spendOnText } from '../budget';
import { raise } from '../fault';
import { sortedByKey } from '../python/compare';
import { Origin } from '../python/origin';
import { printPrimitive } from '../python/print';
import { replaceEach } from '../python/strings';
import { originOf, textOf, Writer } from '../python/tracing';
import { Dict, Float, fromJson, isStr, plain, Sequence, typeName } from '../python/values';
import type { Keywords, Primitive, Str, Value } from '../python/values';
import { optionsOf, type Options } from './json-options';

/** By code, for the units up to the backslash, which JavaScript escapes as Python does. */
const ESCAPES = Array.from({ length: 0x5d }, (_, code) => JSON.stringify(String.fromCharCode(code)).slice(1, -1));

/** One depth of nesting. `margin` goes before its closing bracket: a line end and its indentation, or nothing. */
interface Level {
  options: Options;
  margin: string;
}

function deeper(level: Level): Level {
  const { options, margin } = level;
  return options.indent ? { options, margin: margin + options.indent } : level;
}

export function writeAsJson(writer: Writer, value: Value, args: Value[], keywords?: Keywords): void {
  const options = optionsOf(value, args, keywords);
  writeValue(writer, value, { options, margin: options.indent === undefined ? '' : '\n' });
}

export function tojson(value: Value, args: Value[], keywords?: Keywords): Value {
  const writer = new Writer();
  writeAsJson(writer, value, args, keywords);
  return writer.finish();
}

function escape(unit: string): string {
  const code = unit.charCodeAt(0);
  return ESCAPES[code] ?? `\\u${code.toString(16).padStart(4, '0')}`;
}

/** Writes what goes between the quotes. With a `path`, `str` is that whole value or name. */
function writeText(writer: Writer, str: Str, options: Options, path?: Path, key?: true): void {
  if (!path) return writer.writeEscaped(str, options.escaped, escape);
  const text = textOf(str);
  spendOnText(text);
  const isEscaped = needsEscapes(text, options);
  writer.writeWhole(isEscaped ? withEscapes(text, options) : text, path, key, isEscaped);
}

function writeQuoted(writer: Writer, str: Str, { options }: Level, path?: Path, key?: true): void {
  writer.write('"');
  writeText(writer, str, options, path, key);
  writer.write('"');
}

function needsEscapes(text: string, { escaped }: Options): boolean {
  escaped.lastIndex = 0;
  return escaped.test(text);
}

function withEscapes(text: string, { escaped, isAscii }: Options): string {
  allowText(text.length);
  // JavaScript escapes half a surrogate pair, and Python does not.
  return isAscii || !text.isWellFormed() ? replaceEach(text, escaped, escape) : JSON.stringify(text).slice(1, -1);
}

function printScalar(value: Primitive): string {
  const isLikePython = typeof value === 'bigint' || (value instanceof Float && Number.isFinite(value.value));
  return isLikePython ? printPrimitive(value) : String(value instanceof Float ? value.value : value);
}

function isScalar(value: Value): value is Primitive {
  return value === null || typeof value !== 'object' || value instanceof Float;
}

/** What can be printed: one of the template's values, or a variable's data. */
type Printable = Value | Json;

function writeValue(writer: Writer, value: Printable, level: Level, path?: Path): void {
  spend(1);
  if (path && Number.isSafeInteger(value)) return writer.writeFrom({ path }, printScalar(value as number));
  if (value instanceof Map) {
    if (!level.options.sortsKeys) return writeMembers(writer, value, level, path);
    value = fromJson(value, path && Origin.at(path));
  }
  if (path && typeof value === 'string') return writeQuoted(writer, value, level, path);
  if (Array.isArray(value)) return writeItems(writer, value, level, path, path);
  if (value instanceof Dict) {
    const dict = level.options.sortsKeys && value.size > 0 ? sortedByKey(value) : value;
    return dict.json
      ? writeMembers(writer, dict.json, level, dict.origin?.path)
      : writeMembers(writer, new Map(dict.entries()), level);
  }
  if (typeof value === 'number' || value instanceof ExactNumber) value = fromJson(value, undefined);
  const origin = originOf(value);
  if (isStr(value)) return writeQuoted(writer, value, level, origin?.path, origin?.key);
  if (value instanceof Sequence && (value.type === 'list' || value.type === 'tuple')) {
    return writeItems(writer, value.items, level, origin?.path);
  }
  const scalar = plain(value);
  if (!isScalar(scalar)) raise('TypeError', `Object of type ${typeName(value)} is not JSON serializable`);
  writer.writeFrom(path ? { path } : origin, printScalar(scalar));
}

function writeMembers(writer: Writer, members: JsonObject | Map<Value, Value>, level: Level, path?: Path): void {
  if (members.size === 0) return writer.writeFrom(path && { path }, '{}');
  const inner = deeper(level);
  const { comma, colon } = level.options;
  let separator = '{';
  for (const [key, member] of members) {
    const memberPath = path && below(path, key as string);
    writer.write(`${separator}${inner.margin}"`);
    if (isStr(key)) writeText(writer, key, level.options, memberPath, true);
    else if (isScalar(plain(key))) writeValue(writer, key, level);
    else raise('TypeError', `keys must be str, int, float, bool or None, not ${typeName(key)}`);
    writer.write(`"${colon}`);
    writeValue(writer, member, inner, memberPath);
    separator = comma;
  }
  writer.write(`${level.margin}}`);
}

/** `parent` is set where the items are a variable's data, which do not know their own paths. */
function writeItems(writer: Writer, items: readonly Printable[], level: Level, path?: Path, parent?: Path): void {
  if (items.length === 0) return writer.writeFrom(path && { path }, '[]');
  const inner = deeper(level);
  for (let i = 0; i < items.length; i++) {
    writer.write((i === 0 ? '[' : level.options.comma) + inner.margin);
    writeValue(writer, items[i] as Printable, inner, parent && below(parent, i));
  }
  writer.write(`${level.margin}]`);
}
