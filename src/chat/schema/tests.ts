import { Type } from '@sinclair/typebox';
import { closed, count, either, flag, object, ref, text, texts } from './build';

const expectedCall = closed(
  {
    name: text('The tool that must be called.'),
    arguments: object('Arguments that the call must have; it may have more.'),
  },
  { required: ['name'] },
);

export const expectations = closed(
  {
    calls: Type.Array(expectedCall, {
      description: "Calls that must be among the run's, in this order. An empty list means that there must be none.",
    }),
    contains: texts('Texts that the last answer must hold. Case counts; citation tags are left out.'),
    not_contains: texts('Texts that the last answer must not hold.'),
    matches: texts('Regular expressions that the last answer must match.'),
    schema: ref('userSchema', 'A JSON Schema that the last answer, read as JSON, must fit.'),
    cited: texts('Texts that must lie inside a citation that leads to a source.'),
    grounded: flag('The answer must have citations, and none may be unmatched or dangling.'),
    max_steps: count('The most model requests that the run may make.'),
  },
  { description: 'What a run must do for the test to pass.' },
);

export const testName = either(['string', 'number'], 'Names the test in reports and in the recording.');

export const cases = Type.Array(
  closed(
    {
      name: testName,
      user: either(['string', 'array'], 'The user message that this case adds to "messages".'),
      expect: ref('expect', 'Replaces the top-level "expect" for this case.'),
    },
    {
      required: ['user'],
      defaultSnippets: [{ label: 'case', body: { name: '$1', user: '$2', expect: { contains: ['$3'] } } }],
    },
  ),
  { description: 'Tests that share this conversation, each adding one user message.' },
);
