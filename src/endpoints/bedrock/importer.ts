import { FILE_KEY } from '../../chat/references';
import { valueAt } from '../../json/path';
import { asArray, asString, isObject, toJson, toPlain, type Json, type JsonObject } from '../../json/value';
import { camelCase, camelCased } from '../camel-case';
import { listAt, type Importer } from '../importer';
import { check } from './check';
import { fromConverse, USERS_OWN } from './import-request';
import { sourceOf, type Citation } from './reader';

const OWN_KEY = /^(?:modelId|inferenceConfig|toolConfig|guardrailConfig|additionalModelRequestFields)$/;
const OWN_BLOCK = /^(?:toolUse|toolResult|reasoningContent|citationsContent|cachePoint|guardContent)$/;
const EVENT = /^(?:message(?:Start|Stop)|contentBlock(?:Start|Delta|Stop))$/;

const hasKey = (object: JsonObject, name: RegExp): boolean =>
  [...object.keys()].some((key) => name.test(camelCase(key)));
const isEvent = (payload: JsonObject): boolean => payload.size === 1 && hasKey(payload, EVENT);

export const importer: Importer = {
  endpoint: 'bedrock',
  route: /\/model\/.+\/converse(?:-stream)?$/,
  check,
  isRequest(body, isOnRoute) {
    const messages = asArray(body.get('messages'));
    if (!messages || body.has('endpoint')) return false;
    if (isOnRoute || hasKey(body, OWN_KEY)) return true;
    // A block has one key, which is its kind. Other APIs give theirs a `type`, and name a model.
    const isBlock = (block: Json): block is JsonObject => isObject(block) && block.size === 1 && !block.has(FILE_KEY);
    if (!messages.every((message) => listAt(message, 'content').every(isBlock))) return false;
    const blocks = messages.flatMap((message) => listAt(message, 'content')).filter(isBlock);
    if (blocks.length === 0) return false;
    const hasOwnRoles = messages.every((message) =>
      /^(?:user|assistant)$/.test(asString(valueAt(message, ['role'])) ?? ''),
    );
    const hasOwnKeys = [...body.keys()].every((key) =>
      /^(?:messages|system)$|[a-z](?:Config|Metadata|Tier)$/.test(key),
    );
    return hasOwnRoles && (hasOwnKeys || blocks.some((block) => hasKey(block, OWN_BLOCK)));
  },
  readRequest: fromConverse,
  isReply: (payload) => isObject(valueAt(payload, ['output', 'message'])) || isEvent(payload),
  isUnfinished: isEvent,
  rewriteReply: (payloads) => payloads.filter(isObject).map((payload) => camelCased(payload, USERS_OWN)),
  quotedSources,
};

/** A citation quotes only a passage, so a source's text is all its passages together. */
function quotedSources(payloads: Json[]): Map<string, Json> {
  const sources = new Map<string, { title: string | undefined; passages: Set<string> }>();
  for (const payload of payloads) {
    const blocks = listAt(payload, 'output', 'message', 'content');
    const inBlocks = blocks.flatMap((block) => listAt(block, 'citationsContent', 'citations'));
    for (const citation of [...inBlocks, ...listAt(payload, 'contentBlockDelta', 'delta', 'citation')]) {
      const { id, title, text } = sourceOf(toPlain(citation) as Citation);
      if (id === undefined) continue;
      sources.set(id, { title, passages: (sources.get(id)?.passages ?? new Set<string>()).add(text) });
    }
  }
  return new Map(
    [...sources].map(([id, { title, passages }]) => [id, toJson({ title, text: [...passages].join('\n') })]),
  );
}
