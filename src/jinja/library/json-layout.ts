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

const MAX_HEADS = 256;
const LONGEST_HEAD = 128;

/** What surrounds a member's name. Most names recur, so each is kept joined to it, to be written in one piece. */
export class NameFrame {
  private readonly heads = new Map<string, string>();

  constructor(
    readonly before: string,
    readonly after: string,
  ) {}

  known(name: string): string | undefined {
    return this.heads.get(name);
  }

  /** For a name that needs no escapes. */
  learn(name: string): string {
    const head = flat(this.before, name, this.after);
    if (this.heads.size === MAX_HEADS) this.heads.clear();
    // The name itself may be a slice that keeps a whole file alive.
    if (head.length <= LONGEST_HEAD) this.heads.set(head.slice(this.before.length, -this.after.length), head);
    return head;
  }
}

/** By what follows the name: a string, whose opening quote is included, or another value. */
interface NameFrames {
  ofText: NameFrame;
  ofOther: NameFrame;
}

/** `join` gives one flat string, where `+` would leave pieces to be walked at every use. */
function flat(...pieces: string[]): string {
  return pieces.join('');
}

/** The punctuation of one depth. An `AfterText` form starts with the quote that closes a string. */
export class Level {
  readonly firstKey: NameFrames;
  readonly nextKey: NameFrames;
  readonly nextKeyAfterText: NameFrames;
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
    const inner = (this.innerMargin = textOf(join([margin, options.indent ?? ''])));
    spendOnText(inner + options.comma);
    const frames = (...before: string[]): NameFrames => ({
      ofText: new NameFrame(flat(...before, inner, '"'), flat('"', options.colon, '"')),
      ofOther: new NameFrame(flat(...before, inner, '"'), flat('"', options.colon)),
    });
    this.firstKey = frames('{');
    this.nextKey = frames(options.comma);
    this.nextKeyAfterText = frames('"', options.comma);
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
