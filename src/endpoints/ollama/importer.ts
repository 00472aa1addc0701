import { dataUrl, mediaPart } from '../../chat/media';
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
import { ollama } from '../../profiles/local';
import { isBlank, listAt, type ImportContext, type Importer } from '../importer';
import { schemaFormat, take } from '../settings';
import { check } from './check';

/** Ollama's images are bare base64, so their type shows only in their first bytes. */
const IMAGE_TYPES = { '/9j/': 'image/jpeg', R0lGOD: 'image/gif', UklGR: 'image/webp' };
const MESSAGE_KEYS = new Map(Object.entries({ thinking: 'reasoning_content', tool_name: 'name' }));

export const importer: Importer = {
  endpoint: 'ollama',
  route: /\/api\/chat$/,
  check,
  isRequest: (body, isOnRoute) => body.has('messages') && (isOnRoute || hasOwnKeys(body)),
  readRequest,
  isReply: (payload) => typeof payload.get('done') === 'boolean' && payload.has('message'),
};

/** What names its endpoint is a chat file, whatever else it holds. */
function hasOwnKeys(body: JsonObject): boolean {
  if (body.has('endpoint')) return false;
  const format = body.get('format');
  if (isObject(body.get('options')) || body.has('think') || body.has('keep_alive')) return true;
  if (format === 'json' || valueAt(format, ['properties'])) return true;
  if (!body.has('model')) return false;
  return listAt(body, 'messages').some((one) => valueAt(one, ['tool_name']) ?? asString(valueAt(one, ['images', 0])));
}

function readRequest(written: JsonObject, { readCommon }: ImportContext): JsonObject {
  const body = new Map<string, Json>([['endpoint', 'ollama'], ...written]);
  const messages = asArray(body.get('messages'))?.map((one) => (isObject(one) ? messageOf(one) : one));
  if (messages) body.set('messages', messages);
  // Chatfile always sends these as false.
  for (const key of ['truncate', 'shift']) body.delete(key);

  const options = new Map(asObject(take(body, 'options')));
  for (const [setting, spelling] of Object.entries(ollama.settings))
    if (options.has(spelling)) body.set(setting, take(options, spelling)!);
  const extra = toJsonObject({ options: options.size > 0 ? options : undefined, keep_alive: take(body, 'keep_alive') });
  if (extra.size > 0) body.set('extra_body', extra);

  const [think, format] = [take(body, 'think'), take(body, 'format')];
  if (think === true) body.set('reasoning', true);
  else if (!isBlank(think)) body.set('reasoning_effort', think || 'none');
  if (format) body.set('response_format', isObject(format) ? schemaFormat(format) : toJson({ type: 'json_object' }));
  return readCommon(body);
}

function messageOf(written: JsonObject): JsonObject {
  const kept = [...written].filter(([key, value]) => key !== 'images' && (key === 'content' || !isBlank(value)));
  const message = new Map(kept.map(([key, value]) => [MESSAGE_KEYS.get(key) ?? key, value]));
  const images = listAt(written, 'images').map((image) => imageOf(asString(image) ?? ''));
  const text = message.get('content');
  if (images.length > 0) message.set('content', [...(text ? [toJson({ type: 'text', text })] : []), ...images]);
  return message;
}

/** Ollama's client libraries also take a path, which is kept as it is. */
function imageOf(data: string): Json {
  if (!/^[\w+/=\s-]+$/.test(data)) return mediaPart(data);
  const type = Object.entries(IMAGE_TYPES).find(([start]) => data.startsWith(start))?.[1] ?? 'image/png';
  return mediaPart(dataUrl(type, data)!);
}
