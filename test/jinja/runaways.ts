const forever = (body) => `{% for i in range(99999) %}{% for j in range(99999) %}${body}{% endfor %}{% endfor %}`;
const growing = (first, next, turns = 99999) =>
  `{% set s = namespace(v=${first}) %}{% for i in range(${turns}) %}{% set s.v = ${next} %}{% endfor %}`;

/** Templates that would run, recurse or allocate almost without end. They read a short string called `text`. */
export const RUNAWAYS = {
  'nested loops': forever(''),
  'endless output': forever('{{ text }}'),
  'a huge range': '{{ range(10 ** 9)|list }}',
  'a doubling list': growing('[1]', 's.v + s.v'),
  'a doubling text': growing('text', 's.v ~ s.v'),
  'a squaring number': growing('3', 's.v * s.v'),
  'a huge power': '{{ 9 ** (9 ** 9) }}',
  'a huge repeat': '{{ "ab" * 10 ** 10 }}',
  'a huge width': '{{ "%9999999999s" % text }}',
  'a huge indent': '{{ [[1]]|tojson(indent=30000000) }}',
  'endless recursion': '{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}',
  'branching recursion': '{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(99) }}',
  'a recursive loop': '{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}',
  'a namespace that holds itself': '{% set s = namespace() %}{% set s.v = s %}{{ s }}',
  'printing a shared tree': `${growing('[]', '[s.v, s.v]', 99)}{{ s.v|tojson }}`,
  'a hoard of large texts': growing('[]', 's.v + [("a" * 9000000 ~ i)|upper]'),
  'a slow search': '{{ ("a" * 999999 + "b" + "a" * 999999) in "a" * 30000000 }}',
  'deep brackets': `{{ ${'('.repeat(50_000)} }}`,
};
