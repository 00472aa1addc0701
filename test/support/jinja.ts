import { splitAtEscapes } from '../../src/jinja/escapes';
import { compileTemplate } from '../../src/jinja/template';
import { parseValue } from '../../src/json/parse';
import { toPointer, valueAt } from '../../src/json/path';
import { asNumber } from '../../src/json/value';

/** Each member of a JSON object, as a variable whose path is its name. */
export function variablesOf(root) {
  return new Map([...root].map(([name, value]) => [name, { value, path: [name] }]));
}

/** Renders with variables given as JSON text. A result whose source map is wrong throws. */
export function renderChecked(template, variables = '{}', now = undefined) {
  const compiled = typeof template === 'string' ? compileTemplate(template) : template;
  if (!compiled.ok) return compiled;
  const root = typeof variables === 'string' ? parseValue(variables) : variables;
  const result = compiled.render(variablesOf(root), now);
  if (!result.ok) return result;
  const split = { ...result, spans: splitAtEscapes(result.text, result.spans) };
  checkSpans(split, root);
  return split;
}

function checkSpans({ text, spans }, root) {
  let done = 0;
  for (const span of spans) {
    const { start, end, path, key, offset } = span;
    const value = valueAt(root, path);
    const printed = text.slice(start, end);
    const source = key ? path.at(-1) : value;
    const isPlaced = start >= done && end > start && end <= text.length && value !== undefined;
    const isRight = offset === undefined ? canStandFor(printed, source) : source.startsWith(printed, offset);
    if (!isPlaced || !isRight)
      throw new Error(`A wrong span for ${toPointer(path)}: ${JSON.stringify([printed, span])}`);
    done = end;
  }
}

const folded = (text) => text.toUpperCase().toLowerCase().replaceAll('ς', 'σ');
const ESCAPE = /^(?:\\[\\"'bfnrt]|\\[xuU][\da-f]+|&#?\w+;|(?:%[\dA-F]{2})+|\+)$/;
const NEEDS_ESCAPE = /[^\w.~-]/;

/** Whether text that is not verbatim is one of the forms in which the value can be printed, or a part of one. */
function canStandFor(printed, source) {
  const number = asNumber(source);
  if (number !== undefined) {
    // A format may round it, or print it in another base or with a sign, a separator or padding.
    return Number(printed) === number || /^[-+ ]*(?:[\da-fox.,_%+ -]+|inf|nan)$/i.test(printed);
  }
  if (typeof source === 'string') {
    if (ESCAPE.test(printed)) return NEEDS_ESCAPE.test(source);
    const forms = [source, JSON.stringify(source), NEEDS_ESCAPE.test(source) ? '\\\'"&#34;&#39;&amp;&lt;&gt;' : ''];
    const isPartOfEscape = /^\\?[xu]?[\da-f]{0,8}$/i.test(printed) && /[^ -~]/.test(source);
    return isPartOfEscape || forms.some((form) => folded(form).includes(folded(printed)));
  }
  if (typeof source === 'boolean') return String(source).includes(folded(printed)) || /\d/.test(printed);
  return (source === null ? 'none null' : '[] {} %5b%5d %7b%7d').includes(folded(printed));
}
