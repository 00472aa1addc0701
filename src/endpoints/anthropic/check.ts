import { valueAt } from '../../json/path';
import { asNumber, isObject, type JsonObject } from '../../json/value';
import { claudeVersion } from '../../profiles/models';
import type { Target } from '../../profiles/types';
import { inNextTurn } from '../checking/answer';
import { each, Refusals, REMOVE, words, type Refusal } from '../checking/refusals';
import type { RequestCheck } from '../checking/types';
import { functionTool, namedTool, Placed, schemaFormat, textPart, Transcript, type Layout } from '../checking/view';
import type { Written } from '../checking/written';
import { listAt } from '../importer';

const KEYS = words(`model messages max_tokens system tools tool_choice temperature top_p top_k stop_sequences stream
  thinking output_config output_format metadata service_tier cache_control container inference_geo speed mcp_servers
  context_management anthropic_version anthropic_beta betas`);
const MISTAKES = {
  ...each('n seed frequency_penalty presence_penalty logit_bias logprobs top_logprobs stream_options store', REMOVE),
  ...each('max_completion_tokens max_output_tokens max_tokens_to_sample', 'max_tokens'),
  stop: 'stop_sequences',
  user: 'metadata.user_id',
  reasoning_effort: 'output_config.effort',
  response_format: 'Put the schema under "output_config": {"format": …}.',
  parallel_tool_calls: 'Set "disable_parallel_tool_use" in "tool_choice".',
};
const MESSAGE_MISTAKES = {
  ...each('name reasoning_content', REMOVE),
  tool_calls: 'Write each call as a "tool_use" block of "content".',
  tool_call_id: 'Write the result as a "tool_result" block in a user message.',
  cache_control: 'Move it into a block of "content".',
};
/** The longest answer of any Claude before 4.6. */
const OLDER_MAX_TOKENS = 64_000;
/** What each kind of block cannot do without. */
const BLOCK_TEXTS = new Map([
  ['text', ['text']],
  ['tool_use', ['id', 'name']],
  ['tool_result', ['tool_use_id']],
  ['thinking', ['thinking', 'signature']],
]);

export const check: RequestCheck = {
  title: 'an Anthropic request',
  results: 'next',
  isSomethingElse: isChatFile,
  layout,
  refusals,
  answer: (body, call, content) =>
    inNextTurn(body.get('messages'), call, 'content', {
      type: 'tool_result',
      tool_use_id: call.get('id').value,
      content,
      is_error: true,
    }),
};

/** A chat file may borrow Anthropic's settings, media and hosted tools, but not its form of tools, calls or system text. */
function isChatFile(body: JsonObject): boolean {
  const messages = listAt(body, 'messages');
  const blocks = messages.flatMap((one) => (valueAt(one, ['role']) === 'tool' ? [] : listAt(one, 'content')));
  if (blocks.some((block) => ['tool_use', 'tool_result'].includes(valueAt(block, ['type']) as string))) return false;
  if (listAt(body, 'tools').some((tool) => isObject(tool) && tool.has('input_schema'))) return false;
  if (messages.some((one) => valueAt(one, ['meta'])) || body.has('documents')) return true;
  const model = body.get('model');
  const isForClaude = body.has('anthropic_version') || (typeof model === 'string' && model.includes('claude'));
  const hasChatTools = listAt(body, 'tools').some(
    (tool) => valueAt(tool, ['function']) ?? valueAt(tool, ['parameters']),
  );
  return !isForClaude || !body.has('max_tokens') || (hasChatTools && !body.has('system'));
}

const typeOf = (block: Written): string => block.get('type').text ?? '';
const isFunction = (tool: Written): boolean => /^(?:custom|function|)$/.test(typeOf(tool));

function layout(body: Written): Record<string, Layout> {
  const transcript = new Transcript();
  const partOf = (block: Written): Layout => (block.text === undefined ? block : textPart(block));
  for (const block of body.get('system').items) transcript.addPart(block, 'system', partOf(block));
  for (const message of body.get('messages').items) {
    const role = message.get('role').text === 'assistant' ? 'assistant' : 'user';
    const blocks = message.get('content').items;
    for (const block of blocks) {
      const cache_control = block.get('cache_control');
      if (typeOf(block) === 'tool_use') {
        const call = { id: block.get('id'), name: block.get('name'), arguments: block.get('input') };
        transcript.addCall(block, call, { cache_control });
      } else if (typeOf(block) === 'tool_result') {
        const result = { tool_call_id: block.get('tool_use_id'), content: block.get('content'), cache_control };
        transcript.addResult(blocks.length === 1 ? message : block, result);
      } else transcript.addPart(message, role, partOf(block));
    }
  }
  const choice = body.get('tool_choice');
  const format = body.get('output_config', 'format').or(body.get('output_format'));
  const settings = words('model temperature top_p top_k max_tokens stop_sequences thinking cache_control');
  return {
    ...Object.fromEntries(settings.map((key) => [key, body.get(key)])),
    messages: new Placed(body.get('messages'), transcript.messages),
    tools: new Placed(body.get('tools'), body.get('tools').items.map(toolOf)),
    tool_choice: typeOf(choice) === 'tool' ? namedTool(choice.get('name')) : choice.get('type'),
    reasoning_effort: body.get('output_config', 'effort'),
    response_format: schemaFormat(format, format.get('schema'), true),
  };
}

function toolOf(tool: Written): Layout {
  if (!isFunction(tool) || tool.get('function').exists) return tool;
  const [parameters, strict, cache_control] = ['input_schema', 'strict', 'cache_control'].map((key) => tool.get(key));
  return functionTool(tool, { parameters, strict, cache_control });
}

function refusals(body: Written, target: Target | undefined): Refusal[] {
  const found = new Refusals('Anthropic');
  found.expectKeys(body, KEYS, MISTAKES);
  // Vertex AI and Bedrock have the model in the address.
  if (!body.get('anthropic_version').exists) found.require(body.get('model'), ['string']);
  found.require(body.get('max_tokens'), ['integer'], 4096);
  found.expect(body.get('system'), ['string', 'array']);
  found.expect(body.get('stop_sequences'), ['array']);
  found.expect(body.get('tools'), ['array']);
  found.requireItems(body.get('messages'));
  const messages = body.get('messages').items;
  for (const message of messages) checkMessage(found, message, message === messages[0], message === messages.at(-1));
  for (const block of body.get('system').items) if (block.text === undefined) checkBlock(found, block, 'system');
  for (const tool of body.get('tools').items.filter(isFunction)) checkTool(found, tool);

  const choice = body.get('tool_choice');
  if (choice.text !== undefined) {
    const type = choice.text === 'required' ? 'any' : choice.text;
    found.add(choice, 'takes an object here, such as {"type": "auto"}.', { mend: { set: { type } } });
  }
  found.expectWord(choice.get('type'), ['auto', 'any', 'tool', 'none'], { required: 'any', function: 'tool' });
  if (typeOf(choice) === 'tool') found.require(choice.get('name'), ['string']);
  if (typeOf(body.get('thinking')) === 'enabled')
    found.require(body.get('thinking', 'budget_tokens'), ['integer'], 1024);

  checkCitations(found, body);
  checkForModel(found, body, claudeVersion(target?.model));
  return found.all;
}

function checkMessage(found: Refusals, message: Written, isFirst: boolean, isLast: boolean): void {
  const [role, content] = [message.get('role'), message.get('content')];
  found.expect(message, ['object']);
  if (!isObject(message.value)) return;
  found.expectKeys(message, ['role', 'content', 'output_config'], MESSAGE_MISTAKES);
  found.require(role, ['string']);
  // Newer models take a system message later in the conversation.
  if (role.text === 'system' && isFirst)
    found.add(role, 'refuses a system message here. Move its text to the top-level "system".');
  else if (role.text !== 'system') found.expectWord(role, ['user', 'assistant'], { model: 'assistant', human: 'user' });
  found.require(content, ['string', 'array']);
  const mayBeEmpty = role.text === 'system' || (isLast && role.text === 'assistant');
  if (!mayBeEmpty && content.exists && content.items.every((block) => block.get('text').or(block).text?.trim() === ''))
    found.add(content, 'refuses a message with no content. Fill it in, or remove the message.');
  if (Array.isArray(content.value)) for (const block of content.items) checkBlock(found, block, role.text);
}

function checkBlock(found: Refusals, block: Written, role: string | undefined): void {
  const type = typeOf(block);
  if (!isObject(block.value)) return found.expect(block, ['object']);
  found.require(block.get('type'), ['string'], block.get('text').exists ? 'text' : undefined);
  for (const key of BLOCK_TEXTS.get(type) ?? []) found.require(block.get(key), ['string']);
  if (type === 'text' && block.get('text').text === '')
    found.add(block, 'refuses a text block that is empty. Remove it.', { mend: 'remove' });
  if (/^(?:image_url|input_\w+|output_text|file)$/.test(type))
    found.add(
      block.get('type'),
      `has no block of the type "${type}". Use "text", or "image" or "document" with a "source".`,
    );
  if (type === 'image' || type === 'document') found.require(block.get('source'), ['object']);
  if (type === 'tool_use') found.require(block.get('input'), ['object'], {});
  const owner = type === 'tool_result' ? 'user' : /^(?:tool_use|thinking)$/.test(type) ? 'assistant' : role;
  if (owner !== role) found.add(block.get('type'), `takes a "${type}" block only in the role "${owner}". Move it.`);
  if (type !== 'tool_result') return;
  const content = block.get('content');
  found.expect(content, ['string', 'array']);
  if (Array.isArray(content.value)) for (const inner of content.items) checkBlock(found, inner, role);
  if (block.get('is_error').value === true && (content.text === '' || content.items.length === 0))
    found.add(content, 'refuses an empty result with "is_error". Say what went wrong.');
}

function checkTool(found: Refusals, tool: Written): void {
  if (tool.get('function').exists)
    return found.add(tool.get('function'), 'takes a tool as {"name", "description", "input_schema"}. Unwrap it.', {
      isKey: true,
    });
  if (typeOf(tool) === 'function')
    found.add(tool.get('type'), 'has no tool of the type "function". Remove "type".', { mend: 'remove' });
  found.require(tool.get('name'), ['string']);
  const misnamed = tool.get('parameters').or(tool.get('inputSchema'));
  if (tool.get('input_schema').exists) return;
  if (misnamed.exists)
    found.add(misnamed, 'calls this "input_schema".', { isKey: true, mend: { rename: 'input_schema' } });
  else found.require(tool.get('input_schema'), ['object'], { type: 'object', properties: {} });
}

function checkCitations(found: Refusals, body: Written): void {
  const blocks = body.get('messages').items.flatMap((message) => message.get('content').items);
  const documents = blocks.filter((block) => typeOf(block) === 'document');
  const isCited = (document: Written): boolean => document.get('citations', 'enabled').value === true;
  if (!documents.some(isCited)) return;
  for (const document of documents.filter((one) => !isCited(one)))
    found.add(document.get('citations'), 'takes citations on all documents or on none. Turn them on here too.', {
      mend: { set: { enabled: true } },
    });
  const format = body.get('output_config', 'format').or(body.get('output_format'));
  if (format.exists)
    found.add(format, 'refuses a format for the answer beside citations. Remove one of them.', {
      isKey: true,
      mend: 'remove',
    });
}

/** `version` is 0 if the model's name tells nothing. */
function checkForModel(found: Refusals, body: Written, version: number): void {
  const messages = body.get('messages').items;
  const last = messages.at(-1);
  if (last?.get('role').text === 'assistant') checkPrefix(found, last, version);
  if (version === 0 || version >= 4.6) return;
  if ((asNumber(body.get('max_tokens').value) ?? 0) > OLDER_MAX_TOKENS)
    found.add(body.get('max_tokens'), `takes at most ${OLDER_MAX_TOKENS} here with this model.`, {
      mend: { set: OLDER_MAX_TOKENS },
    });
  for (const role of messages.slice(1).map((message) => message.get('role')))
    if (role.text === 'system')
      found.add(role, 'refuses a system message with this model. Move its text to the top-level "system".');
}

/** A request that ends on the assistant's message asks the model to continue it. */
function checkPrefix(found: Refusals, message: Written, version: number): void {
  const block = message.get('content').items.at(-1);
  const text = block?.get('text').or(block);
  if (text?.text === undefined) return;
  if (version >= 4.6)
    found.add(
      message.get('role'),
      "refuses a request that ends on the assistant's message with this model. Add a user message.",
    );
  else if (text.text !== text.text.trimEnd())
    found.add(text, 'refuses white space at the end of a message to continue.', { mend: { set: text.text.trimEnd() } });
}
