// A plain matcher for the part of GBNF that Chatfile writes.
const TOKEN = /"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[\w-]+|\S/g;
const BOUNDS = { '?': [0, 1], '*': [0, Infinity], '+': [1, Infinity] };

/** Whether the grammar's root matches the whole text. A matcher takes a position, and gives those where it can end. */
export function accepts(grammar, text) {
  const rules = new Map();
  const after = (starts, matcher) => [...new Set(starts.flatMap(matcher))];

  function choice(tokens) {
    const options = [[]];
    for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
      const items = options.at(-1);
      if (token === '|') options.push([]);
      else if (/^[?*+{]/.test(token)) items.push(repeat(items.pop(), token));
      else items.push(token === '(' ? choice(tokens) : single(token));
    }
    return (at) => after(options, (items) => items.reduce(after, [at]));
  }

  function single(token) {
    if (/^\w/.test(token)) return (at) => rules.get(token)(at);
    const quoted = token.slice(1, -1).replace(/\\.|[^\w]/g, (mark) => (mark.length > 1 ? mark : `[\\${mark}]`));
    const pattern = new RegExp(token[0] === '"' ? quoted : token, 'ys');
    return (at) => ((pattern.lastIndex = at), pattern.test(text) ? [pattern.lastIndex] : []);
  }

  function repeat(matcher, token) {
    const [from, to = from] = token.slice(1, -1).split(',');
    const [least, most] = BOUNDS[token] ?? [Number(from), to === '' ? Infinity : Number(to)];
    return (at) => {
      const ends = [];
      for (let count = 0, now = [at]; count <= most && now.length > 0; count++, now = after(now, matcher))
        if (count >= least) ends.push(...now);
      return ends;
    };
  }

  for (const line of grammar.split('\n')) {
    const [, name, body] = /^([\w-]+) ::= (.*)$/.exec(line);
    rules.set(name, choice(body.match(TOKEN) ?? []));
  }
  return rules.get('root')(0).includes(text.length);
}
