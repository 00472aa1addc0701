import type { Chat, Message, ToolCall } from '../../chat/types';
import { parseValue } from '../../json/parse';
import { asArray, asObject, type Json } from '../../json/value';
import { ground } from '../../outgoing/grounding';
import type { Piece } from '../../outgoing/types';
import type { LoadedTemplate } from '../source/load';
import { givenDocuments } from './documents';
import { asItIs, givenList, givenObject, givenText, rewritten, withMembers } from './given';
import type { Given, TemplateInput } from './types';

type Changes = Record<string, Given | undefined>;

/** The chat as transformers would get it: less `meta`, and grounded inline if that is due. */
export function inputAsWritten(
  chat: Chat,
  loaded: LoadedTemplate,
  readsDocuments: boolean,
  parsesArguments: boolean,
): TemplateInput {
  const mode = chat.grounding === 'auto' ? (readsDocuments ? 'native' : 'inline') : chat.grounding;
  const grounding = ground(chat, mode);
  const { preamble } = grounding;
  const opening = preamble.length > 0 ? chat.messages.find(({ role }) => role === 'user') : undefined;

  const messages = chat.messages.map((message): Given => {
    const changes: Changes = {};
    // Templates compare roles exactly, and most would drop a "User" without a word.
    if (message.role && message.role !== message.raw.get('role'))
      changes.role = rewritten(message.role, [...message.path, 'role']);
    if (message.raw.has('meta')) changes.meta = undefined;
    if (parsesArguments && message.calls.some(hasTextArguments)) changes.tool_calls = parsedCalls(message);
    if (message === opening) changes.content = withPreamble(chat, message, preamble);
    if (message.role === 'tool' && grounding.asksForTags)
      changes.content = givenText(chat, grounding.writeResult(message));
    const isUnchanged = Object.keys(changes).length === 0;
    return isUnchanged ? asItIs(message.raw, message.path) : withMembers(message.raw, message.path, changes);
  });
  if (preamble.length > 0 && !opening) {
    const start = chat.messages.findIndex(({ role }) => role === 'assistant' || role === 'tool');
    const added = givenObject({ role: rewritten('user', undefined), content: givenText(chat, preamble) }, undefined);
    messages.splice(start < 0 ? messages.length : start, 0, added);
  }

  const isUntouched = chat.grounding === 'native' || loaded.builtIn !== undefined || chat.documents.length === 0;
  const documents = isUntouched
    ? asItIs(chat.root.get('documents') ?? null, ['documents'])
    : givenDocuments(chat, false);
  return {
    messages: givenList(messages, chat.messagesPath),
    tools: asItIs(chat.root.get('tools') ?? null, ['tools']),
    documents: mode === 'native' ? documents : rewritten(null, undefined),
    continues: false,
    grounding: mode,
    notes: [],
    outgoing: undefined,
  };
}

export function hasTextArguments(call: ToolCall): boolean {
  return typeof writtenArguments(call) === 'string';
}

function writtenArguments({ raw }: ToolCall): Json | undefined {
  return (asObject(raw.get('function')) ?? raw).get('arguments');
}

function parsedCalls({ raw, path, calls }: Message): Given {
  const listPath = [...path, 'tool_calls'];
  const list = asArray(raw.get('tool_calls'))!.map((call, i) => asItIs(call, [...listPath, i]));
  for (const call of calls) {
    const text = writtenArguments(call);
    const value = typeof text === 'string' ? parseValue(text.trim() || '{}') : undefined;
    if (value === undefined) continue;
    const wrapped = asObject(call.raw.get('function'));
    const parsed = { arguments: rewritten(value, [...call.functionPath, 'arguments']) };
    const changes = wrapped ? { function: withMembers(wrapped, call.functionPath, parsed) } : parsed;
    list[Number(call.path.at(-1))] = withMembers(call.raw, call.path, changes);
  }
  return givenList(list, listPath);
}

function withPreamble(chat: Chat, { content, path: messagePath }: Message, preamble: Piece[]): Given {
  const path = [...messagePath, 'content'];
  if (typeof content === 'string') return givenText(chat, [...preamble, { text: '\n\n' }, { text: content, path }]);
  if (!Array.isArray(content)) return givenText(chat, preamble);
  const text = givenText(chat, [...preamble, { text: '\n\n' }]);
  const added = givenObject({ type: rewritten('text', undefined), text }, undefined);
  return givenList([added, ...content.map((part, i) => asItIs(part, [...path, i]))], path);
}
