// Small templates and what they print. The conformance suite confirms each of them with Python.
const r = String.raw;

export const VARIABLES = r`{
  "n": 2, "one": 1.0, "tiny": 1e-7, "big": 12345678901234567890, "minus": -0.0, "nothing": null,
  "text": " a😀b\n", "order": {"2": "b", "1": "a", "__proto__": 0}, "nested": {"k": [1, true, null, "é<\"'"]},
  "people": [{"name": "bo", "age": 3}, {"name": "Al", "age": 3}, {"name": "Cy", "age": 1, "items": []}]
}`;

const KEEP_MACRO = '{% macro m() %}[{{ i }}|{{ a }}|{{ n }}]{% endmacro %}{% set s.m = m %}';

export const PRINTS = {
  'white space': [
    ['a\n  {% if true %}\nb\n  {% endif %}\nc\n', 'a\nb\nc'],
    ['a\r\n{% if true %}\r\nb\r\n{% endif %}\r\n', 'a\nb\n'],
    ['a \n {{- 1 -}} \n b {#- c -#} d', 'a1bd'],
    ['  {%+ if true +%}\na{% endif %}', '  \na'],
    ['50%}\n-}\nb', '50%}\n-}\nb'],
    ['{% raw %}\n{{ a }} {% b %}{% endraw %}\nc', '\n{{ a }} {% b %}c'],
    ["{{ {'a': {'b': 1}} }} {{ '}}' }}", "{'a': {'b': 1}} }}"],
  ],
  'a macro that outlives its scope': [
    ['{% for i in [1, 2] %}{% set a = 3 %}{{ n }}KEEP{{ m() }}{% endfor %}', '2[1|3|2]2[2|3|2][missing||]'],
    ['{% for i in [1, 2] %}KEEP{% break %}{% endfor %}', '[missing||2]'],
    ['{% for i in [1, 2] recursive %}{% set a = 3 %}KEEP{% endfor %}', '[2|3|2]'],
    ['{% for i in [1] recursive %}{% set a = 3 %}KEEP{% else %}x{% endfor %}', '[missing||2]'],
    ['{% for j in [] %}{% else %}{% set a = 3 %}KEEP{% endfor %}', '[||2]'],
    ['{% with i = 1 %}{% set a = 3 %}KEEP{% endwith %}', '[missing||2]'],
    ['{% set b %}{% set a = 3 %}KEEP{% endset %}', '[||2]'],
    ['{% macro outer(i) %}{% set a = 3 %}KEEP{% endmacro %}{{ outer(1) }}', '[1|3|2]'],
  ].map(([scope, text]) => [`{% set s = namespace() %}${scope.replace('KEEP', KEEP_MACRO)}{{ s.m() }}`, text]),
  literals: [
    [
      '{{ 1e3 }} {{ 1_000 }} {{ 0x1f }} {{ 1e16 }} {{ (1,) }} {{ () }} {{ 1, 2 }}',
      '1000.0 1000 31 1e+16 (1,) () (1, 2)',
    ],
    [r`{{ "\d\x41\u00e9\101" 'b' }}`, r`\dAéAb`],
    ["{{ {1: 'a', 1.0: 'b', true: 'c', (1, 2): none} }}", "{1: 'c', (1, 2): None}"],
  ],
  operators: [
    ['{{ 1 < 3 < 2 }} {{ 1 ~ 2 * 3 }} {{ 2 ** 3 ** 2 }} {{ not 1 in [1] }} {{ -1|abs }}', 'False 16 64 False 1'],
    ['{{ (-2) ** n }} {{ (-2) ** 2 }}', '-4 4'],
    ['{{ -7 // 2 }} {{ -7 % 3 }} {{ 4 / 2 }} {{ big + 1 }} {{ 10 ** -2 }}', '-4 2 2.0 12345678901234567891 0.01'],
    ["{{ [1] == [1.0] }} {{ '1' == 1 }} {{ [1] == (1,) }} {{ '😀' > '\uffff' }}", 'True False False True'],
    ["{{ 0 or 'x' }} {{ [] and 1 }} [{{ 1 if false }}]", 'x [] []'],
  ],
  'users’ values': [
    ['{{ one }} {{ tiny }} {{ big }} {{ minus }} {{ nothing }}', '1.0 1e-07 12345678901234567890 -0.0 None'],
    ['{{ order|tojson }} {{ nested }}', r`{"2": "b", "1": "a", "__proto__": 0} {'k': [1, True, None, 'é<"\'']}`],
    ['{{ nested|tojson(indent=1) }}', `{\n "k": [\n  1,\n  true,\n  null,\n  "é<\\"'"\n ]\n}`],
    [
      "{{ {'b': text, 'a': []}|tojson(true, separators=(',', ':'), sort_keys=true) }}",
      r`{"a":[],"b":" a\ud83d\ude00b\n"}`,
    ],
    ['{{ text|length }} {{ text[2] }} {{ text[3:0:-1] }} {{ text.find("b") }}', '5 😀 b😀a 3'],
    ['{{ people[2].items is callable }} {{ people[2]["items"] }} {{ people.0.name }}', 'True [] bo'],
  ],
  undefined: [
    ['[{{ no }}] {{ no|length }} {{ no is iterable }} {{ [no] }} {{ no == n.no }}', '[] 0 True [Undefined] True'],
    ["{{ no|default('a') }} {{ ''|default('b', true) }} {{ nothing|default('c') }}", 'a b None'],
    ['{% if false %}{{ 1|nonsense }}{% endif %}ok', 'ok'],
  ],
  scopes: [
    ['{% for i in [1, 2] %}{{ n }}{% set n = 9 %}{{ n }}{% endfor %}{{ n }}', '29292'],
    ['{% for i in [1] %}[{{ n }}]{% endfor %}{% set n = 9 %}', '[]'],
    ['{% if false %}{% set n = 9 %}{% endif %}{{ n }}', '2'],
    [
      '{% set s = namespace(t=0) %}{% for i in range(4) %}{% set s.t = s.t + i %}{% endfor %}{{ s }}',
      "<Namespace {'t': 6}>",
    ],
    ['{% with n = 1, m = n %}{{ n }}{{ m }}{% endwith %}{{ n }}', '122'],
    ['{% set a, (b, c) = 1, "xy" %}{% set d | upper %}{{ c }}{% endset %}{{ a }}{{ b }}{{ d }}', '1xY'],
    ['{% filter upper|replace("A", n) %}ab{% endfilter %}', '2B'],
    ['{% generation %}{% set n = 9 %}{{ n }}{% endgeneration %}{{ n }}', '92'],
  ],
  loops: [
    ['{% for c in "abc" if c != "b" %}{{ loop.index }}{{ loop.revindex }}{{ loop.last }}{% endfor %}', '12False21True'],
    ['{% for c in "ab" %}{{ loop.previtem }}-{{ loop.nextitem }}{{ loop.cycle(1, 2) }}{% endfor %}', '-b1a-2'],
    ['{% for p in people %}{{ loop.changed(p.age) }}{% endfor %}', 'TrueFalseTrue'],
    [
      '{% for i in range(9) %}{% if i is odd %}{% continue %}{% elif i > 3 %}{% break %}{% endif %}{{ i }}{% endfor %}',
      '02',
    ],
    ['{% for i in [] %}a{% else %}b{% endfor %}{% for i in [1] %}{% break %}{% else %}c{% endfor %}', 'bc'],
    ['{% for x in [1, [2, [3]]] recursive %}{{ loop(x) if x is iterable else x ~ loop.depth }}{% endfor %}', '112233'],
    ['{% set s = namespace(on=true) %}{% for i in [1, 2] if s.on %}{{ i }}{% set s.on = false %}{% endfor %}', '1'],
    [
      '{% set c = cycler(1, 2) %}{% set j = joiner("+") %}{% for i in "abc" %}{{ j() }}{{ c.next() }}{% endfor %}',
      '1+2+1',
    ],
  ],
  macros: [
    ['{% macro m(a=n) %}{% set n = 5 %}{{ a }}{{ n }}{% endmacro %}{{ m() }}', '25'],
    [
      '{% macro m(a, b=a + 1) %}{{ a }}{{ b }}{% endmacro %}{{ m(1) }} {{ m(*[3], **{"b": none}) }} {{ m }}',
      "12 3None <Macro 'm'>",
    ],
    ['{% macro m() %}{{ varargs }}{{ kwargs }}{% endmacro %}{{ m(1, k=2) }}', "(1,){'k': 2}"],
    ['{% macro m() %}<{{ caller(1) }}>{% endmacro %}{% call(x) m() %}{{ x + n }}{% endcall %}', '<3>'],
    ['{% macro f(i) %}{{ i }}{{ f(i - 1) if i }}{% endmacro %}{{ f(3) }}', '3210'],
    [
      '{% macro m() %}{{ late }}[{{ i }}]{% endmacro %}{% set late = 1 %}{% for i in [5] %}{{ m() }}{% endfor %}',
      '1[]',
    ],
  ],
  filters: [
    ['{{ people|selectattr("age", "gt", 1)|map(attribute="name")|map("upper")|join("/") }}', 'BO/AL'],
    ['{% set g = [0, 1, 2]|select %}{{ g|first }}{{ g|list }}{{ g|list }}{{ "true" if g }}', '1[2][]true'],
    ['{{ people|sort(attribute="age,name")|join(",", "name") }} {{ people|sum("age") }}', 'Cy,Al,bo 7'],
    ['{% for g in people|groupby("age") %}{{ g.grouper }}:{{ g.list|length }} {% endfor %}', '1:1 3:2 '],
    [
      '{{ "aAb"|unique|list }} {{ range(3)|batch(2, 9)|list }} {{ order|dictsort|first }}',
      "['a', 'b'] [[0, 1], [2, 9]] ('1', 'a')",
    ],
    [
      '{{ "a\u2028b\n\nc"|indent(1) }}|{{ "one two-fold"|wordwrap(8) }}|{{ "ab cd ef"|truncate(7, leeway=0) }}',
      'a\n b\n\n c|one two-\nfold|ab...',
    ],
    [
      '{{ 2.5|round }} {{ 2.675|round(2) }} {{ " 4.7 "|int }} {{ "x"|float }} {{ 1500|filesizeformat }}',
      '2.0 2.67 4 0.0 1.5 kB',
    ],
    [
      '{{ "<b>"|safe + "<" }} {{ "<b>"|safe ~ "<" }} {{ "<"|e|e }} {{ "a b/é"|urlencode }}',
      '<b>&lt; <b>< &lt; a%20b/%C3%A9',
    ],
  ],
  methods: [
    [
      '{{ text.split() }} {{ "a,b,c".rsplit(",", 1) }} {{ "xax".strip("x") }} {{ "it\'s".title() }}',
      "['a😀b'] ['a,b', 'c'] a It'S",
    ],
    ['{{ order.get("3", 0) }} {{ nested.get("no") }} {{ order.keys() }}', "0 None dict_keys(['2', '1', '__proto__'])"],
    ['{{ "%s=%05.1f %r %%" % ("a", 2.25, none) }} {{ "%(k)d"|format(k=1) }}', 'a=002.2 None % 1'],
    ['{{ "{0.name:>4} {x:,} {1!r} {{}}".format(people[0], "q", x=1234) }}', "  bo 1,234 'q' {}"],
  ],
  sandbox: [
    [
      '[{{ text.constructor }}{{ people.length }}{{ order.size }}{{ range.call }}{{ nested.__proto__ }}{{ process }}]',
      '[]',
    ],
    [
      '[{{ text|attr("value") }}{{ namespace().members }}{{ "{0.constructor}".format(people) }}{{ text.__class__ }}]',
      '[]',
    ],
    ['{{ order.__proto__ }} {{ "constructor" is filter }} {{ dict(__proto__=1) }}', "0 False {'__proto__': 1}"],
  ],
};

/** A template, the kind of its failure, and a part of the message. */
export const FAILURES = [
  ['{{ raise_exception("Roles must alternate: " ~ n) }}', 'raised', 'Roles must alternate: 2'],
  ['{{ no.more }}', 'runtime', "UndefinedError: 'no' is undefined"],
  ['{{ "a" + nested.no }}', 'runtime', "UndefinedError: 'dict object' has no attribute 'no'"],
  ['{{ "a" + people }}', 'runtime', 'TypeError: can only concatenate str (not "list") to str'],
  ['{{ 1 + 2 ~ 3 }}', 'runtime', 'TypeError'],
  ['{% for x in nothing %}{% endfor %}', 'runtime', "'NoneType' object is not iterable"],
  ['{{ people|select|length }}', 'runtime', "'generator' has no len()"],
  ['{{ no|tojson }}', 'runtime', 'not JSON serializable'],
  ['{{ people.append(1) }}', 'runtime', 'SecurityError'],
  ['{% set order.a = 1 %}', 'runtime', 'non-namespace'],
  ['{% macro m() %}{% endmacro %}{{ m(1) }}', 'runtime', 'takes not more than 0'],
  ['{% include "other" %}', 'runtime', 'cannot include'],
  ['{% if n %}', 'syntax', "never closed by 'endif'"],
  ['{% for a in b %}{% endif %}', 'syntax', "Unknown tag 'endif'"],
  ['{{ n|constructor }}', 'syntax', "No filter named 'constructor'"],
  ['{{ "a }}', 'syntax', 'never closed'],
  ['{{ f(a=1, 2) }}', 'syntax', 'out of order'],
  ['{% break %}', 'syntax', 'outside a loop'],
  ['{% for i in n %}{% set loop = 1 %}{% endfor %}', 'syntax', "'loop' cannot be assigned"],
  ['{{ people|select }}', 'unsupported', 'memory address'],
  ['{{ people|random }}', 'unsupported', 'random'],
  ['{% block a %}{% endblock %}', 'unsupported', "'block'"],
];
