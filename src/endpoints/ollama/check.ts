import { ollama } from '../../profiles/local';
import { each, Refusals, words, type Refusal } from '../checking/refusals';
import type { RequestCheck } from '../checking/types';
import { mediaPart, Placed, schemaFormat, textPart, Transcript, type Layout } from '../checking/view';
import type { Written } from '../checking/written';

const KEYS = words('model messages tools format options stream think keep_alive truncate shift logprobs top_logprobs');
const OPTIONS = words('temperature top_p top_k min_p seed stop max_tokens repetition_penalty').map(
  (setting) => [setting, ollama.settings[setting as 'seed']!] as const,
);
const MISTAKES = {
  ...Object.fromEntries(OPTIONS.flatMap(([setting, own]) => [setting, own].map((key) => [key, `options.${own}`]))),
  ...each('tool_choice parallel_tool_calls', 'Ask for it in the prompt.'),
  num_ctx: 'options.num_ctx',
  reasoning_effort: 'think',
  response_format: 'Put the schema, or "json", under "format".',
  system: 'Make it the first message, with the role "system".',
};

export const check: RequestCheck = {
  title: 'an Ollama request',
  results: 'unchecked',
  // A record may have a column named `options` or `format`.
  isSomethingElse: (body) => !body.has('model') || body.has('documents'),
  layout,
  refusals,
};

function layout(body: Written): Record<string, Layout> {
  const transcript = new Transcript();
  for (const message of body.get('messages').items) {
    const [written, content] = [message.get('role').text, message.get('content')];
    if (written === 'tool') {
      transcript.addResult(message, {
        tool_call_id: message.get('tool_call_id'),
        name: message.get('tool_name'),
        content,
      });
      continue;
    }
    const role = written === 'assistant' || written === 'system' ? written : 'user';
    transcript.addPart(message, role, textPart(content));
    for (const image of message.get('images').items.filter((one) => !one.text?.startsWith('data:')))
      transcript.addPart(message, role, mediaPart(image, true, image.as(undefined), image.as('image/*'), image));
    for (const call of message.get('tool_calls').items) {
      const called = call.get('function');
      transcript.addCall(call, { id: call.get('id'), name: called.get('name'), arguments: called.get('arguments') });
    }
  }
  const format = body.get('format');
  return {
    model: body.get('model'),
    ...Object.fromEntries(OPTIONS.map(([setting, own]) => [setting, body.get('options', own)])),
    messages: new Placed(body.get('messages'), transcript.messages),
    tools: body.get('tools'),
    response_format: format.text === undefined ? schemaFormat(format, format, undefined) : undefined,
  };
}

function refusals(body: Written): Refusal[] {
  const found = new Refusals('Ollama');
  found.expectKeys(body, KEYS, MISTAKES, true);
  found.require(body.get('model'), ['string']);
  for (const list of [body.get('messages'), body.get('tools'), body.get('options', 'stop')])
    found.expect(list, ['array']);
  if (body.get('format').text) found.expectWord(body.get('format'), ['json']);
  if (body.get('think').text !== undefined) found.expectWord(body.get('think'), words('low medium high max'));
  for (const message of body.get('messages').items) {
    found.expect(message.get('content'), ['string']);
    for (const call of message.get('tool_calls').items) found.expect(call.get('function', 'arguments'), ['object']);
    for (const image of message.get('images').items.filter((one) => one.text?.startsWith('data:')))
      found.add(image, 'takes bare base64 here, with no "data:" before it.', {
        mend: { set: image.text!.replace(/^[^,]*,/, ''), title: 'Remove the prefix' },
      });
  }
  return found.all;
}
