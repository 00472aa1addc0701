import { Type } from '@sinclair/typebox';
import { ROLES } from '../types';
import { amount, anything, choice, closed, count, either, flag, mapOf, object, open, orFile, text } from './build';

const id = (description: string): ReturnType<typeof either> => either(['string', 'integer'], description);

const cacheMark = object('Lets the provider cache the request up to here, as {"type": "ephemeral"}.');

const part = either(['object', 'string'], 'One part of the content.', {
  properties: {
    type: text('The kind of part.', ['text', 'image_url', 'file', 'thinking', 'reference']),
    text: text('The text of a "text" part.'),
    image_url: either(['object', 'string'], 'The address or data URL of an image.', {
      properties: {
        url: text('An https: or data: URL.'),
        detail: text('How closely to look.', ['auto', 'low', 'high']),
      },
    }),
    file: object('A file: its "filename", and a data: URL as "file_data".'),
    cache_control: cacheMark,
    thinking: either(['string', 'array'], "The model's reasoning, as Cohere and Mistral send it."),
    reference_ids: either(['array'], "Mistral's citation: keys of a tool's result, for the text before it."),
  },
  if: { type: 'object', properties: { type: { const: 'text' } }, required: ['type'] },
  then: { required: ['text'] },
});

const content = Type.Unsafe({ type: ['string', 'array', 'null'], items: part });

const callKeys = {
  id: id('Pairs the call with its result. Nine letters and digits suit every provider.'),
  type: choice(['function'], 'Always "function".'),
  index: count("The call's place in a streamed reply. It is not sent.", 0),
  extra_content: object("Gemini's signature for the call."),
};

const invocation = {
  name: text('The tool to call.'),
  arguments: anything('The arguments: an object, or a string that holds one as JSON.'),
};

const call = Type.Unsafe({
  type: 'object',
  description: 'A call of a tool.',
  if: { required: ['name'], not: { required: ['function'] } },
  then: closed({ ...callKeys, ...invocation }),
  else: closed(
    { ...callKeys, function: closed(invocation, { required: ['name'], description: 'The tool and its arguments.' }) },
    { required: ['function'] },
  ),
  defaultSnippets: [{ label: 'call', body: { id: '$1', type: 'function', function: { name: '$2', arguments: {} } } }],
});

const meta = open(
  {
    model: text('The model that wrote the message.'),
    usage: open(
      { input_tokens: count('Tokens in the prompt.', 0), output_tokens: count('Tokens in the reply.', 0) },
      { description: 'The tokens that the request used.' },
    ),
    time_ms: amount('How long the request took, in milliseconds.', 0),
    finish_reason: text('Why the model stopped.', ['stop', 'tool_calls', 'length', 'content_filter', 'paused']),
    explanation: text("The provider's reason for a refusal."),
    hosted_calls: either(['array'], 'The calls that the provider ran itself in this turn, such as a web search.'),
    signatures: anything('Opaque data that goes back only to the model that made it.'),
    cited: mapOf(
      Type.String(),
      'A hash of each cited item, by "group:item", so that a citation follows one that moves.',
    ),
    failure: open(
      { status: count('The HTTP status.'), message: text("The provider's own words, or why no reply came.") },
      { description: 'A captured request that ended with this message got no reply.' },
    ),
    answered: Type.Array(Type.String(), { description: 'The ids of the calls that a person answered or refused.' }),
    edited: Type.Array(Type.String(), { description: 'The ids of the calls whose arguments a person changed.' }),
    started: Type.Array(Type.String(), {
      description: 'The ids of the calls that began. One with no result was interrupted, and may have had its effect.',
    }),
  },
  { description: 'What a run noted about this message. It is never sent to a model.' },
);

const message = closed(
  {
    role: choice(ROLES, 'Who speaks. A "tool" message holds the result of a call.'),
    content: anything(
      "Text, null, or a list of parts; a tool's result is any JSON value. An assistant cites with <co>text</co: 0:[1]>.",
    ),
    name: text('On a result, the tool that gave it. On any other message, the speaker.'),
    tool_calls: Type.Array(call, { description: 'The tools that the assistant calls in this turn.' }),
    tool_call_id: id('The id of the call that this result answers.'),
    tool_plan: text("The assistant's plan, written before its calls."),
    reasoning_content: text("The assistant's reasoning."),
    reasoning: text('Another spelling of "reasoning_content".'),
    thinking: text('Another spelling of "reasoning_content".'),
    prefix: flag('On the last message: the model continues this text.'),
    meta,
    citations: either(
      ['array'],
      "Citations with offsets into the text: Cohere's, and those of web pages and attached files.",
    ),
    cache_control: cacheMark,
    weight: amount('In a fine-tuning record, 0 leaves this message out of the training loss.', 0, 1),
    refusal: text("OpenAI's text for a refused request."),
    annotations: either(['array'], "OpenAI's notes on a reply. They are not sent."),
    audio: object("OpenAI's reference to a spoken reply. It is not sent."),
    reasoning_details: either(['array'], "OpenRouter's reasoning blocks."),
    extra_content: object("Gemini's signature for the message."),
  },
  {
    required: ['role'],
    description: 'One turn of the conversation.',
    if: { properties: { role: { pattern: '^\\s*[Tt][Oo][Oo][Ll]\\s*$' } } },
    else: {
      if: { properties: { role: { const: 'assistant' } } },
      then: { properties: { content } },
      else: { properties: { content: orFile(content, 'a file with the text') } },
    },
    defaultSnippets: ['user', 'assistant', 'system'].map((role) => ({ label: role, body: { role, content: '$1' } })),
  },
);

export const messages = Type.Array(message, { description: 'The conversation, oldest message first.' });
