import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileTemplate } from '../../src/jinja/template';
import { renderChecked } from '../support/jinja';

const VARIABLES = String.raw`{"a": " one two ", "b": "x\"😀\ny", "m": {"k": 1.50, "l": [null, {}], "e": ""}}`;

/** The prompt with each span written as «path@offset text». `#` marks a key. */
function annotated(template) {
  const { text, spans } = renderChecked(template, VARIABLES);
  return spans.reduceRight((marked, { start, end, path, key, offset }) => {
    const label = `${path.join('.')}${key ? '#' : ''}${offset === undefined ? '' : `@${offset}`}`;
    return `${marked.slice(0, start)}«${label} ${marked.slice(start, end)}»${marked.slice(end)}`;
  }, text);
}

test.each([
  ['{{ "<" + a|trim + ">" }}', '<«a@1 one two»>'],
  ['{{ a.split()[1] }}{{ b[2:] }}', '«a@5 two»«b@2 😀\ny»'],
  ['{{ a.replace("e t", "-") }}', '«a@0  on»-«a@6 wo »'],
  ['{{ ("<" ~ a ~ b)[6:12] }}', '«a@5 two »«b@0 x"»'],
  ['{{ ("x" + a)|upper }}', 'X«a  ONE TWO »'],
  ['{% for c in a %}{{ c }}{% endfor %}', '«a@0  one two »'],
  ['{% macro f(s) %}({{ s }}){% endmacro %}{% set t %}{{ f(a|trim) }}{% endset %}{{ t[:4] }}', '(«a@1 one»'],
  ['{{ b|tojson }}', '"«b@0 x»«b \\"»«b@2 😀»«b \\n»«b@5 y»"'],
  ['{{ m|tojson }}', '{"«m.k#@0 k»": «m.k 1.5», "«m.l#@0 l»": [«m.l.0 null», «m.l.1 {}»], "«m.e#@0 e»": ""}'],
  ['{{ m.l }}', '[«m.l.0 None», «m.l.1 {}»]'],
  ['{% for k, v in m|items if v is number %}{{ k }}={{ v }}{% endfor %}', '«m.k#@0 k»=«m.k 1.5»'],
  ['{{ "%.4s|%.2f" % (a, m.k) }} {{ "{:>4}".format(b[0]) }}', '«a@0  one»|«m.k 1.50»    «b@0 x»'],
  ['{{ b|indent(2) }}', '«b@0 x"😀»\n  «b@5 y»'],
  ['{{ m.k + 1 }} {{ a|length }} {{ "yes" if a }}', '2.5 9 yes'],
])('%s', (template, expected) => {
  expect(annotated(template)).toBe(expected);
});

test('a variable with no path has no spans', () => {
  const rendered = compileTemplate('{{ a }}{{ a|tojson }}').render(new Map([['a', { value: ['x', 1] }]]));
  expect(rendered).toEqual({ ok: true, text: `['x', 1]["x", 1]`, spans: [] });
});

test('no chain of string operations loses or misplaces a character of data', () => {
  const step = fc.constantFrom(
    ...['|trim', '[1:]', '[:-1]', '[::-1]', ' * 2', ' ~ b', '|indent', '|center(9)', '|tojson', '|e', '|list|string'],
    ...['.split()|join("_")', '.replace("p", b)', '.lstrip("q")', '.rpartition("😀")[0]', '|wordwrap(3)'],
  );
  const data = fc.string({ unit: fc.constantFrom('p', 'q', '😀', ' ', '\n', '"') });
  const check = (steps, a, b) => {
    const expression = steps.reduce((inner, next) => `(${inner}${next})`, 'a');
    const { text, spans } = renderChecked(`{{ ${expression} }}`, JSON.stringify({ a, b }));
    const untraced = spans.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
    expect(untraced.replace(/Markup|amp/g, '')).not.toMatch(/q|😀/u);
  };
  fc.assert(fc.property(fc.array(step, { maxLength: 4 }), data, data, check), { seed: 1, numRuns: 500 });
});

test('a string with many escapes is one span, until it is cut', () => {
  const variables = new Map([['a', { value: '"x"\n"y"', path: ['a'] }]]);
  const spansOf = (template) => compileTemplate(template).render(variables).spans;
  expect(spansOf('{{ a|tojson }}')).toMatchObject([{ start: 1, end: 13, isEscaped: true }]);
  expect(spansOf('{{ (a|tojson)[1:-1] }}')).toMatchObject([{ start: 0, end: 12, isEscaped: true }]);
  expect(spansOf('{{ (a|tojson)[3:4] }}')).toMatchObject([{ start: 0, end: 1, offset: 1 }]);
});

test('names are traced, however many or odd they are', () => {
  const names = ['', '"', 'é', 'x'.repeat(200), ...Array.from({ length: 600 }, (_, i) => `k${i % 300}`)];
  const list = names.map((name) => ({ [name]: name }));
  const { text, spans } = renderChecked('{{ list|tojson(separators=(",", ":")) }}', JSON.stringify({ list }));
  expect(text).toBe(JSON.stringify(list));
  expect(spans.filter(({ key }) => key)).toHaveLength(names.length - 1);
});
