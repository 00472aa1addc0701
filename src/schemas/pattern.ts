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
