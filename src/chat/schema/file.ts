import { Type, type TSchema } from '@sinclair/typebox';
import { anything, choice, closed, count, either, flag, mapOf, object, orFile, ref, text } from './build';
import { messages } from './messages';
import { settings } from './settings';
import { cases, expectations, judge, system, testCase, testName } from './tests';
import { handlers, toolChoice, tools } from './tools';

const document = either(['object', 'string'], "A text, an object with any keys, or Cohere's {id, data}.", {
  defaultSnippets: [{ label: 'document', body: { title: '$1', text: '$2' } }],
});

/** The keys that a variant may replace. */
const chatKeys = {
  endpoint: text('The name of a built-in endpoint or one of your own. Never a URL or a key.'),
  model: text("The model's name at that endpoint."),
  messages: ref('messages'),
  conversation: ref('messages', 'transformers\' name for "messages".'),
  tools: ref('tools'),
  tool_choice: toolChoice,
  documents: Type.Array(orFile(document, 'a file with a document, or a .json file with several'), {
    description: 'Sources for the model to answer from. Citations call them group 0.',
  }),
  enable_citations: flag("Ask for cited answers, or refuse them. Without it, the provider's default holds."),
  grounding: choice(
    ['auto', 'native', 'inline', 'enabled', 'disabled'],
    'How documents reach the model. "native": in the API\'s or template\'s own field. "inline": written into the first user message. "auto": native where that is known to work. "enabled" and "disabled" are "auto", and reach the template: Cohere\'s newest read them.',
  ),
  template: text(
    'A built-in template, a path (.jinja, tokenizer_config.json, a model folder, .gguf) or hf:org/model. #name picks a named template.',
  ),
  tokenizer: text('Where the tokenizer comes from: a path or hf:org/model.'),
  chat_template: text("The text of a template, or the name of one of the model's own."),
  chat_template_kwargs: object('More variables for the template.'),
  add_generation_prompt: flag(
    "End the prompt with the start of a reply. True unless the last message is an assistant's.",
  ),
  continue_final_message: flag('Leave the last message open, for the model to continue.'),
  ...settings,
  handlers: ref('handlers'),
  max_steps: count('The most model requests in one run; 10 unless given. Reaching it is a failure.'),
  expect: ref('expect'),
  judge: ref('judge'),
};

const chat = closed({
  extends: text(
    'The path of a chat file to build on. Its messages and documents come first, and its tools, handlers and settings apply unless this file replaces them.',
  ),
  ...chatKeys,
  cases,
  variants: Type.Array(
    closed(
      { name: testName, system, ...chatKeys },
      { defaultSnippets: [{ label: 'variant', body: { name: '$1', model: '$2' } }] },
    ),
    { description: "Other settings to run every test under. A variant's keys replace the top-level ones whole." },
  ),
  rules: mapOf(
    choice(['error', 'warning', 'info', 'hint', 'off'], 'The severity of this rule, or "off".'),
    'Lint rule id to a severity or "off". These beat those of the nearest chatfile.json.',
  ),
  $schema: anything('Ignored.'),
});

/**
 * The schema of a chat file. `userSchema` stands wherever users write a JSON Schema of their own: lint's rules judge
 * those, so it is given only for completion.
 */
export function fileSchema(userSchema: TSchema = Type.Unknown()): TSchema {
  return Type.Unsafe({
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Chat file',
    description: 'One conversation with its tools and documents, or a bare list of messages.',
    if: { type: 'array' },
    then: ref('messages'),
    else: chat,
    definitions: { messages, tools, handlers, expect: expectations, case: testCase, judge, userSchema },
  });
}
