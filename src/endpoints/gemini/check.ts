import { isObject } from '../../json/value';
import { geminiNative } from '../../profiles/clouds';
import { geminiVersion } from '../../profiles/models';
import { camelCase } from '../camel-case';
import { inNextTurn } from '../checking/answer';
import { each, Refusals, words, type Refusal } from '../checking/refusals';
import type { RequestCheck } from '../checking/types';
import { functionTool, mediaPart, namedTool, Placed, schemaFormat, textPart, Transcript } from '../checking/view';
import type { Layout } from '../checking/view';
import type { Written } from '../checking/written';
import { fromOpenApi } from './import-schema';

const KEYS = words(`contents model config systemInstruction tools toolConfig generationConfig safetySettings
  cachedContent labels modelArmorConfig serviceTier store`);
const MISTAKES = {
  system: 'Put its text into "systemInstruction": {"parts": [{"text": …}]}.',
  stream: 'Remove it.',
  tool_choice: 'Set the mode in "toolConfig": {"functionCallingConfig": …}.',
  ...Object.fromEntries(
    words('temperature seed top_p top_k max_tokens stop').flatMap((setting) => {
      const own = geminiNative.settings[setting as 'seed']!;
      return [setting, own].map((key) => [key, `generationConfig.${own}`]);
    }),
  ),
};
/** All that the older `parameters` and `responseSchema` take. Vertex AI takes a few more. */
const OPENAPI_KEYS = words(`type format title description nullable enum items minItems maxItems properties required
  minProperties maxProperties minLength maxLength pattern example anyOf propertyOrdering default minimum maximum`);
const VERTEX_KEYS = words('additionalProperties ref defs $ref $defs oneOf allOf not');
const CHOICES = new Map(Object.entries({ AUTO: 'auto', ANY: 'required', NONE: 'none' }));

export const check: RequestCheck = {
  title: 'a Gemini request',
  results: 'next',
  layout,
  refusals,
  answer(body, part, error) {
    const [id, name] = ['id', 'name'].map((key) => part.get('functionCall', key).value);
    return inNextTurn(body.get('contents'), part, 'parts', { functionResponse: { id, name, response: { error } } });
  },
};

/** Google's clients take one `config`, which holds the settings and also what the API has at the top. */
const topKey = (body: Written, key: string): Written => body.get(key).or(body.get('config', key));
const settingsIn = (body: Written): Written => body.get('generationConfig').or(body.get('config'));
const declarationsIn = (body: Written): Written[] =>
  topKey(body, 'tools').items.flatMap((tool) => tool.get('functionDeclarations').items);
const modelIn = (body: Written): Written => body.get('model').as(body.get('model').text?.replace(/^.*models\//, ''));

function schemaIn(owner: Written, newer: string, older: string): Written {
  const written = owner.get(older);
  return owner.get(newer).or(written.as(written.value && fromOpenApi(written.value)));
}

function layout(body: Written): Record<string, Layout> {
  const transcript = new Transcript();
  for (const turn of body.get('contents').items) addTurn(transcript, turn);
  const config = settingsIn(body);
  const calling = topKey(body, 'toolConfig').get('functionCallingConfig');
  const names = calling.get('allowedFunctionNames').items;
  const mode = calling.get('mode');
  const settings = words('temperature top_p top_k max_tokens stop presence_penalty frequency_penalty');
  const declarations = declarationsIn(body);
  return {
    model: modelIn(body),
    ...Object.fromEntries(settings.map((key) => [key, config.get(geminiNative.settings[key as 'stop']!)])),
    messages: new Placed(body.get('contents'), transcript.messages),
    tools: new Placed(
      topKey(body, 'tools'),
      declarations.map((one) => functionTool(one, { parameters: schemaIn(one, 'parametersJsonSchema', 'parameters') })),
    ),
    tool_choice: names.length === 1 ? namedTool(names[0]!) : mode.as(CHOICES.get(mode.text?.toUpperCase() ?? '')),
    response_format: schemaFormat(config, schemaIn(config, 'responseJsonSchema', 'responseSchema'), undefined),
  };
}

function addTurn(transcript: Transcript, turn: Written): void {
  const parts = turn.get('parts').items;
  const role = turn.get('role').text === 'model' ? 'assistant' : 'user';
  for (const part of parts.filter((one) => one.get('functionResponse').exists)) {
    // Gemini pairs a result with its call by name and order, whatever their ids.
    const result = part.get('functionResponse');
    transcript.addResult(parts.length === 1 ? turn : part, {
      name: result.get('name'),
      content: result.get('response'),
    });
  }
  for (const part of parts.filter((one) => !one.get('functionResponse').exists)) {
    const [call, inline] = [part.get('functionCall'), part.get('inlineData')];
    if (call.exists) {
      const keys = { id: call.as(undefined), name: call.get('name'), arguments: call.get('args') };
      transcript.addCall(part, keys, {
        extra_content: { google: { thought_signature: part.get('thoughtSignature') } },
      });
    } else if (inline.exists) {
      const isImage = inline.get('mimeType').text?.startsWith('image/') ?? false;
      transcript.addPart(
        turn,
        role,
        mediaPart(inline, isImage, inline.get('url'), inline.get('mimeType'), inline.get('data')),
      );
    } else transcript.addPart(turn, role, textPart(part.get('text')));
  }
}

function refusals(body: Written): Refusal[] {
  const found = new Refusals('Gemini');
  found.expectKeys(body, KEYS, MISTAKES);
  const contents = body.get('contents');
  if (contents.items.length === 0) found.requireItems(contents);
  // The clients, whose arguments name the model, also take a text or a part where the API wants a turn.
  for (const turn of contents.items) if (turn.get('role').exists || !body.get('model').exists) checkTurn(found, turn);
  if (!body.get('model').exists) found.expect(body.get('systemInstruction'), ['object']);
  for (const declared of declarationsIn(body)) {
    found.require(declared.get('name'), ['string']);
    const known = words('name description parameters parametersJsonSchema response responseJsonSchema behavior');
    found.expectKeys(declared, known, { ...each('strict type', 'Remove it.'), input_schema: 'parametersJsonSchema' });
    checkOlderSchema(found, declared, 'parameters', 'parametersJsonSchema');
  }
  for (const tool of topKey(body, 'tools').items.filter((one) => one.get('function').exists || one.get('name').exists))
    found.add(tool, 'takes functions only in a list, as {"functionDeclarations": […]}. Move this one there.');
  const calling = topKey(body, 'toolConfig').get('functionCallingConfig');
  const mode = calling.get('mode').as(calling.get('mode').text?.toUpperCase());
  found.expectWord(mode, words('AUTO ANY NONE VALIDATED MODE_UNSPECIFIED'), { REQUIRED: 'ANY' });
  if (calling.get('allowedFunctionNames').items.length > 0 && !/^(?:ANY|VALIDATED)$/.test(mode.text ?? ''))
    found.add(mode, 'takes "allowedFunctionNames" only in the mode "ANY" or "VALIDATED".', { mend: { set: 'ANY' } });
  checkSettings(found, body);
  const opening = contents.items[0]?.get('parts').items.find((part) => part.get('functionCall').exists);
  const isCached = topKey(body, 'cachedContent').exists;
  if (opening && !isCached)
    found.add(opening, "takes a call only after a user's turn or a result. Put a user's turn first.");
  for (const key of isCached ? ['systemInstruction', 'tools', 'toolConfig'] : []) {
    const place = topKey(body, key);
    if (place.items.length > 0)
      found.add(place, `refuses "${place.key}" beside "cachedContent". Put it into the cache.`, {
        isKey: true,
        mend: 'remove',
      });
  }
  return found.all;
}

function checkTurn(found: Refusals, turn: Written): void {
  if (!isObject(turn.value)) return found.expect(turn, ['object']);
  const role = turn.get('role').as(turn.get('role').text?.toLowerCase() || undefined);
  // Older clients send results under these two roles, which are still taken.
  if (!/^(?:function|tool)$/.test(role.text ?? '')) found.expectWord(role, ['user', 'model'], { assistant: 'model' });
  if (turn.get('content').exists)
    return found.expectKeys(turn, ['role', 'parts'], { content: 'Write "parts": [{"text": …}].' });
  if (turn.get('parts').items.length === 0) found.requireItems(turn.get('parts'));
  for (const part of turn.get('parts').items) {
    found.expect(part, ['object']);
    if (part.get('type').exists)
      found.add(part.get('type'), 'refuses "type" in a part. Remove it.', { isKey: true, mend: 'remove' });
    if (isObject(part.value) && part.keys.length === 0)
      found.add(part, 'refuses an empty part. Remove it.', { mend: 'remove' });
    const [call, result] = [part.get('functionCall'), part.get('functionResponse')];
    for (const named of [call, result].filter((one) => one.exists)) found.require(named.get('name'), ['string']);
    found.expect(call.get('args'), ['object']);
    const response = result.get('response');
    if (response.exists && !isObject(response.value))
      found.add(response, 'takes only an object as a result. Wrap it as {"output": …}.', {
        mend: { set: { output: response.value } },
      });
    if (part.get('inlineData').exists) found.require(part.get('inlineData', 'mimeType'), ['string']);
  }
}

function checkSettings(found: Refusals, body: Written): void {
  const config = settingsIn(body);
  checkOlderSchema(found, config, 'responseSchema', 'responseJsonSchema');
  const [type, thinking] = [config.get('responseMimeType'), config.get('thinkingConfig')];
  if (
    config.get('responseSchema').or(config.get('responseJsonSchema')).exists &&
    (type.text ?? 'text/plain') === 'text/plain'
  )
    found.add(type, 'takes a schema for the answer only with "responseMimeType": "application/json".', {
      mend: { set: 'application/json' },
    });
  const level = thinking.get('thinkingLevel');
  if (level.exists && thinking.get('thinkingBudget').exists)
    found.add(level, 'refuses "thinkingLevel" beside "thinkingBudget". Remove one.', { isKey: true, mend: 'remove' });

  // The model is usually in the address, so the body alone cannot settle these.
  const model = modelIn(body).text;
  if (model !== undefined && geminiVersion(model) >= 3) return;
  const isSigned = model === undefined && level.exists;
  const hasFunctions = declarationsIn(body).length > 0 && !isSigned;
  const more = { isDoubtful: model === undefined };
  if (model !== undefined && level.exists)
    found.add(level, 'takes "thinkingLevel" from Gemini 3 on. Use "thinkingBudget".');
  if (hasFunctions && type.text === 'application/json')
    found.add(
      type,
      'refuses a JSON answer beside functions before Gemini 3. Remove one of them, or use a newer model.',
      more,
    );
  const hosted = topKey(body, 'tools').items.flatMap((tool) =>
    words('googleSearch urlContext codeExecution fileSearch').map((key) => tool.get(key)),
  );
  const mixed = hosted.find((one) => one.exists);
  if (hasFunctions && mixed && !topKey(body, 'toolConfig').get('includeServerSideToolInvocations').exists)
    found.add(
      mixed,
      'refuses its own tools beside functions before Gemini 3. Remove one kind, or use a newer model.',
      more,
    );
}

function checkOlderSchema(found: Refusals, owner: Written, older: string, newer: string): void {
  const root = owner.get(older);
  if (root.exists && owner.get(newer).exists)
    return found.add(root, `refuses "${older}" beside "${newer}". Remove one.`, { isKey: true, mend: 'remove' });
  const advice = `Remove it, or move the schema to "${newer}", which takes JSON Schema.`;
  const schemas = [root];
  for (const schema of schemas) {
    for (const key of schema.keys.filter((one) => !OPENAPI_KEYS.includes(camelCase(one)) && schema.get(one).exists)) {
      const isDoubtful = VERTEX_KEYS.includes(camelCase(key));
      found.add(
        schema.get(key),
        `${isDoubtful ? 'may refuse' : 'refuses'} ${JSON.stringify(key)} under "${older}". ${advice}`,
        { isKey: true, isDoubtful, mend: 'remove' },
      );
    }
    if (Array.isArray(schema.get('type').value))
      found.add(
        schema.get('type'),
        `takes only one type under "${older}". Use "nullable" or "anyOf", or move the schema to "${newer}".`,
      );
    if (schema.get('type').text?.toLowerCase() === 'array')
      found.require(schema.get('items'), ['object'], { type: 'string' });
    for (const value of schema.get('enum').items) found.expect(value, ['string']);
    const properties = schema.get('properties');
    schemas.push(
      ...properties.keys.map((key) => properties.get(key)),
      ...schema.get('items').items,
      ...schema.get('anyOf').items,
    );
  }
}
