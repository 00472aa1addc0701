import type { Path } from '../json/path';
import type { Json } from '../json/value';

export interface Variable {
  value: Json;
  /** Where the value came from. Without a path, it prints as the template's own text does: with no span. */
  path?: Path;
}

/** A stretch of the output, in UTF-16 units, that a variable's data produced. */
export interface Span {
  start: number;
  end: number;
  /** The string, number, boolean or null that was printed, or the empty list or object. */
  path: Path;
  /** Set when the text is the name of the member at `path`, not its value. */
  key?: true;
  /** Set when the text is a verbatim piece of that string or name: where in it the piece starts. */
  offset?: number;
  /** Set when the text is that string or name with JSON's escapes. `splitAtEscapes` gives its verbatim pieces. */
  isEscaped?: boolean;
}

export interface Rendered {
  ok: true;
  text: string;
  /** In order, never empty and never overlapping. What lies between them is the template's own text. */
  spans: Span[];
}

export interface TemplateFailure {
  ok: false;
  /**
   * `raised`: the template called `raise_exception`, and the message is its own.
   * `runtime`: Python would raise too, such as a TypeError.
   * `syntax`: the text is not Jinja.
   * `unsupported`: Python might render this, but we cannot promise the same bytes.
   * `budget`: the template took too long, nested too deeply or grew too large.
   */
  kind: 'raised' | 'runtime' | 'syntax' | 'unsupported' | 'budget';
  message: string;
  /** The line of the template, from 1. */
  line: number;
}

export interface Template {
  ok: true;
  /** The top-level variables that the template may read. */
  variables: ReadonlySet<string>;
  /** `now` is what `strftime_now` prints, in local time. */
  render(variables: ReadonlyMap<string, Variable>, now?: Date): Rendered | TemplateFailure;
}
