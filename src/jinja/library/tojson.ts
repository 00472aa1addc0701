// transformers' `tojson`, which is Python's json.dumps and not Jinja's filter of that name.
import { spend, spendOnText } from '../budget';
import { raise } from '../fault';
import { unpack } from '../python/collections';
import { sortedByKey } from '../python/compare';
import { printPrimitive } from '../python/print';
import { strArgument, takes } from '../python/signature';
import { repeat } from '../python/strings';
import { originOf, textOf, Writer } from '../python/tracing';
import { Dict, Float, isStr, isTrue, plain, Sequence, toIndex, typeName } from '../python/values';
import type { Keywords, Str, Value } from '../python/values';

interface Style {
  escaped: RegExp;
  indent: string | undefined;
  comma: string;
  colon: string;
  sortsKeys: boolean;
}

// eslint-disable-next-line no-control-regex -- JSON escapes the control characters.
const ESCAPED = /["\\\x00-\x1f]/g;
const ESCAPED_FOR_ASCII = /["\\]|[^ -~]/g;
const SHORT_ESCAPES = new Map([...'"\\\b\f\n\r\t'].map((c) => [c, JSON.stringify(c).slice(1, -1)]));

const styleOf = takes<Value, Style>(
  'ensure_ascii? indent? separators? sort_keys?',
  (value, ascii = false, indentation = null, separators = null, sortKeys = false) => {
    const indent = plain(indentation) === null || isStr(value) ? undefined : indentText(indentation);
    const [comma = indent === undefined ? ', ' : ',', colon = ': '] =
      plain(separators) === null ? [] : unpack(separators, 2).map((separator) => textOf(strArgument(separator)));
    return { escaped: isTrue(ascii) ? ESCAPED_FOR_ASCII : ESCAPED, indent, comma, colon, sortsKeys: isTrue(sortKeys) };
  },
);
const DEFAULT_STYLE = styleOf(null, []);

export function writeAsJson(writer: Writer, value: Value, style = DEFAULT_STYLE): void {
  writeJson(writer, value, style, style.indent === undefined ? '' : '\n');
}

export function tojson(value: Value, args: Value[], keywords?: Keywords): Value {
  const writer = new Writer();
  writeAsJson(writer, value, args.length > 0 || keywords ? styleOf(value, args, keywords) : DEFAULT_STYLE);
  return writer.finish();
}

export function indentText(width: Value): string {
  return textOf(isStr(width) ? width : repeat(' ', toIndex(width)));
}

function escape(unit: string): string {
  return SHORT_ESCAPES.get(unit) ?? `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

function writeString(writer: Writer, str: Str, style: Style): void {
  const text = textOf(str);
  style.escaped.lastIndex = 0;
  const isClean = !style.escaped.test(text);
  const origin = originOf(str);
  // JSON.stringify agrees with Python, but for escaping half a surrogate pair.
  if (!isClean && origin && style.escaped === ESCAPED && text.isWellFormed()) {
    return writer.writeJsonLiteral(JSON.stringify(text), origin);
  }
  spendOnText(text);
  writer.write('"');
  if (isClean) writer.write(str);
  else writer.writeEscaped(str, style.escaped, escape);
  writer.write('"');
}

/** False if the value is not a number, a boolean or None. */
function writeScalar(writer: Writer, traced: Value): boolean {
  const value = plain(traced);
  let text;
  if (value instanceof Float) text = Number.isFinite(value.value) ? printPrimitive(value) : String(value.value);
  else if (typeof value === 'bigint') text = printPrimitive(value);
  else if (value === null || typeof value !== 'object') text = String(value);
  else return false;
  writer.writeFrom(originOf(traced), text);
  return true;
}

/** `margin` is the line break and indentation of the value's own level. */
function writeJson(writer: Writer, value: Value, style: Style, margin: string): void {
  spend(1);
  if (isStr(value)) return writeString(writer, value, style);
  const inner = margin + (style.indent ?? '');
  if (value instanceof Dict) {
    if (value.size === 0) return writer.writeFrom(value.origin, '{}');
    let before = '{';
    (style.sortsKeys ? sortedByKey(value) : value).forEach((key, member) => {
      writer.write(`${before}${inner}"`);
      if (isStr(key)) writer.writeEscaped(key, style.escaped, escape);
      else if (!writeScalar(writer, key))
        raise('TypeError', `keys must be str, int, float, bool or None, not ${typeName(key)}`);
      writer.write(`"${style.colon}`);
      writeJson(writer, member, style, inner);
      before = style.comma;
    });
    writer.write(`${margin}}`);
  } else if (value instanceof Sequence && (value.type === 'list' || value.type === 'tuple')) {
    if (value.items.length === 0) return writer.writeFrom(value.origin, '[]');
    let before = '[';
    for (const item of value.items) {
      writer.write(before + inner);
      writeJson(writer, item, style, inner);
      before = style.comma;
    }
    writer.write(`${margin}]`);
  } else if (!writeScalar(writer, value)) {
    raise('TypeError', `Object of type ${typeName(value)} is not JSON serializable`);
  }
}
