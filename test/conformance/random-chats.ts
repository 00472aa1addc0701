import fc from 'fast-check';
import { printJson } from '../../src/json/print';
import { ExactNumber } from '../../src/json/value';

const PIECES =
  `Paid|T1001|the total| |  |\n|\n\n|\t|\r\n|"|'|\\|<b>&|é|한국어|😀|ß|İ|\u2028|\xa0|\x1c|\x85|\ufeff|\0|{{ x }}|%s|{"a": 1}\
|<think>|</think>|<tool_response>|</tool_response>|/no_think|[INST]`.split('|');
const text = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 6 });
const key = fc.constantFrom('id', 'Day', 'unit', '2', '1', 'type', 'title', 'description', '__proto__', 'a b', 'é');
const number = fc.constantFrom(
  0,
  -3,
  0.1,
  ...['1.0', '1e-7', '1e21', '-0.0', '12345678901234567890'].map((n) => new ExactNumber(n)),
);
const objectOf = (value) => fc.array(fc.tuple(key, value), { maxLength: 3 }).map((entries) => new Map(entries));
/** A record whose `optional` members are each there about half of the time. */
const record = (required, optional = {}) =>
  fc.record(
    {
      ...required,
      ...Object.fromEntries(
        Object.entries(optional).map(([name, value]) => [name, fc.option(value, { nil: undefined, freq: 2 })]),
      ),
    },
    { noNullPrototype: true },
  );
const is = fc.constantFrom;

const { json, schema } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 2 },
    text,
    number,
    is(true, false, null),
    fc.array(tie('json'), { maxLength: 3 }),
    objectOf(tie('json')),
  ),
  schema: fc.oneof(
    { maxDepth: 2 },
    record(
      { type: is('string', 'number', 'integer', 'boolean'), description: text },
      { default: fc.oneof(text, number) },
    ),
    record(
      { type: is('string', ['string', 'null']) },
      { enum: fc.array(text, { maxLength: 3 }), nullable: fc.boolean() },
    ),
    record({ type: is('array'), items: tie('schema') }, { description: text }),
    record({ type: is('object'), properties: objectOf(tie('schema')) }, { required: fc.array(key, { maxLength: 2 }) }),
    record({ anyOf: fc.array(tie('schema'), { maxLength: 2 }) }),
  ),
}));

const toolName = is('pay', 'look_up', 'code_interpreter');
const parameters = record(
  { type: is('object'), properties: objectOf(schema) },
  { required: fc.array(key, { maxLength: 2 }) },
);
const tool = record({ type: is('function'), function: record({ name: toolName, description: text, parameters }) });
const part = fc.oneof(record({ type: is('text'), text }), record({ type: is('image') }));
const mostly = (usual, ...rare) => fc.oneof({ arbitrary: usual, weight: 8 }, ...rare);
const content = mostly(text, fc.array(part, { maxLength: 2 }));
const thoughts = { reasoning_content: text, tool_plan: text };

const call = record({
  id: is('a1B2c3D4e', 'f5G6h7I8j', 'k9L0m1N2o'),
  type: is('function'),
  function: record({ name: toolName, arguments: mostly(objectOf(json), objectOf(json).map(printJson)) }),
});
const toolRound = fc
  .tuple(
    record(
      {
        role: is('assistant'),
        content: mostly(text, is(null)),
        tool_calls: fc.array(call, { minLength: 1, maxLength: 2 }),
      },
      thoughts,
    ),
    mostly(text, json, json),
  )
  .map(([turn, result]) => [
    turn,
    ...turn.tool_calls.map(({ id, function: { name } }) => ({ role: 'tool', tool_call_id: id, name, content: result })),
  ]);
const exchange = fc.tuple(
  record({ role: is('user'), content }),
  fc.array(toolRound, { maxLength: 1 }),
  record({ role: is('assistant'), content }, thoughts),
);
const messages = fc
  .tuple(
    fc.array(record({ role: mostly(is('system'), is('developer')), content }), { maxLength: 1 }),
    fc.array(exchange, { minLength: 1, maxLength: 3 }),
    fc.boolean(),
  )
  .map(([system, exchanges, isAnswered]) => [system, exchanges].flat(4).slice(0, isAnswered ? undefined : -1));

const chat = record(
  { messages, add_generation_prompt: fc.boolean() },
  {
    tools: fc.array(tool, { maxLength: 3 }),
    documents: fc.array(record({ title: text, text }), { maxLength: 2 }),
    enable_thinking: fc.boolean(),
    enable_citations: fc.boolean(),
    reasoning_effort: is('low', 'high'),
  },
);

/** Synthetic arguments of `apply_chat_template`, as JSON text. The same every time. */
export function randomChats(count) {
  return fc.sample(chat, { seed: 5, numRuns: count }).map(printJson);
}
