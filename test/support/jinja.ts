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
  if (result.ok) checkSpans(result, root);
  return result;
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

/** Text that is not verbatim is an escape, a change of case, or (a part of) a printed number, constant or bracket. */
function canStandFor(printed, source) {
  const folded = (text) => text.toUpperCase().toLowerCase().replaceAll('ς', 'σ');
  if (typeof source === 'string')
    return /[\\&%+]|^.$/su.test(printed) || folded(source).includes(folded(printed)) || /["'\\<>&]|[^ -~]/.test(source);
  if (asNumber(source) !== undefined) return /^[-+\w.,% ]+$/.test(printed);
  const forms = source === null ? 'none null' : typeof source === 'boolean' ? `${source} ${Number(source)}` : '[] {}';
  return forms.includes(folded(printed)) || (typeof source === 'boolean' && /\d/.test(printed));
}
