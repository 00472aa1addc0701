import type { Chat } from '../../chat/types';
import { valueAt, type Path } from '../../json/path';
import { asArray, isObject, type Json } from '../../json/value';
import type { Profile } from '../../profiles/types';
import { question } from '../examples';
import type { Rule } from '../types';

interface Repair {
  path: Path;
  what: string;
  repair: string;
}

export const repairedShape: Rule = {
  id: 'repaired-shape',
  severity: 'warning',
  summary: 'The provider refuses a form that Chatfile converts on the way out.',
  explanation:
    "A chat file allows every API's spelling, and Chatfile sends each API its own. Code that sends these messages " +
    'as they stand will be refused. Each kind is reported once, and never on what a run wrote. ' +
    '`chatfile render --request` shows what is really sent.',
  example: { endpoint: 'mistral', messages: [{ role: 'developer', content: 'Be brief.' }, question] },
  needs: 'moreThanTalk',
  *check({ chat, target }) {
    if (!target || !['openai', 'mistral', 'cohere'].includes(target.profile.protocol)) return;
    const reported = new Set<string>();
    for (const { path, what, repair } of repairs(chat, target.profile)) {
      if (reported.has(what)) continue;
      reported.add(what);
      const message = `${target.profile.title} refuses ${what}. Chatfile ${repair}; do the same in your own code.`;
      yield { path, message };
    }
  },
};

function* repairs(chat: Chat, { name, protocol }: Profile): Iterable<Repair> {
  const isClosed = protocol !== 'openai';
  const needsType = name === 'openai' || name === 'llamacpp';
  if (name === 'vllm' && asArray(chat.root.get('tools'))?.length === 0)
    yield { path: ['tools'], what: 'an empty list of tools', repair: 'leaves it out' };
  for (const { path, functionPath } of chat.tools) {
    if (path === functionPath || (needsType && !valueAt(chat.root, [...path, 'type']))) {
      yield { path, what: 'a tool that is not {"type": "function", "function": …}', repair: 'wraps it' };
    }
  }
  for (const { role, raw, path, content, calls, meta, answers } of chat.messages) {
    if (meta ?? answers?.message.meta) continue;
    if (role === 'developer' && isClosed)
      yield { path: [...path, 'role'], what: 'the role "developer"', repair: 'sends "system"' };
    if (role === 'tool' && !isWireContent(content)) {
      yield { path: [...path, 'content'], what: 'a result that is not text', repair: 'converts it' };
    }
    if (isClosed && raw.has('reasoning_content'))
      yield { path: [...path, 'reasoning_content'], what: '"reasoning_content"', repair: 'does not send that key' };
    if (protocol === 'mistral' && raw.has('tool_plan'))
      yield { path: [...path, 'tool_plan'], what: '"tool_plan"', repair: 'does not send that key' };
    if (isClosed && role !== 'tool' && raw.get('name'))
      yield { path: [...path, 'name'], what: '"name" on a message that is not a result', repair: 'leaves it out' };
    for (const call of calls) {
      const args = [...call.functionPath, 'arguments'];
      if (protocol !== 'mistral' && name !== 'llamacpp' && isObject(valueAt(call.raw, args.slice(call.path.length)))) {
        yield { path: args, what: 'arguments as an object', repair: 'sends them as a JSON string' };
      }
      if (needsType && !call.raw.has('type'))
        yield { path: call.path, what: 'a call without "type": "function"', repair: 'adds it' };
      if (protocol === 'cohere' && call.raw.has('index'))
        yield { path: [...call.path, 'index'], what: '"index" on a call', repair: 'leaves it out' };
    }
  }
}

function isWireContent(content: Json | undefined): boolean {
  if (Array.isArray(content)) return content.every((part) => isObject(part) && part.has('type'));
  return typeof (content ?? '') === 'string';
}
