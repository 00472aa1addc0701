// What `meta.signatures` holds of a turn on this API. Replies and imported requests both write it.
//   "blocks": reasoning, the items of OpenAI's own tools, and {"type": "message", "phase": …} before each text
//   "calls":  for each call, {"namespace": …} or null
import { dataUrl } from '../../chat/media';
import { readArguments } from '../../chat/messages';
import { asString, toJsonObject, type Json, type JsonObject } from '../../json/value';
import { isBlank } from '../importer';

/** A turn may hold several messages, which a chat file shows as paragraphs of one text. */
export const BETWEEN_MESSAGES = '\n\n';

/** The block for an item that is neither a message nor a function's call, or `undefined` if it cannot go back. */
export function blockOf(item: JsonObject): JsonObject | undefined {
  // The image is in the message's content, and the item could go back only as the id of something stored.
  if (imageOf(item)) return undefined;
  if (item.get('type') !== 'reasoning') return item;
  const [encrypted, content] = ['encrypted_content', 'content'].map((key) =>
    isBlank(item.get(key)) ? undefined : item.get(key),
  );
  // Such an item only points at reasoning on the server, where we store nothing.
  if (!encrypted && !content) return undefined;
  const summary = item.get('summary') ?? [];
  return toJsonObject({ type: 'reasoning', id: item.get('id'), summary, content, encrypted_content: encrypted });
}

/** The block that goes before a message's text. It is needed only to hold a phase, or to part two texts. */
export function messageMark(phase: unknown, followsText: boolean): JsonObject | undefined {
  const known = typeof phase === 'string' ? phase : undefined;
  return known || followsText ? toJsonObject({ type: 'message', phase: known }) : undefined;
}

/** Whether an item asks the client to do something other than call a function, such as to run a shell command. */
export function isOtherClientCall(item: JsonObject): boolean {
  const type = asString(item.get('type')) ?? '';
  return item.get('execution') === 'client' || OTHER_CLIENT_CALL.test(type);
}

const OTHER_CLIENT_CALL = /^(?:(?:custom_tool|computer|local_shell|apply_patch)_call|mcp_approval_request)$/;

/** What to show of a call that the server ran itself. */
export function hostedCallOf(item: JsonObject): { name: string; arguments: Json } | undefined {
  const [, kind] = /^(.+)_call$/.exec(asString(item.get('type')) ?? '') ?? [];
  if (kind === undefined || isOtherClientCall(item)) return undefined;
  const inputs = [...item].filter(([key]) => ['queries', 'code', 'revised_prompt'].includes(key));
  const args = readArguments(item.get('action') ?? item.get('arguments') ?? new Map(inputs));
  return { name: asString(item.get('name')) ?? kind, arguments: args ?? new Map() };
}

/** The picture that an item holds, as a `data:` URL. */
export function imageOf(item: JsonObject): string | undefined {
  if (item.get('type') !== 'image_generation_call') return undefined;
  return dataUrl(`image/${asString(item.get('output_format')) ?? 'png'}`, asString(item.get('result')));
}

export function callSignature(namespace: unknown): Json {
  return typeof namespace === 'string' && namespace ? toJsonObject({ namespace }) : null;
}
