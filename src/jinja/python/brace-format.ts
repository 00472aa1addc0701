// `str.format`, whose fields reach attributes and items only through the sandbox.
import { spend } from '../budget';
import { raise, unsupported } from '../fault';
import { getAttribute, getItem } from './access';
import { characterRange, lengthOf } from './collections';
import { formatNumber } from './number-format';
import { asNumeric } from './numbers';
import { characterOf } from './percent-format';
import { asciiRepr, escapeHtml, repr, toStr } from './print';
import { pad } from './strings';
import { textOf, withMarkup, Writer } from './tracing';
import { Float, isMarkup, isStr, typeName, type Dict, type Str, type Value } from './values';

const FIELD = /\{\{|\}\}|\{((?:[^{}[!:]|\[[^\]]*\])*)(?:!([^{}]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g;
const STEP = /\.([^.[]+)|\[([^\]]+)\]|./gs;
const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(z)?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?(.)?$/su;
const CONVERSIONS = new Map(Object.entries({ s: toStr, r: repr, a: asciiRepr }));

export function formatWithBraces(format: Str, args: Value[], named: Dict): Str {
  let nextIndex = 0;
  let isNumberedByHand = false;

  function lookUp(field: string): Value {
    if (/^\d+$/.test(field)) isNumberedByHand = true;
    const name = field === '' ? String(nextIndex++) : /^[^.[]*/.exec(field)![0];
    if (isNumberedByHand && nextIndex > 0) raise('ValueError', 'cannot mix automatic and manual field numbering');
    const isIndex = /^\d+$/.test(name);
    let value = isIndex ? args[Number(name)] : named.get(name);
    if (value === undefined)
      return isIndex ? raise('IndexError', 'tuple index out of range') : raise('KeyError', `'${name}'`);
    for (const [, attribute, key] of field.slice(name.length).matchAll(STEP)) {
      if (attribute) value = getAttribute(value, attribute);
      else if (key) value = getItem(value, /^\d+$/.test(key) ? Number(key) : key);
      else raise('ValueError', `Invalid field '${field}' in format string`);
    }
    return value;
  }

  function expand(template: Str): Str {
    const writer = new Writer();
    let done = 0;
    for (const { 0: whole, 1: field, 2: conversion, 3: spec = '', index } of textOf(template).matchAll(FIELD)) {
      spend(10);
      if (whole.length === 1) raise('ValueError', `Single '${whole}' encountered in format string`);
      writer.writePart(template, done, field === undefined ? index + 1 : index);
      done = index + whole.length;
      if (field === undefined) continue;
      let value = lookUp(field);
      if (conversion) {
        const convert = CONVERSIONS.get(conversion) ?? raise('ValueError', `Unknown conversion ${conversion}`);
        value = withMarkup(convert(value), false);
      }
      const formatted = formatValue(value, textOf(expand(spec)));
      writer.write(isMarkup(format) && !isMarkup(value) ? escapeHtml(formatted) : formatted);
    }
    writer.writePart(template, done, textOf(template).length);
    return writer.finish(isMarkup(template));
  }

  return expand(format);
}

function formatValue(value: Value, spec: string): Str {
  if (spec === '') return toStr(value);
  const number = asNumeric(value);
  if (number === undefined && !isStr(value)) {
    raise('TypeError', `unsupported format string passed to ${typeName(value)}.__format__`);
  }
  const invalid = (): never => raise('ValueError', `Invalid format specifier '${spec}' for '${typeName(value)}'`);
  const [, filler, align, sign, z, alternate, zero, width, grouping = '', digits, type = ''] =
    SPEC.exec(spec) ?? invalid();
  const precision = digits === undefined ? undefined : Number(digits);
  const fill = filler ?? zero ?? ' ';
  if (number === undefined) {
    if (sign || z || alternate || grouping || align === '=' || !/^s?$/.test(type)) invalid();
    const str = toStr(value);
    return pad(
      characterRange(str, 0, Math.min(precision ?? Infinity, lengthOf(str))),
      Number(width),
      align ?? '<',
      fill,
    );
  }
  if (z) unsupported("The 'z' format option");
  const isInteger = !(number instanceof Float) && /^[bcdnoxX]?$/.test(type);
  if ((isInteger && digits) || (grouping && /[cn]/.test(type)) || (grouping === ',' && /[boxX]/.test(type))) invalid();
  if (isInteger && type === 'c')
    return sign || alternate
      ? invalid()
      : pad(characterOf(value), Number(width), align === '=' ? '>' : (align ?? '>'), fill);
  return formatNumber(value, number, {
    type,
    fill,
    align: align ?? (zero ? '=' : '>'),
    sign: sign === '-' ? '' : (sign ?? ''),
    alternate: alternate !== undefined,
    width: Number(width),
    grouping,
    precision,
  });
}
