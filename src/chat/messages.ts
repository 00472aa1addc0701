import { addToGroup } from '../json/groups';
import { parseValue } from '../json/parse';
import type { Path } from '../json/path';
import { printJson } from '../json/print';
import { asArray, asNumber, asObject, asString, isObject, type Json, type JsonObject } from '../json/value';
import { ROLES, type Message, type Passage, type ToolCall } from './types';

export function readMessages(list: Json[], listPath: Path): Message[] {
  const messages: Message[] = [];
  const unanswered = new UnansweredCalls();
  let callCount = 0;
  list.forEach((raw, index) => {
    if (!isObject(raw)) return;
    const message = readMessage(raw, index, [...listPath, index]);
    if (message.role === 'assistant') {
      message.calls = readCalls(message, callCount);
      callCount += message.calls.length;
      unanswered.add(message.calls);
    } else if (message.role === 'tool') {
      message.answers = unanswered.take(readId(raw.get('tool_call_id')), asString(raw.get('name')));
      if (message.answers) message.answers.result = message;
    }
    messages.push(message);
  });
  return messages;
}

/** Ids are strings, but people also write `0`. An empty one counts as none. */
export function readId(raw: Json | undefined): string | undefined {
  return asNumber(raw) === undefined ? asString(raw) || undefined : printJson(raw!);
}

/** Servers send a call without parameters as `""`, `"null"` or nothing at all. */
export function readArguments(raw: Json | undefined): JsonObject | undefined {
  if (raw === undefined || (typeof raw === 'string' && raw.trim() === '')) return new Map();
  const value = typeof raw === 'string' ? parseValue(raw) : raw;
  return value === null ? new Map() : asObject(value);
}

function readMessage(raw: JsonObject, index: number, path: Path): Message {
  const spelling = asString(raw.get('role'))?.trim().toLowerCase();
  const role = ROLES.find((known) => known === spelling);
  return {
    index,
    path,
    raw,
    role,
    content: raw.get('content'),
    passages: role === 'tool' ? [] : readPassages(raw, path),
    calls: [],
    answers: undefined,
    prefix: role === 'assistant' && raw.get('prefix') === true,
    meta: asObject(raw.get('meta')),
  };
}

const PROSE_KEYS = [
  ['reasoning_content', 'reasoning'],
  ['reasoning', 'reasoning'],
  ['thinking', 'reasoning'],
  ['tool_plan', 'plan'],
  ['content', 'content'],
] as const;

function readPassages(raw: JsonObject, path: Path): Passage[] {
  const passages: Passage[] = [];
  const collect = (kind: Passage['kind'], value: Json | undefined, at: Path): void => {
    if (typeof value === 'string') {
      if (value !== '') passages.push({ kind, path: at, text: value });
    } else if (Array.isArray(value)) {
      value.forEach((part, i) => collect(kind, part, [...at, i]));
    } else if (isObject(value)) {
      collect('reasoning', value.get('thinking'), [...at, 'thinking']);
      collect(kind, value.get('text'), [...at, 'text']);
    }
  };
  for (const [key, kind] of PROSE_KEYS) if (raw.has(key)) collect(kind, raw.get(key), [...path, key]);
  return passages;
}

function readCalls(message: Message, firstOrdinal: number): ToolCall[] {
  const calls: ToolCall[] = [];
  asArray(message.raw.get('tool_calls'))?.forEach((raw, i) => {
    if (!isObject(raw)) return;
    const path = [...message.path, 'tool_calls', i];
    const wrapped = asObject(raw.get('function'));
    calls.push({
      ordinal: firstOrdinal + calls.length,
      path,
      functionPath: wrapped ? [...path, 'function'] : path,
      raw,
      message,
      id: readId(raw.get('id')),
      name: asString((wrapped ?? raw).get('name')) ?? '',
      arguments: readArguments((wrapped ?? raw).get('arguments')),
      result: undefined,
    });
  });
  return calls;
}

/** Pairs each result with the nearest unanswered call that it can belong to. */
class UnansweredCalls {
  /** Stacks, whose top is the first call of the latest turn. */
  private readonly byId = new Map<string, ToolCall[]>();
  private latestTurn: ToolCall[] = [];

  add(calls: ToolCall[]): void {
    this.latestTurn = calls;
    for (const call of calls.toReversed()) {
      if (call.id !== undefined) addToGroup(this.byId, call.id, call);
    }
  }

  take(id: string | undefined, name: string | undefined): ToolCall | undefined {
    const stack = id === undefined ? undefined : this.byId.get(id);
    while (stack?.length) {
      const call = stack.pop()!;
      if (!call.result) return call;
    }
    // Where either side has no id, the name and then the order decide.
    const fits = (call: ToolCall): boolean => !call.result && (id === undefined || call.id === undefined);
    return this.latestTurn.find((call) => fits(call) && call.name === name) ?? this.latestTurn.find(fits);
  }
}
