import { mockedResult } from '../chat/mock-entries';
import { pendingCalls, wasInterrupted } from '../chat/progress';
import type { Chat, Message, ToolCall } from '../chat/types';
import { passagesOfResult, pastedSources } from '../citations/mark-sources';
import { reportedSources } from '../citations/reported';
import { groupOfCall, sourceGroups, type Source } from '../citations/sources';
import { isEqual } from '../json/compare';
import { memoize } from '../common/memo';
import { toPointer, valueAt } from '../json/path';
import { printAsText, printPretty } from '../json/print';
import { asArray, asNumber, asString, type Json } from '../json/value';
import type { ClaimNotes } from '../language/open-chats';
import { answerView } from './answer';
import { clip } from './clip';
import { partView } from './media';
import { citationsBySource, sourceView } from './source';
import type { CallView, Cost, ResultView, SourceView, TurnView } from './types';

const MAX_DATA = 10_000;
const MAX_UNCITED_ITEMS = 8;
const MAX_HOSTED_CALLS = 100;

export function turnView(chat: Chat, message: Message, notes?: ClaimNotes): TurnView {
  const { content, meta } = message;
  const finish = meta?.get('finish_reason');
  const images = (asArray(content) ?? []).flatMap((part) => partView(part) ?? []);
  const reported = [...new Set(reportedSources(message).values())];
  const hasProse = message.passages.some(({ kind }) => kind === 'content');
  const isBlank = content === undefined || content === null || content === '' || asArray(content)?.length === 0;
  return {
    ...answerView(chat, message, notes),
    pointer: toPointer(message.path),
    role: message.role,
    images,
    hostedCalls: asArray(meta?.get('hosted_calls'))?.slice(0, MAX_HOSTED_CALLS).map(hostedCallView),
    reported: reported.length > 0 ? reported.map((source) => sourceView(chat, source)) : undefined,
    pasted: pastedSources(message).length > 0 ? pastedViews(chat, pastedSources(message)) : undefined,
    calls: message.calls.map(callViewsIn(chat)),
    data: isBlank || hasProse || images.length > 0 ? undefined : clip(editableText(content), MAX_DATA),
    model: asString(meta?.get('model')),
    cost: costOf(message),
    cutBy: finish === 'length' || finish === 'content_filter' ? finish : undefined,
  };
}

const MAX_PASTED = 200;

function pastedViews(chat: Chat, sources: Source[]): SourceView[] {
  const shown = sources.filter((source, i) => i < MAX_PASTED || citationsBySource(chat).has(source));
  return shown.map((source) => sourceView(chat, source));
}

export function costOf({ meta }: Message): Cost {
  return {
    inputTokens: asNumber(valueAt(meta, ['usage', 'input_tokens'])),
    outputTokens: asNumber(valueAt(meta, ['usage', 'output_tokens'])),
    ms: asNumber(meta?.get('time_ms')),
  };
}

/** A string as it is, and anything else as JSON laid out for people. */
export function editableText(value: Json): string {
  return typeof value === 'string' ? value : printPretty(value);
}

export function argumentsText({ arguments: parsed, raw }: ToolCall): string {
  return parsed
    ? printPretty(parsed)
    : printAsText(valueAt(raw, ['function', 'arguments']) ?? raw.get('arguments') ?? '');
}

const pendingIn = memoize((chat: Chat) => new Set(pendingCalls(chat)));

/** Kept, so that a message with many calls can be worked through a slice at a time. */
export const callViewsIn = memoize((chat: Chat) =>
  memoize((call: ToolCall): CallView => ({
    ordinal: call.ordinal,
    id: call.id,
    pointer: toPointer(call.path),
    name: clip(call.name, 200),
    arguments: clip(argumentsText(call), MAX_DATA),
    state: stateOf(chat, call),
    result: call.result && resultView(chat, call, call.result),
  })),
);

function stateOf(chat: Chat, call: ToolCall): CallView['state'] {
  if (call.result) return valueAt(call.result.content, ['error']) ? 'failed' : 'done';
  if (wasInterrupted(call)) return 'interrupted';
  return pendingIn(chat).has(call) ? 'pending' : 'unanswered';
}

function resultView(chat: Chat, call: ToolCall, result: Message): ResultView {
  const items = sourceGroups(chat)[groupOfCall(chat, call)]!;
  const passages =
    items.length === 1 ? passagesOfResult(items[0]!).filter((one) => citationsBySource(chat).has(one)) : [];
  const shown = items.filter((item, i) => i < MAX_UNCITED_ITEMS || citationsBySource(chat).has(item));
  return {
    pointer: toPointer(result.path),
    items: [...shown, ...passages].map((item) => sourceView(chat, item)),
    itemCount: items.length,
    canKeepAsMock: call.arguments !== undefined && call.name !== '' && !isMocked(chat, call, result),
  };
}

function isMocked(chat: Chat, { name, arguments: args }: ToolCall, { content }: Message): boolean {
  const entries = asArray(valueAt(chat.root, ['handlers', name, 'mock']));
  return isEqual(mockedResult(entries ?? [], args), content ?? null);
}

function hostedCallView(call: Json): { name: string; arguments: string } {
  const [name = '', args = ''] = ['name', 'arguments'].map((key) => valueAt(call, [key]));
  return { name: clip(printAsText(name), 200), arguments: clip(printAsText(args), 500) };
}
