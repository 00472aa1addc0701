import { mintCallId } from '../../chat/progress';
import { ROLES } from '../../chat/types';
import { parseValue } from '../../json/parse';
import { valueAt, type Path } from '../../json/path';
import { asArray, asString, isObject, toJsonObject, type Json, type JsonObject } from '../../json/value';
import { noteOtherKeys, quoted } from '../notes';
import { Unconvertible, type Notes } from '../types';
import { fromAiSdkMessage, isAiSdkMessage } from './ai-sdk';
import { isForeignWord, isTranslated } from './translated';

/** What data sets and frameworks call each role. ShareGPT's `function_call` is an assistant's message that holds calls. */
const OTHER_ROLES = {
  user: 'human',
  assistant: 'gpt ai model chatbot chatgpt bot bing bard function_call',
  tool: 'observation function function_response ipython',
};

const ROLE_OF = new Map<string, string>([
  ...ROLES.map((role) => [role, role] as const),
  ...Object.entries(OTHER_ROLES).flatMap(([role, others]) => others.split(' ').map((other) => [other, role] as const)),
]);

export function isMessage(value: Json): boolean {
  return isObject(value) && (value.has('role') || value.has('角色') || (value.has('from') && value.has('value')));
}

/** Brings ShareGPT's turns, the parts of LLaMA-Factory and the AI SDK, and OpenAI's older calls to our form. Our own messages stay as they are. */
export function readMessageList(list: Json[], path: Path, notes: Notes): JsonObject[] {
  const calls = new MintedCalls(list);
  return list.flatMap((written, index) => {
    const at = [...path, index];
    if (!isObject(written)) throw new Unconvertible('A message must be an object with a "role".', at);
    const roleKey = written.has('role') ? 'role' : 'from';
    const spelling = asString(written.get(roleKey))?.normalize('NFKC').trim().toLowerCase() ?? '';
    const role = ROLE_OF.get(spelling);
    if (role === undefined && isTranslated(written)) return written;
    if (role === undefined && !isForeignWord(spelling))
      throw new Unconvertible(`A message's "role" must be one of: ${ROLES.join(', ')}.`, [...at, roleKey]);
    if (role === undefined) notes.add(`The role ${quoted([spelling])} looks translated, and came in as written.`);
    const message = (roleKey === 'role' ? withRole : fromTurn)(written, role ?? spelling, notes);
    if (isAiSdkMessage(message)) return fromAiSdkMessage(message, notes);
    return calls.link(withCalls(message, spelling === 'function_call', calls, at, notes));
  });
}

function withRole(message: JsonObject, role: string): JsonObject {
  return message.get('role') === role ? message : new Map(message).set('role', role);
}

function fromTurn(turn: JsonObject, role: string, notes: Notes): JsonObject {
  noteOtherKeys(turn, ['from', 'value', 'weight'], "A turn's", notes);
  return toJsonObject({ role, content: turn.get('value'), weight: turn.get('weight') ?? undefined });
}

function withCalls(written: JsonObject, isCall: boolean, minted: MintedCalls, at: Path, notes: Notes): JsonObject {
  const content = written.get('content');
  const hasParts = Array.isArray(content) && content.length > 0 && content.every(isValuePart(written));
  if (!isCall && !hasParts && !written.has('function_call')) return written;

  const message = new Map(written);
  const calls: Json[] = [(isCall ? content : written.get('function_call')) ?? []];
  message.delete('function_call');
  if (isCall) message.delete('content');
  if (hasParts) {
    const valuesOf = (type: string): Json[] =>
      content.flatMap((part) => (valueAt(part, ['type']) === type ? [valueAt(part, ['value'])!] : []));
    const [reasoning, texts] = [valuesOf('reasoning').map(asString).join(''), valuesOf('text').map(asString)];
    const images = valuesOf('image_url').map((url) => toJsonObject({ type: 'image_url', image_url: { url } }));
    const parts = [...images, ...texts.map((text) => toJsonObject({ type: 'text', text }))];
    message.delete('content');
    if (reasoning) message.set('reasoning_content', reasoning);
    if (parts.length > 0) message.set('content', parts.length === 1 && texts[0] !== undefined ? texts[0] : parts);
    calls.push(...valuesOf('tool_call'));
    for (const part of content) {
      const type = asString(valueAt(part, ['type']))!;
      if (/^(?:audio|video)/.test(type)) notes.add(`A message's ${quoted([type])} part was left out.`);
    }
  }
  const invocations = calls.flatMap((call) => (typeof call === 'string' ? (parseValue(call) ?? [call]) : call));
  if (!invocations.every((call) => isObject(call) && call.has('name'))) {
    throw new Unconvertible('A call must be JSON such as {"name": …, "arguments": {…}}.', at);
  }
  return invocations.length > 0 ? message.set('tool_calls', minted.make(invocations)) : message;
}

/** LLaMA-Factory's `{type, value}`. A tool's own rows may have those two columns, so there only text counts. */
function isValuePart(message: JsonObject): (part: Json) => boolean {
  const types = message.get('role') === 'tool' ? /^text$/ : /^(?:text|reasoning|tool_call|(?:image|audio|video)_url)$/;
  return (part) => isObject(part) && part.has('value') && types.test(asString(part.get('type')) ?? '');
}

/** Gives ids to the calls of formats that have none, and then to their results. */
class MintedCalls {
  private taken: Set<string | undefined> | undefined;
  private count = 0;
  private waiting: JsonObject[] = [];

  constructor(private readonly messages: Json[]) {}

  make(invocations: Json[]): JsonObject[] {
    const taken = (this.taken ??= new Set(
      this.messages
        .flatMap((message) => asArray(valueAt(message, ['tool_calls'])) ?? [])
        .map((call) => asString(valueAt(call, ['id']))),
    ));
    const calls = invocations.map((call) => {
      const id = mintCallId(this.count++, taken);
      taken.add(id);
      const args = valueAt(call, ['arguments']) ?? valueAt(call, ['parameters']) ?? {};
      return toJsonObject({ id, type: 'function', function: { name: valueAt(call, ['name']), arguments: args } });
    });
    this.waiting = [...calls];
    return calls;
  }

  link(message: JsonObject): JsonObject[] {
    const role = message.get('role');
    if (role === 'user') this.waiting = [];
    if (role !== 'tool' || message.has('tool_call_id') || this.waiting.length === 0) return [message];
    // One observation answers parallel calls with a list.
    const content = message.get('content') ?? null;
    const list = this.waiting.length > 1 && asArray(typeof content === 'string' ? parseValue(content) : content);
    return (list && list.length === this.waiting.length ? list : [content]).map((result) => {
      const call = this.waiting.shift()!;
      const link = toJsonObject({ role, tool_call_id: call.get('id'), name: valueAt(call, ['function', 'name']) });
      return new Map([...link, ...message]).set('content', result);
    });
  }
}
