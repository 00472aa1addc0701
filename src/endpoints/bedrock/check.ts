import { parseValue } from '../../json/parse';
import { isObject } from '../../json/value';
import { camelCase } from '../camel-case';
import { inNextTurn } from '../checking/answer';
import { Refusals, words, type Refusal } from '../checking/refusals';
import type { RequestCheck } from '../checking/types';
import { functionTool, mediaPart, namedTool, Placed, schemaFormat, textPart, Transcript } from '../checking/view';
import type { Layout } from '../checking/view';
import type { Written } from '../checking/written';
import { typeOfFormat } from '../media-types';
import { COMMON_SETTINGS } from './request';

const KEYS = words(`modelId model messages system inferenceConfig toolConfig guardrailConfig outputConfig serviceTier
  additionalModelRequestFields additionalModelResponseFieldPaths promptVariables requestMetadata performanceConfig
  projectIdentifier`);
const MISTAKES = {
  ...Object.fromEntries(Object.entries(COMMON_SETTINGS).map(([key, own]) => [key, `inferenceConfig.${own}`])),
  thinking: 'additionalModelRequestFields.thinking',
  top_k: 'additionalModelRequestFields.top_k',
  tools: 'Put each into "toolConfig": {"tools": [{"toolSpec": …}]}.',
};
const FORMATS = { image: words('png jpeg gif webp'), document: words('pdf csv doc docx xls xlsx html txt md') };
const NOT_IN_NAME = /[^\p{L}\p{N}\s()[\]-]|\s{2,}/gu;

export const check: RequestCheck = {
  title: 'a Bedrock Converse request',
  results: 'next',
  layout,
  refusals,
  answer(body, block, text) {
    const toolResult = { toolUseId: block.get('toolUse', 'toolUseId').value, content: [{ text }] };
    return inNextTurn(body.get('messages'), block, 'content', { toolResult });
  },
};

function layout(body: Written): Record<string, Layout> {
  const transcript = new Transcript();
  for (const block of body.get('system').items) transcript.addPart(block, 'system', partOf(block));
  for (const message of body.get('messages').items) {
    const blocks = message.get('content').items;
    for (const block of blocks.filter((one) => one.get('toolResult').exists)) {
      const result = block.get('toolResult');
      const keys = { tool_call_id: result.get('toolUseId'), content: result.get('content').items.map(partOf) };
      transcript.addResult(blocks.length === 1 ? message : block, keys);
    }
    for (const block of blocks.filter((one) => !one.get('toolResult').exists)) {
      const call = block.get('toolUse');
      if (!call.exists)
        transcript.addPart(message, message.get('role').text === 'assistant' ? 'assistant' : 'user', partOf(block));
      else
        transcript.addCall(block, { id: call.get('toolUseId'), name: call.get('name'), arguments: call.get('input') });
    }
  }
  const [tools, choice] = [body.get('toolConfig', 'tools'), body.get('toolConfig', 'toolChoice')];
  const format = body.get('outputConfig', 'textFormat', 'structure', 'jsonSchema');
  const schema = format.get('schema');
  const settings = Object.entries(COMMON_SETTINGS).map(
    ([key, own]) => [key, body.get('inferenceConfig', own)] as const,
  );
  return {
    model: body.get('modelId').or(body.get('model')),
    ...Object.fromEntries(settings),
    thinking: body.get('additionalModelRequestFields', 'thinking'),
    messages: new Placed(body.get('messages'), transcript.messages),
    tools: new Placed(tools, tools.items.map(toolOf)),
    tool_choice: choice.get('tool').exists ? namedTool(choice.get('tool', 'name')) : choice.get('any').as('required'),
    response_format: schemaFormat(format, schema.as(parseValue(schema.text ?? '')), true),
  };
}

function toolOf(entry: Written): Layout {
  const spec = entry.get('toolSpec');
  if (spec.exists)
    return functionTool(spec, { parameters: spec.get('inputSchema', 'json'), strict: spec.get('strict') });
  return new Placed(entry, { type: 'cachePoint', cache_control: entry.get('cachePoint') });
}

function partOf(block: Written): Layout {
  if (block.get('cachePoint').exists)
    return new Placed(block, { type: 'cachePoint', cache_control: block.get('cachePoint') });
  const media = block.get('image').or(block.get('document')).or(block.get('video'));
  if (!media.exists) return textPart(block.get('text'));
  const [source, type] = [media.get('source'), media.get('format').as(typeOfFormat(media.get('format').text ?? ''))];
  return mediaPart(media, media.key === 'image', source.get('s3Location', 'uri'), type, source.get('bytes'));
}

function refusals(body: Written): Refusal[] {
  const found = new Refusals('Bedrock');
  // The service passes over a key that it does not know, and its clients refuse one.
  found.expectKeys(body, KEYS, MISTAKES, true);
  found.expect(body.get('system'), ['array']);
  const messages = body.get('messages').items;
  if (!body.get('promptVariables').exists) found.requireItems(body.get('messages'));
  if (messages[0]?.get('role').text === 'assistant')
    found.add(messages[0].get('role'), 'needs a user message first, for most models. Add one.', { isDoubtful: true });
  for (const message of messages) {
    found.require(message.get('role'), ['string']);
    found.expectWord(message.get('role'), ['user', 'assistant']);
    const content = message.get('content');
    if (content.text) found.add(content, 'takes a list of blocks here.', { mend: { set: [{ text: content.text }] } });
    else found.requireItems(content);
    checkDocumentsHaveText(found, content.items);
  }
  const blocks = messages.flatMap((message) => message.get('content').items);
  const inResults = blocks.flatMap((block) => block.get('toolResult', 'content').items);
  const names = new Set<string>();
  for (const block of [...body.get('system').items, ...blocks, ...inResults]) checkBlock(found, block, names);

  const config = body.get('toolConfig');
  const call = blocks.find((block) => block.get('toolUse').exists);
  if (config.exists) found.requireItems(config.get('tools'));
  else if (call)
    found.add(call.get('toolUse'), 'refuses calls and results in a request without "toolConfig". Declare the tools.', {
      isKey: true,
    });
  for (const spec of config
    .get('tools')
    .items.map((tool) => tool.get('toolSpec'))
    .filter((one) => one.exists)) {
    found.require(spec.get('name'), ['string']);
    found.require(spec.get('inputSchema', 'json'), ['object']);
    if (spec.get('description').text === '')
      found.add(spec.get('description'), 'refuses an empty description.', { mend: 'remove' });
  }
  found.expect(config.get('toolChoice'), ['object']);
  found.expectKeys(config.get('toolChoice'), ['auto', 'any', 'tool'], {
    none: 'No choice forbids calls: ask for none in the prompt.',
  });
  found.expect(body.get('outputConfig', 'textFormat', 'structure', 'jsonSchema', 'schema'), ['string']);
  return found.all;
}

function checkDocumentsHaveText(found: Refusals, blocks: Written[]): void {
  const document = blocks.find((block) => block.get('document').exists);
  if (document && !blocks.some((block) => block.get('text').exists))
    found.add(document, 'needs a text block in a message that has a document. Add one.');
}

/** `names` holds those of the documents so far. */
function checkBlock(found: Refusals, block: Written, names: Set<string>): void {
  if (!isObject(block.value)) return;
  if (block.keys.filter((key) => block.get(key).exists).length !== 1 && !block.get('type').exists)
    found.add(block, 'takes exactly one key in a block, which is its kind.');
  if (block.get('text').text?.trim() === '' && !block.path.map(String).map(camelCase).includes('toolResult'))
    found.add(block, 'refuses a text block that is blank. Remove it.', {
      mend: 'remove',
      isDoubtful: block.get('text').text !== '',
    });
  found.expect(block.get('toolUse', 'input'), ['object']);
  found.expect(block.get('json'), ['object']);
  for (const key of ['toolUse', 'toolResult'])
    if (block.get(key).exists) found.require(block.get(key, 'toolUseId'), ['string']);
  if (block.get('toolResult').exists) found.require(block.get('toolResult', 'content'), ['array']);
  for (const [kind, formats] of Object.entries(FORMATS))
    found.expectWord(block.get(kind, 'format'), formats, { jpg: 'jpeg' });
  const name = block.get('document', 'name');
  if (block.get('document').exists) found.require(name, ['string']);
  if (name.text === undefined) return;
  const legal = name.text.replace(NOT_IN_NAME, '-');
  if (legal !== name.text)
    found.add(name, "takes only letters, digits, single spaces, hyphens and brackets in a document's name.", {
      mend: { set: legal },
      // The documented rule also forbids "_", but no refusal of one has been seen.
      isDoubtful: name.text.replaceAll('_', '-') === legal,
    });
  else if (names.has(legal))
    found.add(name, 'refuses two documents with one name.', { mend: { set: `${legal} (${names.size + 1})` } });
  names.add(name.text);
}
