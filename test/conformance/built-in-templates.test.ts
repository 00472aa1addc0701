import fc from 'fast-check';
import { testAgainstMistralCommon } from './mistral-agreement';

testAgainstMistralCommon(randomRequests(600), 200);

/** Synthetic requests in Mistral's spelling, with runs of one role, results out of order, and awkward text. */
function randomRequests(count) {
  const is = fc.constantFrom;
  const text = fc
    .array(is('word', ' ', '  ', '\n', '"', '\\', '你好', '😀', 'é', '{', '1.50', '[INST]'), { maxLength: 5 })
    .map((all) => all.join(''));
  const json = is(
    '{"a":1.50,"2":1e3,"1":[null,true]}',
    '{"city": "Zürich"}',
    '[1, 2]',
    '12345678901234567890',
    '"quoted"',
    '',
    '{"broken',
    'plain',
  );
  const part = fc.record({ type: is('text'), text });
  const thought = fc.record({
    type: is('thinking'),
    thinking: text.map((words) => `So ${words}`),
    closed: fc.boolean(),
  });
  const content = fc.oneof({ arbitrary: text, weight: 3 }, fc.array(part, { minLength: 1, maxLength: 3 }));
  const answer = fc.oneof(
    { arbitrary: content, weight: 8 },
    fc.array(fc.oneof(part, thought), { minLength: 1, maxLength: 3 }),
  );
  const say = (role, what) => what.map((each) => [{ role, content: each }]);
  const call = fc.tuple(
    fc.stringMatching(/^[a-z0-9]{9}$/),
    is('f', 'get_time'),
    fc.oneof(json, is({ b: [1], a: 'x' })),
    fc.oneof(json, content),
  );
  const exchange = fc
    .tuple(
      fc.uniqueArray(call, { minLength: 1, maxLength: 3, selector: ([id]) => id }),
      fc.option(text, { freq: 2 }),
      fc.boolean(),
    )
    .map(([calls, words, isReversed]) => [
      {
        role: 'assistant',
        content: words,
        tool_calls: calls.map(([id, name, args]) => ({ id, function: { name, arguments: args } })),
      },
      ...(isReversed ? calls.toReversed() : calls).map(([id, name, , result]) => ({
        role: 'tool',
        tool_call_id: id,
        name,
        content: result,
      })),
    ]);
  const turns = fc.array(
    fc.oneof(say('system', content), say('user', content), say('user', text), say('assistant', answer), exchange),
    { minLength: 1, maxLength: 6 },
  );
  const prefix = is([], [], [{ role: 'assistant', content: 'It is ', prefix: true }]);
  const definition = fc.record(
    {
      parameters: is({ type: 'object', properties: { x: { type: 'number' } } }),
      strict: fc.boolean(),
      description: text,
      name: is('f'),
    },
    { requiredKeys: ['name', 'parameters'] },
  );
  const request = fc.record(
    {
      messages: fc.tuple(turns, prefix).map((all) => all.flat(2)),
      tools: fc.array(fc.record({ function: definition, type: is('function') }), { maxLength: 2 }),
      reasoning_effort: is('none', 'high'),
    },
    { requiredKeys: ['messages'] },
  );
  return fc.sample(request, { seed: 5, numRuns: count }).map((each) => JSON.stringify(each));
}
