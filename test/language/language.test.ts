import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../src/json/edit';
import { createLanguageService } from '../../src/language/service';
import { openChats } from '../support/editor';

const service = createLanguageService(openChats());
const PARAMETERS = {
  properties: { unit: { $ref: '#/$defs/unit' }, stops: { items: { properties: { city: {} } } } },
  $defs: { unit: { enum: ['c', 'f'] } },
};
const TOOLS = `"tools": [{"name": "weather", "parameters": ${JSON.stringify(PARAMETERS)}}]`;
const withCall = (call) => `{${TOOLS}, "messages": [{"role": "assistant", "tool_calls": [{"function": {${call}}}]}]}`;

/** The cursor is at `|`. */
function at(marked) {
  const text = marked.replace('|', '');
  return [{ uri: 'a', path: '/a.chat.json', text, scope: { folder: process.cwd(), roots: [] } }, marked.indexOf('|')];
}

describe('completion', () => {
  test.each([
    [withCall('"name": "|"'), ['weather'], '"name": "weather"}'],
    [withCall('"name": we|'), ['weather'], '"name": "weather"}'],
    [withCall('"name": "weather", "arguments": {|}'), ['unit', 'stops'], '{"unit": }'],
    [withCall('"name": "weather", "arguments": {"unit": "c", "s|"}'), ['stops'], '"c", "stops": }'],
    [withCall('"name": "weather", "arguments": {"unit": |}'), ['c', 'f'], '{"unit": "c"}'],
    [withCall('"name": "weather", "arguments": {"stops": [{"|": 1}]}'), ['city'], '[{"city": 1}]'],
    [withCall('"name": "weather", "arguments": "{\\"unit\\": \\"|\\"}"'), ['c', 'f'], '"{\\"unit\\": \\"c\\"}"'],
    [`{${TOOLS}, "handlers": {|}}`, ['weather', '*'], '{"weather": }'],
    [`{${TOOLS}, "handlers": {"weather": {"mock": [{"when": {|}}]}}}`, ['unit', 'stops'], '{"unit": }'],
    [`{${TOOLS}, "cases": [{"expect": {"calls": [{"name": "|"}]}}]}`, ['weather'], '"name": "weather"}]}}'],
    [
      '[{"role": "assistant", "tool_calls": [{"id": "a"}, {"id": "b"}]}, {"role": "tool", "tool_call_id": "a"}, {"role": "tool", "tool_call_id": "|"}]',
      ['b'],
      '"tool_call_id": "b"',
    ],
  ])('case %#', async (marked, labels, afterwards) => {
    const [snapshot, offset] = at(marked);
    const { own } = await service.completions(snapshot, offset);
    expect(own.map(({ label }) => label)).toEqual(labels);
    expect(applyEdits(snapshot.text, [own[0]])).toContain(afterwards);
  });

  test.each([
    ['{|}', 'messages'],
    ['[{"role": |}]', '"assistant"'],
    ['{"messages": [{"role": "assistant", "tool_calls": [{|}]}]}', 'function'],
    ['{"tools": [{"function": {"parameters": {"properties": {"a": {"type": |}}}}}]}', '"integer"'],
    ['{"variants": [{|}]}', 'grounding'],
    ['{"handlers": {"a": {|}}}', 'mock'],
  ])('from the schema, at %s', async (marked, label) => {
    const { fromSchema } = await service.completions(...at(marked));
    expect(fromSchema.map((one) => one.label)).toContain(label);
  });
});

describe('rename', () => {
  const turn = (id) =>
    `{"role": "assistant", "tool_calls": [{"id": "${id}", "function": {"name": "f"}}], "meta": {"started": ["${id}"]}},
     {"role": "tool", "tool_call_id": "${id}", "name": "f", "content": "f is text"}`;
  const chat = (
    first,
    second,
  ) => `{"messages": [${turn(first)}, ${turn(second)}], "tools": [{"name": "f"}, {"name": "h"}],
    "tool_choice": "f", "handlers": {"f": {}}, "cases": [{"expect": {"calls": [{"name": "f"}]}}],
    "variants": [{"tool_choice": {"function": {"name": "f"}}, "handlers": {"f": {}}}]}`;
  const renamed = async (marked, to) => applyEdits(at(marked)[0].text, (await service.rename(...at(marked), to)).value);

  test('a tool, from its handler, everywhere but in text', async () => {
    expect(await renamed(chat('a', 'b').replace('{"f"', '{"|f"'), 'g')).toBe(chat('a', 'b').replaceAll('"f"', '"g"'));
  });

  test('an id, only for its own call', async () => {
    expect(await renamed(chat('a', 'a').replace('"a"', '"|a"'), 'b')).toBe(chat('b', 'a'));
  });

  test('not to a name in use', async () => {
    expect(await service.rename(...at(chat('a', 'b').replace('"f"', '"|f"')), 'h')).toMatchObject({ kind: 'taken' });
  });
});

test('a citation leads to each of its sources', async () => {
  const [snapshot, offset] = at(
    '{"documents": ["a", {"title": "T", "text": "b"}], "messages": [{"role": "assistant", "content": "\\n<co>b</c|o: 0:[1,5]>"}]}',
  );
  const { range, sources } = await service.citation(snapshot, offset);
  const textOf = (found) => found && snapshot.text.slice(found.start, found.end);
  expect(textOf(range)).toBe('<co>b</co: 0:[1,5]>');
  expect(sources.map((one) => [one.label, one.state, textOf(one.range)])).toEqual([
    ['0:[1] T', 'ok', '{"title": "T", "text": "b"}'],
    ['0:[5]', 'missing', undefined],
  ]);
});

test('the outline has a turn for each user message', async () => {
  const roles = ['system', 'user', 'assistant', 'tool', 'user'];
  const [snapshot] = at(JSON.stringify(roles.map((role) => ({ role, content: 'a\nb' }))));
  const names = (await service.outline(snapshot)).map(({ name, children }) => [
    name,
    ...children.map((child) => child.name),
  ]);
  expect(names).toEqual([['system'], ['1. a b', 'assistant', 'tool →'], ['2. a b']]);
});
