import { expect, test, vi } from 'vitest';
import { compileTemplate } from '../../src/jinja/template';
import { renderChecked } from '../support/jinja';
import { RUNAWAYS } from './runaways';

test.each(Object.entries(RUNAWAYS))('%s is stopped', (_, template) => {
  expect(renderChecked(template, '{"text": "abc"}')).toMatchObject({ ok: false, kind: 'budget' });
  expect(renderChecked('{% macro m() %}fine{% endmacro %}{{ m() }}').text).toBe('fine');
});

test('printing counts as work, so the meter is read however seldom a template loops', () => {
  const template = compileTemplate('{{ text }}'.repeat(20_000));
  const clock = vi.spyOn(performance, 'now');
  renderChecked(template, '{"text": "abc"}');
  expect(clock.mock.calls.length).toBeGreaterThan(10);
  clock.mockRestore();
});

test('a range of infinite bounds leaves the meter working', () => {
  expect(renderChecked('{{ range(10 ** 400, 10 ** 400) }}').kind).toBe('unsupported');
  expect(renderChecked(RUNAWAYS['nested loops']).kind).toBe('budget');
});

test('a text grown piece by piece from 5 MB of messages is not stopped', () => {
  const messages = Array.from({ length: 20_000 }, (_, i) => `${i} `.padEnd(250, 'é'));
  const template = `{% set s = namespace(v='') %}{% for m in messages %}{% set s.v = s.v + m %}{% endfor %}{{ s.v }}`;
  const { text, spans } = renderChecked(template, JSON.stringify({ messages }));
  expect(text).toBe(messages.join(''));
  expect(spans).toHaveLength(messages.length);
});
