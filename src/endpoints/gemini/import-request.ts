import { dataUrl } from '../../chat/media';
import { readChat } from '../../chat/read';
import { valueAt } from '../../json/path';
import { asObject, asString, isObject, toJson, toJsonObject, type Json, type JsonObject } from '../../json/value';
import { labelsOf } from '../../outgoing/labels';
import { geminiNative } from '../../profiles/clouds';
import { camelCased } from '../camel-case';
import { TurnImporter } from '../import-turn';
import {
  contentOf,
  listAt,
  modelInRoute,
  namedChoice,
  noteOtherKeys,
  withoutEmpty,
  type ImportContext,
  type Notes,
} from '../importer';
import { importedMedia } from '../media-types';
import { schemaFormat, take } from '../settings';
import { fromOpenApi } from './import-schema';
import { readGemini } from './reader';

/** The keys whose values are the user's own, and so keep their spelling. */
export const USERS_OWN = new Set([
  ...['args', 'response', 'labels', 'partMetadata'],
  ...['parameters', 'parametersJsonSchema', 'responseSchema', 'responseJsonSchema'],
]);

/** Google's clients take one `config`. These of its keys go at the top of a request, and the others are settings. */
const TOP_KEYS = ['systemInstruction', 'tools', 'toolConfig', 'safetySettings', 'cachedContent', 'labels'];
const CLIENT_KEYS = ['httpOptions', 'abortSignal', 'automaticFunctionCalling'];
const CHOICES = new Map(Object.entries({ AUTO: 'auto', ANY: 'required', NONE: 'none' }));

/** Each key that is read is taken out of the request. What Google alone knows goes into `extra_body`, and is sent again. */
export function fromGemini(written: JsonObject, { notes, route, readCommon, readTools }: ImportContext): JsonObject {
  const request = withConfigSpread(camelCased(written, USERS_OWN));
  const named = asString(take(request, 'model'))?.replace(/^(?:.*\/)?models\//, '');
  const model = modelInRoute(route, /\/models\/([^/]+):/) ?? named;
  const endpoint = route.includes('/publishers/') ? 'vertex' : 'gemini-native';

  const system = partsIn(take(request, 'systemInstruction')).flatMap((part) => asString(part.get('text')) ?? []);
  const messages = [
    ...(system.length > 0 ? [toJsonObject({ role: 'system', content: system.join('\n\n') })] : []),
    ...readContents(take(request, 'contents'), model, notes),
  ];
  const tools = listAt(take(request, 'tools')).filter(isObject);
  const functions = readTools(tools.flatMap((tool) => takeFunctions(tool, notes))) ?? [];
  const allTools = [...functions, ...tools.flatMap((tool) => Array.from(tool, (hosted) => new Map([hosted])))];
  const settings = new Map([...takeChoice(request, functions, notes), ...takeGenerationConfig(request)]);

  const extra = withoutEmpty(new Map([...request].filter(([key]) => isApiKey(key))));
  const unknown = readCommon(new Map([...request].filter(([key]) => !isApiKey(key))));
  return new Map([
    ...toJsonObject({ endpoint, model }),
    ...unknown.set('messages', messages),
    ...toJsonObject({ tools: allTools.length > 0 ? allTools : undefined }),
    ...settings,
    ...toJsonObject({ extra_body: extra.size > 0 ? extra : undefined }),
  ]);
}

function isApiKey(key: string): boolean {
  return TOP_KEYS.includes(key) || /^(?:generationConfig|modelArmorConfig|serviceTier|store)$/.test(key);
}

function withConfigSpread(request: JsonObject): JsonObject {
  const config = asObject(request.get('config'));
  if (!config) return request;
  request.delete('config');
  for (const key of CLIENT_KEYS) config.delete(key);
  for (const key of TOP_KEYS) if (config.has(key)) request.set(key, take(config, key)!);
  return request.set('generationConfig', config);
}

/** The clients also take a text or a part where the API wants a turn. */
function partsIn(turn: Json | undefined): JsonObject[] {
  const parts = listAt(isObject(turn) && (turn.has('parts') || turn.has('role')) ? turn.get('parts') : turn);
  return parts.map((part) => (isObject(part) ? part : toJsonObject({ text: part })));
}

function readContents(contents: Json | undefined, model: string | undefined, notes: Notes): JsonObject[] {
  const turns = new TurnImporter('gemini-native', model, readGemini, labelsOf(readChat(new Map())));
  const listed = listAt(contents);
  let waiting: TurnImporter['calls'] = [];
  let wasModel = false;
  return (listed.some((turn) => valueAt(turn, ['parts'])) ? listed : [listed]).flatMap((turn) => {
    const parts = partsIn(turn);
    const role = asString(valueAt(turn, ['role']))?.toLowerCase();
    const isModel = role === 'model' || role === 'assistant' || parts.some((part) => part.has('functionCall'));
    const messages: JsonObject[] = [];
    if (isModel) {
      const before = turns.calls.length;
      const said = parts.filter((part) => !part.has('functionResponse'));
      if (said.length > 0) messages.push(turns.read({ candidates: [{ content: { parts: said } }] }));
      waiting = [...(wasModel ? waiting : []), ...turns.calls.slice(before)];
    }
    wasModel = isModel;
    for (const result of parts.flatMap((part) => asObject(part.get('functionResponse')) ?? []))
      messages.push(readResult(result, waiting, notes));
    const said = isModel ? [] : parts.filter((part) => !part.has('functionResponse')).map(readPart);
    if (said.length > 0)
      messages.push(toJsonObject({ role: role === 'system' ? role : 'user', content: contentOf(said) }));
    return messages;
  });
}

/** A result with no id answers the first waiting call of its name, which is then taken off the list. */
function readResult(result: JsonObject, waiting: TurnImporter['calls'], notes: Notes): JsonObject {
  noteOtherKeys(result, ['id', 'name', 'response', 'parts'], "A result's", notes);
  const [id, name, response = new Map<string, Json>()] = ['id', 'name', 'response'].map((key) => result.get(key));
  const byId = waiting.findIndex((call) => call.id === id);
  const place = byId >= 0 ? byId : waiting.findIndex((call) => call.name === name);
  const [call] = place >= 0 ? waiting.splice(place, 1) : [];
  const output = asObject(response)?.size === 1 ? valueAt(response, ['output']) : undefined;
  const value = output === undefined || isObject(output) ? response : output;
  const media = listAt(result, 'parts').filter(isObject).map(readPart);
  const beside = asObject(value)?.size === 0 ? [] : [typeof value === 'string' ? { type: 'text', text: value } : value];
  const content = media.length > 0 ? [...beside, ...media] : value;
  return toJsonObject({ role: 'tool', tool_call_id: call?.id ?? id, name, content });
}

function readPart(part: JsonObject): Json {
  if (part.has('text') || part.size === 0) return toJson({ type: 'text', text: part.get('text') ?? '' });
  const kind = ['inlineData', 'fileData'].find((key) => part.has(key)) ?? [...part.keys()][0] ?? '';
  const field = (key: string): string | undefined => asString(valueAt(part, [kind, key]));
  // Google's Python client writes base64 in its URL-safe form, which other APIs refuse.
  const url = dataUrl(field('mimeType'), field('data')?.replaceAll('-', '+').replaceAll('_', '/')) ?? field('fileUri');
  // A part with more to it, such as the stretch of a video to watch, stays in Gemini's form.
  const isPlain = [...part.keys()].every((key) => key === kind || key === 'thought');
  return url && isPlain
    ? importedMedia(url, field('mimeType'), field('displayName'))
    : new Map([['type', kind], ...part]);
}

function takeFunctions(tool: JsonObject, notes: Notes): Json[] {
  return listAt(take(tool, 'functionDeclarations'))
    .filter(isObject)
    .map((declared) => {
      noteOtherKeys(declared, ['name', 'description', 'parameters', 'parametersJsonSchema'], "A tool's", notes);
      const older = declared.get('parameters');
      const parameters = declared.get('parametersJsonSchema') ?? (older && fromOpenApi(older));
      return toJson({ name: declared.get('name'), description: declared.get('description'), parameters });
    });
}

/** A mode that `tool_choice` has no word for stays in the request. */
function takeChoice(request: JsonObject, functions: Json[], notes: Notes): JsonObject {
  const config = asObject(valueAt(request, ['toolConfig', 'functionCallingConfig'])) ?? new Map<string, Json>();
  const choice = CHOICES.get(asString(config.get('mode'))?.toUpperCase() ?? '');
  const names = listAt(config, 'allowedFunctionNames');
  const allowsAll =
    names.length === 0 || functions.every((tool) => names.includes(valueAt(tool, ['function', 'name'])!));
  const isNamed = choice === 'required' && names.length === 1;
  if (!choice) return new Map();
  config.delete('mode');
  config.delete('allowedFunctionNames');
  if (!allowsAll && !isNamed) notes.add('"allowedFunctionNames" was left out: "tool_choice" allows one tool or all.');
  return toJsonObject({ tool_choice: isNamed ? namedChoice(toJson({ name: names[0] })) : choice });
}

function takeGenerationConfig(request: JsonObject): JsonObject {
  const config = asObject(request.get('generationConfig')) ?? new Map<string, Json>();
  const taken = Object.entries(geminiNative.settings).map(([setting, key]) => [setting, take(config, key)] as const);
  const settings = toJsonObject(Object.fromEntries(taken));
  if (config.get('responseMimeType') === 'application/json') {
    config.delete('responseMimeType');
    const older = take(config, 'responseSchema');
    const schema = take(config, 'responseJsonSchema') ?? (older && fromOpenApi(older));
    settings.set('response_format', schema ? schemaFormat(schema) : toJson({ type: 'json_object' }));
  }
  // Asking for text is the default, so it need not be kept.
  if (listAt(config, 'responseModalities').every((kind) => kind === 'TEXT')) config.delete('responseModalities');
  return settings;
}
