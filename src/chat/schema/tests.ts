import { Type, type TSchema } from '@sinclair/typebox';
import { anything, choice, closed, count, either, flag, orFile, ref, text } from './build';

/** An empty text is in every answer, so it would check nothing. */
function filledTexts(description: string, examples?: string[]): TSchema {
  return either(['string', 'array'], description, { minLength: 1, items: Type.String({ minLength: 1 }), examples });
}

/** A tool's name alone stands for `{"name": …}`. */
function callPattern(properties: Record<string, TSchema>): TSchema {
  const call = closed(properties, { required: ['name'] });
  return { ...call, type: ['object', 'string'] };
}

const expectedCall = callPattern({
  name: text('The tool that must be called.'),
  arguments: either(['object', 'string'], 'Arguments that the call must have; it may have more.'),
  result: anything("What the call's result must hold; it may hold more."),
});

const forbiddenCall = callPattern({
  name: text('The tool that must not be called.'),
  arguments: either(['object', 'string'], 'Forbid only the calls that have these arguments.'),
});

export const expectations = closed(
  {
    calls: Type.Array(expectedCall, {
      description:
        "Valid calls that must be among the run's, in this order. An empty list means that there must be none.",
    }),
    calls_order: choice(['listed', 'any'], 'With "any", the entries of "calls" may come in any order.'),
    calls_only: flag('There must be no call besides those in "calls".'),
    not_calls: Type.Array(forbiddenCall, {
      description: "Calls that must not be made, valid or not. A case's are added to the file's.",
    }),
    contains: filledTexts('Texts that the answer must hold. Case counts; citation tags and reasoning are left out.'),
    not_contains: filledTexts("Texts that the assistant must not say. A case's are added to the file's."),
    matches: filledTexts('Regular expressions that the answer must match. Flags go first, as in "(?i)paid".'),
    schema: ref('userSchema', 'A JSON Schema that the answer, read as JSON, must fit.'),
    cited: filledTexts('Texts that must lie inside a citation whose source bears them out.'),
    grounded: flag('The answer must have citations, each supported, and no uncited figure that is in no source.'),
    judge: filledTexts('Statements about the run that the judge, a model, must agree with.', [
      'The answer says that the invoice has not been paid.',
    ]),
    function: filledTexts(
      'A Python or JavaScript function that is given the transcript, and returns true or the reason for failing.',
      ['checks.py#is_polite'],
    ),
    max_steps: count('The most model requests that the run may make.'),
    allow: Type.Array(choice(['tool_error', 'cut_off', 'refusal'], 'What may happen without failing the test.'), {
      description:
        'What would otherwise fail any test. "tool_error": a handler crashed or timed out. "cut_off": the token limit cut the answer. "refusal": the model or a content filter refused.',
    }),
  },
  { description: 'What a run must do for the test to pass. It holds for every case and turn.' },
);

export const testName = either(['string', 'number'], 'Names the test in reports and in the recording.');

export const judge = closed(
  {
    endpoint: text("The judge's endpoint. Without it, the chat's own is used."),
    model: text("The judge's model. Without it, the endpoint's default or the chat's own is used."),
  },
  { description: 'The model that decides the "judge" statements of tests.' },
);

const userMessage = (description: string): TSchema =>
  orFile(
    either(['string', 'array'], description, { minLength: 1, minItems: 1, items: Type.Object({}) }),
    'a file with the text',
  );

export const system = orFile(
  either(['string', 'array'], 'Another system prompt. It replaces the system message, and nothing else.', {
    items: Type.Object({}),
  }),
  'a file with the text',
);

const turn = closed(
  {
    user: userMessage('What the user says in this turn.'),
    expect: ref('expect', 'What this turn must do. Its keys replace the same keys of the case and the file.'),
  },
  { required: ['user'], defaultSnippets: [{ label: 'turn', body: { user: '$1', expect: { contains: ['$2'] } } }] },
);

export const testCase = closed(
  {
    name: testName,
    system,
    user: userMessage('The user message that this case adds to "messages".'),
    turns: Type.Array(turn, {
      minItems: 1,
      description: 'Several user messages, in place of "user". The model answers each before the next is sent.',
    }),
    expect: ref(
      'expect',
      'What this case must do. Its keys replace the same keys of the file\'s "expect", but "not_calls" and "not_contains" add up.',
    ),
    documents: Type.Array(either(['object', 'string'], 'A text, or an object with any keys.'), {
      description: "This case's documents, in place of the file's.",
    }),
    handlers: ref('handlers', "This case's handlers. Each replaces the file's handler of the same name."),
  },
  {
    defaultSnippets: [
      { label: 'case', body: { name: '$1', user: '$2', expect: { contains: ['$3'] } } },
      { label: 'case with turns', body: { name: '$1', turns: [{ user: '$2', expect: { contains: ['$3'] } }] } },
    ],
  },
);

export const cases = Type.Array(ref('case'), {
  description: 'Tests that share this conversation. Each adds one user message, or several turns.',
});
