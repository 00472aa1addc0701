import { dataUrl } from '../../chat/media';
import { parseValue } from '../../json/parse';
import { valueAt } from '../../json/path';
import {
  asArray,
  asObject,
  asString,
  isObject,
  toJson,
  toJsonObject,
  type Json,
  type JsonObject,
} from '../../json/value';
import { labelsOf } from '../../outgoing/labels';
import { readChat } from '../../chat/read';
import type { SourceRef } from '../../citations/refs';
import { anthropicId } from '../anthropic/sources';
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
import { importedMedia, typeOfFormat } from '../media-types';
import { take } from '../settings';
import { readConverse } from './reader';
import { COMMON_SETTINGS } from './request';

/** The keys whose values are the user's or the model's own, and so keep their spelling. */
export const USERS_OWN = new Set([
  'input',
  'json',
  'additionalModelRequestFields',
  'requestMetadata',
  'promptVariables',
]);

const API_KEY = /^additionalModel|[a-z]Config$|^(?:promptVariables|requestMetadata|serviceTier|projectIdentifier)$/;

/** Each key that is read is taken out of the request. What Bedrock alone knows goes into `extra_body`, and is sent again. */
export function fromConverse(written: JsonObject, { notes, route, readCommon, readTools }: ImportContext): JsonObject {
  const request = camelCased(written, USERS_OWN);
  const named = asString(take(request, 'modelId') ?? take(request, 'model'));
  const model = modelInRoute(route, /\/model\/(.+)\/converse/) ?? named;
  const reader = new MessageReader(model, notes);
  const messages = [
    ...reader.read(toJson({ role: 'system', content: take(request, 'system') })),
    ...listAt(take(request, 'messages')).flatMap((message) => reader.read(message)),
  ];
  const toolConfig = take(request, 'toolConfig');
  const tools = readTools(toolsIn(toolConfig));
  const settings = takeSettings(request);

  const extra = withoutEmpty(new Map([...request].filter(([key]) => API_KEY.test(key))));
  const unknown = readCommon(new Map([...request].filter(([key]) => !API_KEY.test(key))));
  return new Map([
    ...toJsonObject({ endpoint: 'bedrock', model }),
    ...unknown.set('messages', messages),
    ...toJsonObject({
      documents: reader.documents.length > 0 ? reader.documents : undefined,
      enable_citations: reader.asksForCitations || undefined,
      tools: tools?.length ? tools : undefined,
      tool_choice: choiceOf(asObject(valueAt(toolConfig, ['toolChoice']))),
    }),
    ...settings,
    ...toJsonObject({ extra_body: extra.size > 0 ? extra : undefined }),
  ]);
}

class MessageReader {
  readonly documents: Json[] = [];
  asksForCitations = false;
  /** Those of Bedrock's documents that are among ours. One that is a file stays in its message. */
  private readonly places = new Map<string, SourceRef>();
  private documentCount = 0;
  private readonly turns: TurnImporter;

  constructor(
    model: string | undefined,
    private readonly notes: Notes,
  ) {
    this.turns = new TurnImporter('bedrock', model, readConverse, labelsOf(readChat(new Map()), this.places));
  }

  read(message: Json): JsonObject[] {
    const role = valueAt(message, ['role']) ?? 'user';
    const blocks = listAt(message, 'content').map((block) => (isObject(block) ? block : toJsonObject({ text: block })));
    if (role === 'assistant') {
      const answer = this.turns.read({ output: { message: { content: blocks } }, stopReason: 'end_turn' });
      const mark = blocks.map(cacheMark).findLast(Boolean);
      return [mark ? answer.set('cache_control', mark) : answer];
    }
    const [results, parts]: [JsonObject[], JsonObject[]] = [[], []];
    let last: JsonObject | undefined;
    for (const block of blocks) {
      if (block.has('searchResult')) this.notes.add('A "searchResult" outside a tool\'s result came in as plain text.');
      const [result, mark] = [asObject(block.get('toolResult')), cacheMark(block)];
      if (mark) last?.set('cache_control', mark);
      else if (result) results.push((last = this.result(result)));
      else if (!this.takeDocument(block)) parts.push((last = this.part(block)));
    }
    return parts.length === 0 ? results : [...results, toJsonObject({ role, content: contentOf(parts) })];
  }

  private result(result: JsonObject): JsonObject {
    const id = result.get('toolUseId');
    const blocks = listAt(result, 'content').filter(isObject);
    const items = blocks.map((block) => block.get('json') ?? this.part(block));
    const content =
      blocks.length === 1 && blocks[0]!.has('json') ? items[0]! : items.length > 0 ? contentOf(items) : '';
    const value = asObject(typeof content === 'string' ? parseValue(content) : content);
    const isUnmarkedError = result.get('status') === 'error' && !value?.has('error');
    const name = this.turns.calls.findLast((call) => call.id === id)?.name;
    return toJsonObject({
      role: 'tool',
      tool_call_id: id,
      name,
      content: isUnmarkedError ? { error: content } : content,
    });
  }

  /** Makes a document that is plain text one of the chat's, and says whether it did. */
  private takeDocument(block: JsonObject): boolean {
    const document = asObject(block.get('document'));
    const chunks = asArray(valueAt(document, ['source', 'content']))?.map((chunk) =>
      asString(valueAt(chunk, ['text'])),
    );
    const text = asString(valueAt(document, ['source', 'text'])) ?? chunks?.join('\n');
    if (!document || text === undefined) return false;
    this.asksForCitations ||= valueAt(document, ['citations', 'enabled']) === true;
    this.places.set(anthropicId('document', this.documentCount++), { group: 0, item: this.documents.length });
    this.documents.push(toJson({ title: document.get('name'), context: document.get('context'), text }));
    return true;
  }

  private part(block: JsonObject): JsonObject {
    const [[kind, value] = ['text', '']] = block;
    if (kind === 'text') return toJsonObject({ type: 'text', text: value });
    const field = (...path: string[]): string | undefined => asString(valueAt(value, path));
    this.asksForCitations ||= valueAt(value, ['citations', 'enabled']) === true;
    if (kind === 'searchResult') {
      const text = listAt(value, 'content').map((piece) => asString(valueAt(piece, ['text'])));
      return toJsonObject({ title: field('title'), source: field('source'), text: text.join('\n') });
    }
    if (kind === 'document') this.documentCount++;
    const mediaType = typeOfFormat(field('format') ?? '');
    const url = dataUrl(mediaType, field('source', 'bytes')) ?? field('source', 's3Location', 'uri');
    if (!url || !mediaType || !isObject(value)) return new Map([['type', kind], ...block]);
    noteOtherKeys(value, ['format', 'source', 'name', 'citations'], "A file's", this.notes);
    return importedMedia(url, mediaType, field('name')) as JsonObject;
  }
}

/** A `cachePoint` is a block of its own. A chat file marks what comes before it. */
function cacheMark(block: Json): Json | undefined {
  const point = valueAt(block, ['cachePoint']);
  return point && toJson({ type: 'ephemeral', ttl: valueAt(point, ['ttl']) });
}

function toolsIn(toolConfig: Json | undefined): Json[] {
  const entries = listAt(toolConfig, 'tools');
  return entries.flatMap((entry, i) => {
    const spec = asObject(valueAt(entry, ['toolSpec']));
    if (!spec) return cacheMark(entry) ? [] : [entry];
    const schema = valueAt(spec, ['inputSchema', 'json']) ?? spec.get('inputSchema');
    const tool = new Map(spec).set('inputSchema', (typeof schema === 'string' ? parseValue(schema) : schema) ?? null);
    const mark = cacheMark(entries[i + 1] ?? null);
    return [mark ? tool.set('cache_control', mark) : tool];
  });
}

function choiceOf(choice: JsonObject | undefined): Json | undefined {
  if (choice?.has('tool')) return namedChoice(choice.get('tool'));
  return choice?.has('any') ? 'required' : choice?.has('auto') ? 'auto' : undefined;
}

function takeSettings(request: JsonObject): JsonObject {
  const config = asObject(request.get('inferenceConfig')) ?? new Map<string, Json>();
  const common = Object.entries(COMMON_SETTINGS).map(([key, name]) => [key, take(config, name)] as const);
  const settings = toJsonObject(Object.fromEntries(common));
  const format = asObject(valueAt(request, ['outputConfig', 'textFormat', 'structure', 'jsonSchema']));
  const schema = parseValue(asString(format?.get('schema')) ?? '');
  if (format && schema) {
    asObject(request.get('outputConfig'))!.delete('textFormat');
    settings.set('response_format', toJson({ type: 'json_schema', json_schema: format.set('schema', schema) }));
  }
  return settings;
}
