import { Written } from '../endpoints/checking/written';
import { valueAt } from '../json/path';
import { asArray, asObject, asString, isObject, type Json } from '../json/value';
import { hasOwnKeys, nativeRequest } from './requests';
import { didYouMean } from './suggest';

const REQUEST_KEYS = ['tools', 'documents', 'tool_choice'];

/** What a value is, in words that follow "This is", if it is plainly not a chat file. */
export function foreignFormat(value: Json | undefined): string | undefined {
  if (isObject(value) && hasOwnKeys(value)) return undefined;
  return nativeRequest(new Written(value, []))?.check.title ?? otherFormat(value);
}

/** As `foreignFormat`, for a value that is known to be no request that can be checked as it stands. */
export function otherFormat(value: Json | undefined): string | undefined {
  const root = asObject(value);
  if (root && hasOwnKeys(root)) return undefined;
  const messages = asArray(root ? (root.get('messages') ?? root.get('conversation')) : value);
  if (messages) return formatOfMessages(messages, asArray(root?.get('tools')) ?? []);
  if (!root || root.size === 0) return undefined;
  if (root.has('choices') || root.has('finish_reason') || root.has('stop_reason')) return "a model's response";
  if (Array.isArray(root.get('conversations'))) return 'a ShareGPT record';
  if (root.has('input') && root.has('model')) return 'an OpenAI Responses request';
  if (root.has('chat_history') || (root.has('model') && root.has('prompt'))) return 'a request to an older API';
  if (valueAt(root, ['tools', 0, 'inputSchema']) ?? valueAt(root, ['result', 'tools'])) return 'a list of MCP tools';
  const isOurs = (key: string): boolean =>
    REQUEST_KEYS.includes(key) || (key !== 'history' && didYouMean(key, ['messages', 'conversation']) !== undefined);
  const keys = [...root.keys()];
  return keys.some(isOurs) || keys.join() === 'model' ? undefined : "another program's file";
}

function formatOfMessages(messages: Json[], tools: Json[]): string | undefined {
  const objects = messages.filter(isObject);
  const hasPart = (test: (part: Json) => boolean): boolean =>
    objects.some((message) => asArray(message.get('content'))?.some(test) && message.get('role') !== 'tool');
  const isBlock = (part: Json): boolean => /^tool_(use|result)$/.test(asString(valueAt(part, ['type'])) ?? '');
  if (hasPart(isBlock) || tools.some((tool) => isObject(tool) && tool.has('input_schema')))
    return 'an Anthropic request';
  if (hasPart((part) => isObject(part) && part.has('type') && part.has('value'))) return 'a LLaMA-Factory record';
  if (objects.length === 0 || objects.some((message) => message.has('role') || message.has('角色'))) return undefined;
  if (objects.every((one) => one.has('messages'))) return 'a JSON list of several chats';
  // A list in which one message lacks or misspells its role is still a chat file.
  const isSlip = objects.length === 1 && objects[0]!.size <= 2 && objects[0]!.has('content');
  return isSlip || tools.length > 0 ? undefined : "another program's file";
}
