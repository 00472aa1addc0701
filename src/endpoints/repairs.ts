import type { Chat, Message } from '../chat/types';
import { valueAt } from '../json/path';
import { asArray, isObject, type Json, type JsonLike } from '../json/value';
import type { Adjustments } from '../outgoing/adjustments';
import type { Outgoing } from '../outgoing/types';

/** A message in the form that OpenAI, Mistral and Cohere share. */
export type SentMessage = { role: string } & Record<string, JsonLike | undefined>;

const OPTIONAL_KEYS = ['reasoning_content', 'tool_plan', 'name'] as const;

/** Reports how the messages that a builder made differ in shape from the file's. `sent` has one for each outgoing one. */
export function reportRepairs(chat: Chat, { messages, tools, adjustments }: Outgoing, sent: SentMessage[]): void {
  if (asArray(chat.root.get('tools'))?.length === 0) adjustments.shape(['tools'], 'empty-tools', 'leaves it out');
  for (const { path, functionPath } of tools) {
    if (path === functionPath) adjustments.shape(path, 'bare-tool', 'wraps it');
    else if (!valueAt(chat.root, [...path, 'type'])) adjustments.shape(path, 'untyped-tool', 'wraps it');
  }
  messages.forEach(({ source }, i) => {
    // What a run wrote is in Chatfile's own form, which the user did not choose.
    if (source && !source.meta && !source.answers?.message.meta) reportMessage(source, sent[i]!, adjustments);
  });
}

function reportMessage({ role, raw, path, content, calls }: Message, sent: SentMessage, report: Adjustments): void {
  if (role === 'developer' && sent.role !== role)
    report.shape([...path, 'role'], 'developer-role', `sends "${sent.role}"`);
  // The stand-in for a missing result has no keys of the user's.
  if (role === 'tool' && raw.size > 0 && !isWireContent(content))
    report.shape([...path, 'content'], 'result-value', 'converts it');
  for (const key of OPTIONAL_KEYS) {
    const isWritten = key === 'name' ? role !== 'tool' && raw.get(key) : raw.has(key);
    if (isWritten && sent[key] === undefined) report.shape([...path, key], key, 'leaves it out');
  }
  for (const call of calls) {
    const args = [...call.functionPath, 'arguments'];
    if (isObject(valueAt(call.raw, args.slice(call.path.length))))
      report.shape(args, 'object-arguments', 'sends them as a JSON string');
    if (!call.raw.has('type')) report.shape(call.path, 'untyped-call', 'adds it');
    if (call.raw.has('index')) report.shape([...call.path, 'index'], 'call-index', 'leaves it out');
  }
}

function isWireContent(content: Json | undefined): boolean {
  if (Array.isArray(content)) return content.every((part) => isObject(part) && part.has('type'));
  return typeof (content ?? '') === 'string';
}
