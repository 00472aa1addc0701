import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compileTemplate } from '../../src/jinja/template';
import { renderChecked } from '../support/jinja';
import { FAILURES, PRINTS, VARIABLES } from './language-cases';
import { tagSoup } from './random-templates';

describe.each(Object.entries(PRINTS))('%s', (_, cases) => {
  test.each(cases)('%j', (template, text) => {
    expect(renderChecked(template, VARIABLES)).toMatchObject({ ok: true, text });
  });
});

test.each(FAILURES)('%j fails as %s', (template, kind, message) => {
  expect(renderChecked(template, VARIABLES)).toMatchObject({
    ok: false,
    kind,
    message: expect.stringContaining(message),
  });
});

test.each([
  ['a\r\n{# b\n #}\n{{ 1 + }}', 4],
  ['{% macro m() %}\n{{ no.more }}\n{% endmacro %}\n{{ m() }}', 2],
  ['{% if false %}\n\n{% elif 1 / 0 %}\n{% endif %}', 3],
  ['\n{% for a in b %}\n\n', 2],
])('%j fails at line %i', (template, line) => {
  expect(renderChecked(template)).toMatchObject({ ok: false, line });
});

test('strftime_now prints the time that it is given', () => {
  const { text } = renderChecked('{{ strftime_now("%d %b %Y, %A %-I:%M %p") }}', '{}', new Date(2026, 2, 7, 21, 5));
  expect(text).toBe('07 Mar 2026, Saturday 9:05 PM');
});

test('a template reports the variables that it reads from outside', () => {
  const { variables } = compileTemplate(`
    {% set own = 1 %}{% set tools = tools or [] %}{% if a %}{% set maybe = 1 %}{% set unread = 1 %}{% endif %}
    {% macro m(p) %}{{ p }}{{ documents }}{% endmacro %}
    {% for x in range(2) %}{{ x }}{{ loop.index }}{{ own }}{{ maybe }}{% endfor %}`);
  expect([...variables].sort()).toEqual(['a', 'documents', 'maybe', 'tools']);
});

test('any text gives a prompt or a failure, never an exception', () => {
  const check = (template) => typeof renderChecked(template, VARIABLES).ok === 'boolean';
  fc.assert(fc.property(fc.oneof(tagSoup, fc.string({ unit: 'binary' })), check), { seed: 1, numRuns: 2000 });
});
