import { addToGroup } from '../common/groups';
import { parseValue } from '../json/parse';
import { below, type Path } from '../json/path';
import { printJson } from '../json/print';
import { asArray, asNumber, asObject, asString, isObject, type Json, type JsonObject } from '../json/value';
import { ROLES, type Chat, type Message, type Passage, type Role, type ToolCall } from './types';

export function readMessages(list: Json[], listPath: Path): Pick<Chat, 'messages' | 'calls'> {
  const messages: Message[] = [];
  const calls: ToolCall[] = [];
  let unanswered: UnansweredCalls | undefined;
  list.forEach((raw, index) => {
    if (!isObject(raw)) return;
    const message = readMessage(raw, index, below(listPath, index));
    if (message.role === 'assistant') {
      readCalls(message, calls);
      if (calls.length > 0) (unanswered ??= new UnansweredCalls()).add(message.calls);
    } else if (message.role === 'tool') {
      message.answers = unanswered?.take(readId(raw.get('tool_call_id')), asString(raw.get('name')));
      if (message.answers) message.answers.result = message;
    }
    messages.push(message);
  });
  return { messages, calls };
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

const ROLE_NAMES = new Map<string | undefined, Role>(ROLES.map((role) => [role, role]));

function readMessage(raw: JsonObject, index: number, path: Path): Message {
  const spelling = asString(raw.get('role'));
  const role = ROLE_NAMES.get(spelling) ?? ROLE_NAMES.get(spelling?.trim().toLowerCase());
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

/** In reading order. */
const PROSE_KEYS = [
  { key: 'reasoning_content', kind: 'reasoning' },
  { key: 'reasoning', kind: 'reasoning' },
  { key: 'thinking', kind: 'reasoning' },
  { key: 'tool_plan', kind: 'plan' },
  { key: 'content', kind: 'content' },
] as const;

function readPassages(raw: JsonObject, path: Path): Passage[] {
  const passages: Passage[] = [];
  PROSE_KEYS.forEach(({ key, kind }) => raw.has(key) && addPassages(passages, kind, raw.get(key), below(path, key)));
  return passages;
}

function addPassages(passages: Passage[], kind: Passage['kind'], value: Json | undefined, path: Path): void {
  if (typeof value === 'string') {
    if (value !== '') passages.push({ kind, path, text: value });
  } else if (Array.isArray(value)) {
    value.forEach((part, i) => addPassages(passages, kind, part, [...path, i]));
  } else if (isObject(value)) {
    addPassages(passages, 'reasoning', value.get('thinking'), [...path, 'thinking']);
    addPassages(passages, kind, value.get('text'), [...path, 'text']);
  }
}

/** Adds each call both to its message and to those of the whole chat. */
function readCalls(message: Message, calls: ToolCall[]): void {
  asArray(message.raw.get('tool_calls'))?.forEach((raw, i) => {
    if (!isObject(raw)) return;
    const path = [...message.path, 'tool_calls', i];
    const wrapped = asObject(raw.get('function'));
    const call: ToolCall = {
      ordinal: calls.length,
      path,
      functionPath: wrapped ? below(path, 'function') : path,
      raw,
      message,
      id: readId(raw.get('id')),
      name: asString((wrapped ?? raw).get('name')) ?? '',
      arguments: readArguments((wrapped ?? raw).get('arguments')),
      result: undefined,
    };
    calls.push(call);
    message.calls.push(call);
  });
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
