import fc from 'fast-check';

const oneOf = (words) => fc.constantFrom(...words.split(' '));
const joined = (part, maxLength, separator = '') => fc.array(part, { maxLength }).map((parts) => parts.join(separator));
/** A template literal whose holes are arbitraries. */
const fill = (strings, ...parts) => fc.tuple(...parts).map((values) => String.raw({ raw: strings }, ...values));

const word = oneOf(
  `n text people no 1 0 2.5 'a' "" none true ( ) ( ) [ ] [ ] { } , , : . | + - * ** // % ~ == < = not in is
if else and or defined length odd name`.replace('\n', ' '),
);

/** Mostly not Jinja, but close to it. */
export const tagSoup = fc.oneof(
  fill`{{ ${joined(word, 6, ' ')} }}`,
  fill`{{ text${joined(word, 5, ' ')} }}`,
  fill`{% set ${joined(word, 4, ' ')} = 1, 2 %}{{ n }}`,
  fill`{% for x ${joined(word, 3, ' ')} in people ${joined(word, 3, ' ')} %}{{ x }}{% endfor %}`,
  fill`{% macro m(${joined(word, 4, ' ')}) %}{{ n }}{% endmacro %}{{ m(${joined(word, 3, ' ')}) }}`,
  joined(oneOf('{{ }} {% %} {# #} - + raw endraw if endif 1 \n \t " \\'), 8),
);

const blank = joined(fc.constantFrom(' ', '\n', '\t', '\r\n', '\r', '\xa0', '\ufeff', '\x1c', 'a', '%}', '-'), 3);
const sign = fc.constantFrom('', '', '-', '+');
const tag = (inside) => fill`${blank}{%${sign} ${fc.constant(inside)} ${sign}%}${blank}`;

/** Every kind of tag, with every kind of white space and sign around it. */
export const spacing = joined(
  fc.oneof(
    fill`${tag('if true')}${tag('endif')}`,
    fill`${tag('raw')}${tag('endraw')}`,
    fill`${blank}{#${sign}${blank}${sign}#}${blank}`,
    fill`${blank}{{${sign} 1 ${fc.constantFrom('', '-')}}}${blank}`,
  ),
  3,
);

const name = oneOf('n one a b');
const digit = fc.nat(9);

/** A few names set and read across every kind of scope. */
export const scoping = fc.letrec((tie) => ({
  block: joined(tie('statement'), 4),
  statement: fc.oneof(
    { maxDepth: 3, depthSize: 'medium' },
    fill`[{{ ${name} }}]`,
    fill`[{{ ${name} }}{{ m() if m is defined and not inside }}{{ loop.index if loop is defined }}]`,
    fill`{% set ${name} = ${digit} %}`,
    fill`{% set ${name} = ${name} ~ ${digit} %}`,
    fill`{% if ${name} %}${tie('block')}{% elif ${name} %}${tie('block')}{% else %}${tie('block')}{% endif %}`,
    fill`{% for ${oneOf('i a n')} in [0, 1] ${fc.constantFrom('', 'if a', 'recursive')} %}${tie('block')}{% else %}${tie('block')}{% endfor %}`,
    fill`{% for i in [0, 1] %}${tie('block')}{% if ${name} %}{% ${oneOf('break continue')} %}{% endif %}${tie('block')}{% endfor %}`,
    fill`{% with ${name} = ${name} %}${tie('block')}{% endwith %}`,
    fill`{% set ${name} %}${tie('block')}{% endset %}`,
    fill`{% set ${name} | replace('[', ${oneOf('1 1 1 a')}) %}${tie('block')}{% endset %}`,
    fill`{% filter replace('[', ${name}) %}${tie('block')}{% endfilter %}`,
    fill`{% macro m(${name}=${name}, inside=true) %}${tie('block')}{% endmacro %}`,
    fill`{% generation %}${tie('block')}{% endgeneration %}`,
  ),
})).block;
