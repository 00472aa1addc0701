import { isObject } from '../../json/value';
import type { Target } from '../../profiles/types';
import { each, Refusals, REMOVE, words, type Refusal } from '../checking/refusals';
import type { RequestCheck } from '../checking/types';
import { functionTool, namedTool, Placed, schemaFormat, textPart, Transcript, type Layout } from '../checking/view';
import type { Written } from '../checking/written';

const SETTINGS = words('model temperature top_p max_output_tokens top_logprobs metadata');
/** These name what the server has stored, so the request holds only a part of its conversation. */
const STORED_KEYS = ['previous_response_id', 'conversation', 'prompt'];
const KEYS = [
  ...SETTINGS,
  ...STORED_KEYS,
  ...words(`input instructions tools tool_choice text reasoning stream stream_options store include background user
    parallel_tool_calls truncation max_tool_calls context_management service_tier safety_identifier moderation
    prompt_cache_key prompt_cache_retention prompt_cache_options frequency_penalty presence_penalty`),
];
const MISTAKES = {
  ...each('stop seed n logit_bias logprobs', REMOVE),
  ...each('max_tokens max_completion_tokens', 'max_output_tokens'),
  system: 'instructions',
  reasoning_effort: 'reasoning.effort',
  verbosity: 'text.verbosity',
  response_format: 'Put the format under "text": {"format": …}, with its name and schema beside "type".',
};
const ITEM_TEXTS = new Map([
  ['function_call', ['call_id', 'name', 'arguments']],
  ['function_call_output', ['call_id']],
]);
const INPUT_PARTS = ['input_text', 'input_image', 'input_file', 'input_audio'];
const PART_MEANT = { text: 'input_text', output_text: 'input_text', image_url: 'input_image', file: 'input_file' };

export const check: RequestCheck = {
  title: 'a Responses request',
  isShared: true,
  results: 'later',
  // Many data sets have a column named `input`.
  isSomethingElse: (body) => !['model', 'instructions', 'tools', ...STORED_KEYS].some((key) => body.has(key)),
  layout,
  refusals,
  answer(body, call, output) {
    const items = body.get('input').items;
    const next = items.findIndex((item, i) => i > Number(call.key) && typeOf(item) !== 'function_call');
    const item = { type: 'function_call_output', call_id: call.get('call_id').value, output };
    return { list: body.get('input').path, index: next < 0 ? items.length : next, item };
  },
};

const typeOf = (item: Written): string => item.get('type').text ?? (item.get('role').exists ? 'message' : '');
const isFromModel = (item: Written): boolean =>
  typeOf(item) === 'message' ? item.get('role').text === 'assistant' : !typeOf(item).endsWith('_output');

function layout(body: Written): Record<string, Layout> {
  const transcript = new Transcript();
  const items = body.get('input').items;
  const mayBeStored =
    STORED_KEYS.some((key) => body.get(key).exists) || items.some((item) => /^(?:item_reference|)$/.test(typeOf(item)));
  const ids = new Set<string | undefined>();
  for (const text of body.get('instructions').items) transcript.addPart(text, 'system', textPart(text));
  for (const item of items) {
    const id = item.get('call_id');
    if (typeOf(item) === 'function_call') {
      ids.add(id.text);
      transcript.addCall(item, { id, name: item.get('name'), arguments: item.get('arguments') });
    } else if (typeOf(item) === 'function_call_output') {
      if (!mayBeStored || ids.has(id.text))
        transcript.addResult(item, { tool_call_id: id, content: item.get('output') });
    } else if (typeOf(item) === 'message' || item.text !== undefined) {
      const role = item.get('role').text === 'assistant' ? 'assistant' : 'user';
      for (const part of item.get('content').or(item).items)
        transcript.addPart(item, role, part.text === undefined ? part : textPart(part));
    }
  }
  const [choice, format] = [body.get('tool_choice'), body.get('text', 'format')];
  const tools = toolsIn(body).map(toolOf);
  return {
    ...Object.fromEntries(SETTINGS.map((key) => [key, body.get(key)])),
    messages: new Placed(body.get('input'), transcript.messages),
    tools: tools.length > 0 ? tools : undefined,
    tool_choice: typeOf(choice) === 'function' ? namedTool(choice.get('name')) : choice.as(choice.text),
    reasoning_effort: body.get('reasoning', 'effort'),
    response_format: schemaFormat(format, format.get('schema'), format.get('strict')) ?? format,
  };
}

function toolOf(tool: Written): Layout {
  if (typeOf(tool) !== 'function' || tool.get('function').exists) return tool;
  return functionTool(tool, { parameters: tool.get('parameters'), strict: tool.get('strict') });
}

/** Items of the input may bring more tools, and a namespace holds several. */
function toolsIn(body: Written): Written[] {
  const lists = [
    body,
    ...body.get('input').items.filter((item) => /^(?:additional_tools|tool_search_output)$/.test(typeOf(item))),
  ];
  const tools = lists.flatMap((owner) => owner.get('tools').items);
  const declared = new Set(body.get('tools').items.map((tool) => tool.get('name').text));
  const isRepeat = (tool: Written): boolean =>
    tool.path.length > body.path.length + 2 && declared.has(tool.get('name').text);
  return tools.filter((tool) => !isRepeat(tool) && declared.add(tool.get('name').text));
}

function refusals(body: Written, target: Target | undefined): Refusal[] {
  const { protocol, title = '', limits } = target?.profile ?? {};
  const isOpenAi = protocol === 'responses';
  const found = new Refusals(isOpenAi ? title : 'The Responses API');
  found.expectKeys(body, KEYS, MISTAKES);
  if (!body.get('prompt').exists) found.require(body.get('model'), ['string']);
  found.expect(body.get('tools'), ['array']);
  if (body.get('previous_response_id').exists && body.get('conversation').exists)
    found.add(body.get('conversation'), 'refuses "conversation" beside "previous_response_id". Remove one.', {
      mend: 'remove',
    });
  const items = Array.isArray(body.get('input').value) ? body.get('input').items : [];
  items.forEach((item, i) => {
    for (const key of ITEM_TEXTS.get(typeOf(item)) ?? []) found.require(item.get(key), ['string']);
    if (typeOf(item) === 'function_call_output') found.require(item.get('output'), ['string', 'array']);
    if (typeOf(item) === 'message') checkMessage(found, item);
    if (typeOf(item) === 'reasoning' && isOpenAi) checkReasoning(found, item, items[i + 1], body);
    const id = item.get('id');
    if (isOpenAi && typeOf(item) === 'function_call' && id.text?.startsWith('call_'))
      found.add(id, 'takes only an id that starts with "fc" here. The call\'s own goes in "call_id".', {
        mend: 'remove',
      });
    if (limits?.resultsFollowCalls && typeOf(item) === 'message' && typeOf(items[i - 1] ?? body) === 'function_call') {
      const message = `${title} finds no output for the call before this message. Put each turn's text before its calls, and their outputs straight after them.`;
      found.add(item, '', { message });
    }
  });
  for (const tool of isOpenAi ? body.get('tools').items : []) {
    found.require(tool.get('type'), ['string'], tool.get('parameters').exists ? 'function' : undefined);
    if (typeOf(tool) === 'code_interpreter')
      found.require(tool.get('container'), ['string', 'object'], { type: 'auto' });
    if (typeOf(tool) === 'file_search') found.requireItems(tool.get('vector_store_ids'));
    if (typeOf(tool) === 'mcp') found.require(tool.get('server_label'), ['string']);
  }
  const flat = [...body.get('tools').items, body.get('tool_choice')].filter((one) => typeOf(one) === 'function');
  for (const owner of flat) checkFlat(found, owner, 'function');
  if (typeOf(body.get('text', 'format')) === 'json_schema') checkFlat(found, body.get('text', 'format'), 'json_schema');
  // Only OpenAI's own server is known to hold a request to all of this.
  return found.all.map((one) => (isOpenAi || !one.message.startsWith(found.who) ? one : { ...one, isDoubtful: true }));
}

/** Chat Completions nests under `wrapper` what this API has beside `type`. */
function checkFlat(found: Refusals, owner: Written, wrapper: string): void {
  const nested = owner.get(wrapper).value;
  if (!isObject(nested)) return found.require(owner.get('name'), ['string']);
  const mend = { set: new Map([['type', wrapper], ...nested]), title: `Unwrap "${wrapper}"` };
  found.add(owner, `needs "name" beside "type", with no "${wrapper}" around it.`, { mend });
}

function checkMessage(found: Refusals, item: Written): void {
  found.expectWord(item.get('role'), ['user', 'assistant', 'system', 'developer']);
  found.expectKeys(item, words('type role content id status phase'), {
    ...each('name reasoning_content', REMOVE),
    tool_calls: 'Write each call as a "function_call" item.',
    tool_call_id: 'Write the result as a "function_call_output" item.',
  });
  const content = item.get('content');
  found.require(content, ['string', 'array']);
  for (const part of Array.isArray(content.value) ? content.items : []) {
    const type = part.get('type');
    found.require(type, ['string']);
    if (item.get('role').text !== 'assistant') found.expectWord(type, INPUT_PARTS, PART_MEANT);
    else found.expectWord(type, ['output_text', 'refusal'], each('text input_text', 'output_text'));
    const url = part.get('image_url', 'url');
    if (url.exists) found.add(part.get('image_url'), 'takes the URL itself here.', { mend: { set: url.value! } });
    if (type.text === 'input_file' && part.get('file_data').exists) found.require(part.get('filename'), ['string']);
  }
}

function checkReasoning(found: Refusals, item: Written, next: Written | undefined, body: Written): void {
  found.require(item.get('summary'), ['array'], []);
  if (!item.get('id').exists) return;
  if (!next || !isFromModel(next))
    found.add(
      item,
      'refuses a "reasoning" item without the message or call that followed it. Put that back, or remove this item.',
      { mend: 'remove' },
    );
  else if (body.get('store').value === false && !item.get('encrypted_content').exists)
    found.add(
      item,
      'cannot find reasoning by its id alone if it was not stored. Send its "encrypted_content", or remove this item.',
      { mend: 'remove', isDoubtful: true },
    );
}
