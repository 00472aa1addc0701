// The language itself against Python: every operator, filter, test and method on every kind of value.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FAILURES, PRINTS, VARIABLES } from '../jinja/language-cases';
import { scoping, spacing, tagSoup } from '../jinja/random-templates';
import { compareWithTransformers } from './jinja-agreement';

const r = String.raw;
const list = (text) => text.trim().split(/\s*(?:;|\n)\s*/);

const DATA = r`[null, true, false, 0, 1, -3, 7, 2.5, -0.0, 1e21, 1e-7, 1234567.891, 12345678901234567890, "", "a", "12", " -1_0.5e1 ",
  "  Hello wOrld-wide\tweb, it's\n\n<b>\"ok\"</b> &amp; so--on ", "ß😀é\u2028ΑΣ \u001c\u0085\ufeff٣", "a,b,,a", "%s and {}",
  [], [3, 1, 2.0], ["b", "A", "a"], [[1, "x"], [0, "y"]], [{"a": 2, "b": "X"}, {"a": 1, "b": "x"}, {"a": 2}],
  {}, {"b": 1, "a": [null, {}], "1": "<"}]`;
const VALUES = [
  ...JSON.parse(DATA).map((_, i) => `v[${i}]`),
  ...list(
    `no; (v[4], v[14]); range(v[6]); (v[22]|select); (v[17]|safe); v[27].items(); v[27].keys(); namespace(a=v[4])`,
  ),
];

const FILTERS =
  list(`abs; attr('a'); batch(2)|list; batch(2, 0)|list; capitalize; center(9); center(10); count; d(1); d(1, true)
  dictsort; dictsort(true, 'value'); dictsort(reverse=true); e; filesizeformat; filesizeformat(true); first; float; float(1)
  forceescape; format(1); format(a=1); groupby('a'); groupby('b', 'z'); groupby(0, case_sensitive=true); indent; indent('>', true, true)
  int; int(5, 16); int(base=0); items|list; join; join('-', 'a'); last; list; lower; map('string')|list; map(attribute='b', default=0)|list
  map('replace', 'a', 'b')|list; map|list; map('no')|list; max; max(true); min; min(attribute='a'); pprint; reject|list; reject('odd')|list
  rejectattr('b')|list; replace('a', 1); replace('', '-', 2); reverse|list; round; round(1); round(-1); round(none); round(1, 'ceil')
  round(0, 'floor'); safe; select('string')|list; select('in', 'ab')|list; selectattr('a', '==', 2)|list; slice(2)|list; slice(4, 0)|list
  sort; sort(true); sort(case_sensitive=true); sort(attribute='a'); string; striptags; sum; sum('a', 0.5); sum(start=[]); title; tojson
  tojson(true); tojson(indent=2); tojson(indent=0, sort_keys=true); tojson(indent='\\t', separators=[',', '=']); trim; trim('a ')
  truncate(9); truncate(5, true, '~', 0); unique|list; unique(attribute='a')|list; upper; urlencode; wordcount; wordwrap(7)
  wordwrap(4, false, '|', false); xmlattr; trim(1, 2); trim(no=1)`);
const TESTS =
  list(`odd; even; divisibleby 3; defined; undefined; none; boolean; false; true; integer; float; lower; upper; string
  mapping; number; sequence; iterable; callable; escaped; filter; test; sameas none; sameas false; sameas 1; in [1, 'a']; ge 1`);
const METHODS =
  list(`capitalize(); casefold(); center(8, '*'); count('a'); count(''); count('l', 5, -2); count(2); endswith(('a', ' '))
  endswith('b', 0, 3); expandtabs(); expandtabs(3); find('é'); find('', 99); format(1); format_map({}); index('a'); index(2, 1); isalnum()
  isalpha(); isascii(); isdecimal(); isdigit(); isidentifier(); islower(); isnumeric(); isprintable(); isspace(); istitle(); isupper()
  join(['<', 'b']); join([1]); ljust(4); lower(); lstrip(); lstrip('ß😀 '); partition(','); removeprefix('a'); removesuffix('a')
  replace('a', '<'); replace(',', '', 1); replace('', '.'); rfind('a'); rindex('a', 0, 2); rjust(4, '0'); rpartition(','); rsplit()
  rsplit(none, 1); rsplit(',', 2); rstrip(); rstrip(',a'); split(); split(maxsplit=2); split(','); split(''); splitlines()
  splitlines(true); startswith('a'); startswith(['a']); startswith('', 50); strip(); strip(none); swapcase(); title(); upper(); zfill(14)
  get('a'); get('z', 1); get([]); get('a', default=1); items(); keys(); values(); copy(); fromkeys('ab'); pop(); append(1); a; length`);
const SUBSCRIPTS = list(`0; -1; 1; true; 99; 'a'; 1.0; none; 1:; :-1; ::-1; 1:9:2; -2::-2; 5:1; ::0; 'a':`);
const OPERATORS = list(`+; -; *; /; //; %; **; ~; ==; <; >=; in; and; or`);
const PERCENT_FORMATS = list(
  `s; r; a; 6s; -6.2s; d; +05d; .3d; x; #X; #o; c; f; .0f; 08.2f; e; .1E; g; .3g; .12G; (b)s; *d; z`,
);
const BRACE_FORMATS = list(
  `; !r; !a; 0.a; 0[0]; :5; :*^8; :.2; :05; :+d; :,; :_b; :#06x; :c; :.1f; :,.2f; :=+9.1e; :g; :.0%; :s; :{}; :n`,
);
const USES =
  list(`-X; +X; not X; [X]; {X: 1}; X(); dict(X); dict(**X); range(X)|length; raise_exception([X]); 'ab'[X:]; 'a b'.split(X)
  'ab'|indent(X); [1]|tojson(indent=X); 'a'.strip(X); [1, 2]|join(X); '{}{}'.format(*X); ('<%s'|safe) % X; ('<{}'|safe).format(X)`);

const onEachValue = (forms, write) => forms.flatMap((form) => VALUES.map((value) => `{{ [${write(value, form)}] }}`));
const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 5, numRuns });

/** Python's result, or a failure where it fails. A few may be declined as unsupported, but none may differ. */
async function check(templates, variables = `{"v": ${DATA}}`) {
  const verdicts = await compareWithTransformers(templates.map((template) => ({ template, variables })));
  expect(verdicts.different.slice(0, 10)).toEqual([]);
  expect(verdicts.unsupported.length).toBeLessThan(templates.length / 20);
}

test('the unit tests expect what Python gives', () =>
  check(
    [...Object.values(PRINTS).flat(), ...FAILURES].map(([template]) => template),
    VARIABLES,
  ));

test.each([
  ['filters', onEachValue(FILTERS, (value, filter) => `${value}|${filter}`)],
  ['tests', onEachValue(TESTS, (value, name) => `${value} is ${name}`)],
  ['methods', onEachValue(METHODS, (value, method) => `${value}.${method}`)],
  ['subscripts', onEachValue(SUBSCRIPTS, (value, subscript) => `${value}[${subscript}]`)],
  ['% formats', onEachValue(PERCENT_FORMATS, (value, format) => `'%${format}' % ${value}`)],
  ['str.format', onEachValue(BRACE_FORMATS, (value, format) => `'{${format}}'.format(${value}, 3)`)],
  ['arguments', onEachValue(USES, (value, use) => use.replace('X', value))],
])('%s on every kind of value', (_, templates) => check(templates));

test('operators on every pair of values', () => {
  const rightSides = OPERATORS.flatMap((operator) => VALUES.map((value) => `${operator} ${value}`));
  // Python itself never finishes raising a number to the big integer.
  return check(
    onEachValue(
      rightSides.filter((side) => side !== '** v[12]'),
      (value, side) => `${value} ${side}`,
    ),
  );
});

test('floats print, round and divide alike', () => {
  const float = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.integer().map((n) => n / 1000),
  );
  const floats = sample(float, 1000).map((n) => n.toExponential());
  const uses = `{{ x }} {{ x|round(2) }} {{ '%.2f %.3e %g' % (x, x, x) }} {{ '{:.5}'.format(x) }} {{ x // 0.7 }} {{ x % -0.7 }}`;
  return check(
    floats.map((_, i) => `{% set x = v[${i}] %}${uses}`),
    `{"v": [${floats}]}`,
  );
});

test('strftime_now', () =>
  check(
    [...'aAbBcCdDefFGhHIjklmMnprRsStTuUVwWxXyYzZ%', '-d', '_m', '^B', '0e'].map(
      (code) => `{{ strftime_now('%${code}') }}`,
    ),
  ));

test.each([
  ['white space', spacing],
  ['scopes', scoping],
  ['syntax', tagSoup],
])('random templates agree on %s', (_, arbitrary) => check(sample(arbitrary, 2000), VARIABLES));
