// A provider's request is checked where it stands. The rules read a view of it that has a chat's layout, and each path
// of that view leads back to the request's own text.
import type { LoadedChat } from '../chat/loaded';
import { readChat } from '../chat/read';
import type { RequestCheck } from '../endpoints/checking/types';
import { viewOf } from '../endpoints/checking/view';
import { Written } from '../endpoints/checking/written';
import { IMPORTERS } from '../endpoints/registry';
import { isObject, type Json, type JsonObject } from '../json/value';
import type { ProfileName } from '../profiles/types';

/** A request in an API's own form, where that is not a chat file's. */
export interface NativeRequest {
  body: Written;
  check: RequestCheck;
  /** The built-in endpoint of its protocol. */
  endpoint: ProfileName;
}

interface PastedRequest {
  body: Written;
  native: NativeRequest | undefined;
}

const OWN_KEYS = ['extends', 'endpoint', 'handlers', 'expect', 'cases', 'variants', 'rules', 'grounding', 'template'];
/** Where a log's entry or a batch's line holds its request. */
const WRAPPERS = [['request', 'body'], ['request'], ['body'], ['params']];

/** Whether it has a key that no request has, and so is a chat file whatever else it holds. */
export function hasOwnKeys(root: JsonObject): boolean {
  return OWN_KEYS.some((key) => root.has(key));
}

/** The request that a value is or wraps, unless the value can be read as a chat file. */
export function requestIn(value: Json | undefined): PastedRequest | undefined {
  if (!isObject(value) || hasOwnKeys(value)) return undefined;
  const top = new Written(value, []);
  const native = nativeRequest(top);
  if (native) return { body: top, native };
  if (value.has('messages')) return undefined;
  for (const body of WRAPPERS.map((keys) => top.get(...keys))) {
    const wrapped = nativeRequest(body);
    if (wrapped || (body.get('messages').exists && body.get('model').exists)) return { body, native: wrapped };
  }
  return undefined;
}

export function nativeRequest(body: Written): NativeRequest | undefined {
  const { value } = body;
  if (!isObject(value)) return undefined;
  for (const importer of IMPORTERS) {
    const { check, endpoint } = importer;
    if (check && importer.isRequest(value, false) && !check.isSomethingElse?.(value)) return { body, check, endpoint };
  }
  return undefined;
}

/** The file as if it held that view. Findings and fixes then land in the request, as they do in a shared file. */
export function loadedAsChat(loaded: LoadedChat, { body, native }: PastedRequest): LoadedChat {
  const view = viewOf(body, native?.check.layout(body) ?? body);
  return { ...loaded, chat: readChat(view.root), placeOf: (path) => loaded.placeOf(view.writtenPath(path)) };
}
