// The options of `tojson`, and the punctuation that follows from them, joined in advance.
import { spendOnText } from '../budget';
import { unpack } from '../python/collections';
import { strArgument, takes } from '../python/signature';
import { repeat } from '../python/strings';
import { join, textOf } from '../python/tracing';
import { isStr, isTrue, plain, toIndex, type Keywords, type Value } from '../python/values';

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

/** The punctuation of one depth. An `AfterText` form starts with the quote that closes a string. */
export class Level {
  readonly firstKey: string;
  readonly nextKey: string;
  readonly nextKeyAfterText: string;
  readonly colon: string;
  readonly colonBeforeText: string;
  readonly endDict: string;
  readonly endDictAfterText: string;
  readonly firstItem: string;
  readonly nextItem: string;
  readonly endList: string;
  private readonly innerMargin: string;
  private next: Level | undefined;

  constructor(
    readonly options: Options,
    margin = options.indent === undefined ? '' : '\n',
  ) {
    // `join` gives one flat string, where `+` would leave pieces to be walked at every use.
    const flat = (...pieces: string[]): string => pieces.join('');
    const inner = (this.innerMargin = textOf(join([margin, options.indent ?? ''])));
    spendOnText(inner + options.comma);
    this.firstKey = flat('{', inner, '"');
    this.nextKey = flat(options.comma, inner, '"');
    this.nextKeyAfterText = flat('"', this.nextKey);
    this.colon = flat('"', options.colon);
    this.colonBeforeText = flat(this.colon, '"');
    this.endDict = flat(margin, '}');
    this.endDictAfterText = flat('"', this.endDict);
    this.firstItem = flat('[', inner);
    this.nextItem = flat(options.comma, inner);
    this.endList = flat(margin, ']');
  }

  get deeper(): Level {
    return (this.next ??= this.options.indent === undefined ? this : new Level(this.options, this.innerMargin));
  }
}

const optionsOf = takes<Value, Options>(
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

const DEFAULT_LEVEL = new Level(optionsOf(null, []));
/** A template usually passes the same options for every tool. */
let lastLevel = DEFAULT_LEVEL;

export function topLevel(value: Value, args: Value[], keywords?: Keywords): Level {
  if (args.length === 0 && !keywords) return DEFAULT_LEVEL;
  const options = optionsOf(value, args, keywords);
  const isSame = (Object.keys(options) as (keyof Options)[]).every((key) => options[key] === lastLevel.options[key]);
  return isSame ? lastLevel : (lastLevel = new Level(options));
}

export function indentText(width: Value): string {
  return textOf(isStr(width) ? width : repeat(' ', toIndex(width)));
}
