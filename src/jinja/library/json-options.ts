// The options of `tojson`, which are those of Python's json.dumps.
import { unpack } from '../python/collections';
import { strArgument, takes } from '../python/signature';
import { repeat } from '../python/strings';
import { textOf } from '../python/tracing';
import { isStr, isTrue, plain, toIndex, type Value } from '../python/values';

// eslint-disable-next-line no-control-regex -- JSON escapes the control characters.
const ESCAPED = /["\\\x00-\x1f]/g;
const ESCAPED_FOR_ASCII = /["\\]|[^ -~]/g;

export interface Options {
  isAscii: boolean;
  escaped: RegExp;
  indent: string | undefined;
  comma: string;
  colon: string;
  sortsKeys: boolean;
}

export const optionsOf = takes<Value, Options>(
  'ensure_ascii? indent? separators? sort_keys?',
  (value, ascii = false, indentation = null, separators = null, sortKeys = false) => {
    const indent = plain(indentation) === null || isStr(value) ? undefined : indentText(indentation);
    const [comma = indent === undefined ? ', ' : ',', colon = ': '] =
      plain(separators) === null ? [] : unpack(separators, 2).map((separator) => textOf(strArgument(separator)));
    const isAscii = isTrue(ascii);
    return {
      isAscii,
      escaped: isAscii ? ESCAPED_FOR_ASCII : ESCAPED,
      indent,
      comma,
      colon,
      sortsKeys: isTrue(sortKeys),
    };
  },
);

export function indentText(width: Value): string {
  return textOf(isStr(width) ? width : repeat(' ', toIndex(width)));
}
