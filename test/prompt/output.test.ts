import fc from 'fast-check';
import { expect, test } from 'vitest';
import { leakedCall } from '../../src/prompt/output/leak';
import { OutputReader } from '../../src/prompt/output/reader';

function read(format, chunks, prompt = '') {
  const reader = new OutputReader(format, prompt);
  const events = [...chunks.flatMap((chunk) => reader.push(chunk)), ...reader.end()];
  const streamed = { content: '', plan: '', reasoning: '' };
  for (const event of events) if (event.type === 'text') streamed[event.kind] += event.text;
  expect(streamed).toEqual(reader.prose);
  const calls = reader.calls.map(({ id, name, arguments: args }) => `${id ?? ''} ${name} ${args}`.trim());
  return Object.fromEntries(Object.entries({ ...reader.prose, calls }).filter(([, value]) => value.length > 0));
}

// Synthetic outputs.
test.each([
  [
    'cohere',
    '<|START_THINKING|>Look 😀.<|END_THINKING|><|START_ACTION|>[\n {"tool_call_id": "0", "tool_name": "f", "parameters": {"n": 1.0}},\n {"tool_call_id": "1", "tool_name": "g", "parameters": {}}\n]<|END_ACTION|>',
    { plan: 'Look 😀.', calls: ['0 f {"n":1.0}', '1 g {}'] },
  ],
  [
    'cohere',
    '<|START_RESPONSE|>是 <co>250</co: 0:[0]>。<|END_RESPONSE|><|END_OF_TURN_TOKEN|>more',
    { content: '是 <co>250</co: 0:[0]>。' },
  ],
  ['cohere', '<|START_TEXT|>No closer', { content: 'No closer' }],
  ['cohere', 'Bare a <| b', { content: 'Bare a <| b' }],
  [
    'mistral',
    '[TOOL_CALLS] [{"name": "f", "arguments": {"n": 12345678901234567890}, "id": "abc123XYZ"}]</s>',
    { calls: ['abc123XYZ f {"n":12345678901234567890}'] },
  ],
  [
    'mistral',
    '[TOOL_CALLS][{"name": "f", "arguments": "{\\"a\\": 1}"}]\n\nDone.',
    { content: 'Done.', calls: ['f {"a": 1}'] },
  ],
  [
    'mistral',
    'Wait. [TOOL_CALLS]f[CALL_ID]abc123XYZ[ARGS]{"a": "[TOOL_CALLS]"}',
    { content: 'Wait.', calls: ['abc123XYZ f {"a": "[TOOL_CALLS]"}'] },
  ],
  [
    'mistral',
    '[THINK]Hm[/THINK][TOOL_CALLS]f[ARGS]{}[TOOL_CALLS]g[ARGS]{"a": "\\""}',
    { reasoning: 'Hm', calls: ['f {}', 'g {"a": "\\""}'] },
  ],
  ['mistral', '[TOOL_CALLS]f[ARGS]{"a": "cut', { calls: ['f {"a": "cut'] }],
  [
    'hermes',
    '<think>\nUse <tool_call>?\n</think>\n\n<tool_call>\n{"name": "f", "arguments": {"t": "</tool_call>"}}\n</tool_call>\n<tool_call>{"name": "g"}',
    { reasoning: 'Use <tool_call>?', calls: ['f {"t":"</tool_call>"}', 'g {}'] },
  ],
  ['hermes', '<tool_call>{"name": "f", "arguments": {"a": 1,}}</tool_call>', { calls: ['f {"a": 1,}}'] }],
  ['hermes', '<tool_call>{"name": "f", "arguments": {"a": 1 "b": 2}}</tool_call>', { calls: ['f {"a": 1 "b": 2}}'] }],
  [
    'hermes',
    'Write <tool_call> then JSON </tool_call> or <think>.',
    { content: 'Write <tool_call> then JSON </tool_call> or <think>.' },
  ],
  ['hermes', '[TOOL_CALLS]f[ARGS]{}', { content: '[TOOL_CALLS]f[ARGS]{}' }],
  ['unknown', '<s>old</s> price', { content: '<s>old</s> price' }],
])('%s reads %j', (format, output, expected) => {
  expect(read(format, [output])).toEqual(expected);
  expect(read(format, output.split(''))).toEqual(expected);
});

test.each([
  ['hermes', 'assistant\n<think>\n', 'Hm</think>Yes', { reasoning: 'Hm', content: 'Yes' }],
  ['cohere', '<|START_THINKING|>', 'Hm<|END_THINKING|><|START_TEXT|>Yes', { plan: 'Hm', content: 'Yes' }],
  ['mistral', '[/INST][TOOL_CALLS]', 'f[ARGS]{}', { calls: ['f {}'] }],
  ['mistral', '[/INST][TOOL_CALLS]', '[TOOL_CALLS]f[ARGS]{}', { calls: ['f {}'] }],
])('%s goes on from a prompt that ends in %j', (format, prompt, output, expected) => {
  expect(read(format, [output], prompt)).toEqual(expected);
});

const bits = [
  '<tool_call>',
  '</tool_call>',
  '<think>',
  '</think>',
  '[TOOL_CALLS]',
  '[ARGS]',
  '<|START_ACTION|>',
  '<|END_THINKING|>',
  '{"name": "f"}',
  '"',
  '\\',
  '<',
  '[',
  ' ',
  '\n',
  'f',
  '😀',
];

test('the result is the same however the text is cut', () => {
  const outputs = fc.array(fc.constantFrom(...bits), { maxLength: 20, size: 'max' }).map((all) => all.join(''));
  const check = (output, size) => {
    expect(read('unknown', output.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [])).toEqual(read('unknown', [output]));
  };
  fc.assert(fc.property(outputs, fc.integer({ min: 1, max: 9 }), check), { seed: 5, numRuns: 1000 });
});

test.each([
  ['[TOOL_CALLS]write_file[ARGS]{"path":"a"}', 'write_file'],
  ['Sure.\n<tool_call>{"name": "f", "arguments": {}}</tool_call>', 'f'],
  ['[TOOL_REQUEST]{"name": "g", "arguments": {}}[END_TOOL_REQUEST]', 'g'],
  ['<|START_ACTION|>[{"tool_name": "h", "parameters": {}}]', 'h'],
  ['<tool_call>\n<function=search>\n<parameter=q>x</parameter>\n</function>\n</tool_call>', 'search'],
  ['Like this: `<tool_call>{"name": "f"}</tool_call>`', undefined],
  ['The token [TOOL_CALLS] starts a call.', undefined],
])('in %j the leaked call is %j', (content, name) => {
  expect(/call to "(\w+)"/.exec(leakedCall(content) ?? '')?.[1]).toBe(name);
});
