import { spend } from '../budget';
import { raise, unsupported } from '../fault';
import { characterRange, lengthOf } from './collections';
import { formatNumber } from './number-format';
import { asNumeric, toFloat, truncate } from './numbers';
import { asciiRepr, escapeHtml, repr, requireDefined, toStr } from './print';
import { pad } from './strings';
import { textOf, Writer } from './tracing';
import { Dict, Float, isMarkup, isStr, Sequence, toIndex, typeName, Undefined, type Str, type Value } from './values';

const FIELD = /%(?:\(([^()]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gs;

/** `format % operand`. */
export function formatWithPercent(format: Str, operand: Value): Str {
  const isTuple = operand instanceof Sequence && operand.type === 'tuple';
  const args = isTuple ? operand.items : [operand];
  let used = 0;
  const next = (): Value =>
    used < args.length ? (args[used++] as Value) : raise('TypeError', 'not enough arguments for format string');
  const named = (key: string): Value => {
    requireDefined(operand);
    if (!(operand instanceof Dict)) raise('TypeError', 'format requires a mapping');
    used = args.length;
    const member = operand.get(key);
    return member === undefined ? raise('KeyError', `'${key}'`) : member;
  };

  const writer = new Writer();
  let done = 0;
  for (const field of textOf(format).matchAll(FIELD)) {
    spend(10);
    const [whole, key, flags = '', widthText, precisionText, type = ''] = field;
    writer.writePart(format, done, field.index + (whole === '%%' ? 1 : 0));
    done = field.index + whole.length;
    if (whole === '%%') continue;
    if (type === '') raise('ValueError', 'incomplete format');
    const size = (text = ''): number => (text === '*' ? toIndex(next()) : Number(text));
    const width = size(widthText);
    const precision = precisionText === undefined ? undefined : Math.max(0, size(precisionText));
    const value = key === undefined ? next() : named(key);
    const spec = { type, flags: width < 0 ? `${flags}-` : flags, width: Math.abs(width), precision };
    writer.write(convert(value, spec, isMarkup(format)));
  }
  writer.writePart(format, done, textOf(format).length);
  // Python takes anything that can be indexed for a mapping, whose members need not all be used.
  const mayGoUnused = operand instanceof Dict || operand instanceof Undefined || /list|range/.test(typeName(operand));
  if (used < args.length && !mayGoUnused) raise('TypeError', 'not all arguments converted during string formatting');
  return writer.finish(isMarkup(format));
}

interface Conversion {
  type: string;
  flags: string;
  width: number;
  precision?: number;
}

function convert(value: Value, { type, flags, width, precision }: Conversion, escapes: boolean): Str {
  const align = flags.includes('-') ? '<' : '>';
  if ('sra'.includes(type)) {
    const printed = type === 's' ? toStr(value) : type === 'r' ? repr(value) : asciiRepr(value);
    const str = escapes ? escapeHtml(printed) : printed;
    return pad(
      precision === undefined ? str : characterRange(str, 0, Math.min(precision, lengthOf(str))),
      width,
      align,
    );
  }
  if (escapes && (isStr(value) || 'coxX'.includes(type))) unsupported(`'%${type}' in Markup`);
  if (type === 'c') return pad(isStr(value) && lengthOf(value) === 1 ? value : characterOf(value), width, align);
  if (!'diuoxXeEfFgG'.includes(type)) raise('ValueError', `unsupported format character '${type}'`);
  if (!'oxX'.includes(type)) requireDefined(value);
  const number = asNumeric(value);
  if (number === undefined || ('oxX'.includes(type) && number instanceof Float)) {
    raise('TypeError', `%${type} format: a number is required, not ${typeName(value)}`);
  }
  const padsWithZeros = flags.includes('0') && align === '>';
  return formatNumber(value, 'diuoxX'.includes(type) ? truncate(number) : new Float(toFloat(number)), {
    type: 'iu'.includes(type) ? 'd' : type,
    fill: padsWithZeros ? '0' : ' ',
    align: padsWithZeros ? '=' : align,
    sign: flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '',
    alternate: flags.includes('#'),
    grouping: '',
    width,
    precision,
  });
}

export function characterOf(value: Value): string {
  const code = toIndex(value);
  return code >= 0 && code <= 0x10ffff ? String.fromCodePoint(code) : raise('OverflowError', '%c arg not in range');
}
