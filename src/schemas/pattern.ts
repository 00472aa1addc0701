/**
 * Compiles a schema's `pattern`, or says why it is no regular expression. Most schemas come from Python, so its named
 * groups, leading flags and needless escapes are understood too.
 */
export function compilePattern(pattern: string): RegExp | { reason: string } {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(prefix.length)
    .replace(/\\.|\(\?P</gs, (token) => PYTHON_SPELLINGS.get(token) ?? token)
    .replace(/\(\?P=(\w+)\)/g, '\\k<$1>');
  let reason = '';
  for (const mode of ['u', '']) {
    try {
      return new RegExp(source, flags + mode);
    } catch (error) {
      reason = (error as Error).message.split(': ').at(-1)!.toLowerCase();
    }
  }
  return { reason };
}

const PYTHON_SPELLINGS = new Map([
  ['(?P<', '(?<'],
  ['\\A', '^'],
  ['\\Z', '$'],
  ['\\z', '$'],
]);

/** For a pattern that is written as a JavaScript literal with flags, such as `/paid/i`, the same in our form. */
export function patternMeantByLiteral(written: string): string | undefined {
  const [, source, flags] = /^\/(.+)\/([gimsu]{1,5})$/s.exec(written) ?? [];
  if (source === undefined) return undefined;
  const kept = flags!.replace(/[gu]/g, '');
  return kept ? `(?${kept})${source}` : source;
}

export function literalAdvice(meant: string): string {
  return `A pattern has no slashes around it, and its flags go first: write ${JSON.stringify(meant)}. To match a slash at its start, write "[/]".`;
}
