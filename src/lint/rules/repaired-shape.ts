import { valueAt, type Path } from '../../json/path';
import { asArray, asObject, isObject, type Json } from '../../json/value';
import { openaiResponses } from '../../profiles/openai-family';
import type { Shape } from '../../profiles/types';
import { question } from '../examples';
import { setKey } from '../fixes';
import type { Finding, LintContext, Rule } from '../types';

const UNWRAPPED_TOOL = 'a tool that is not {"type": "function", "function": …}';

/** Each form in words, and what Chatfile does with it. */
const WORDING: Record<Shape, [string, string]> = {
  'empty-tools': ['an empty list of tools', 'leaves it out'],
  'empty-calls': ['an empty list of calls', 'leaves it out'],
  'lone-tool-setting': ['this setting without tools', 'leaves it out'],
  'lone-stream-options': ['"stream_options" without "stream": true', 'sets both itself'],
  'bare-tool': [UNWRAPPED_TOOL, 'wraps it'],
  'untyped-tool': [UNWRAPPED_TOOL, 'wraps it'],
  'developer-role': ['the role "developer"', 'sends "system"'],
  'result-value': ['a result that is not text', 'converts it'],
  reasoning_content: ['"reasoning_content"', 'leaves it out'],
  tool_plan: ['"tool_plan"', 'leaves it out'],
  name: ['"name" on a message that is not a result', 'leaves it out'],
  'object-arguments': ['arguments as an object', 'sends them as a JSON string'],
  'untyped-call': ['a call without "type": "function"', 'adds it'],
  'call-index': ['"index" on a call', 'leaves it out'],
};

export const repairedShape: Rule = {
  id: 'repaired-shape',
  severity: 'warning',
  summary: 'The provider refuses a form that Chatfile converts on the way out.',
  explanation:
    "A chat file allows every API's spelling, and Chatfile sends each API its own. Code that sends these messages " +
    'as they stand will be refused. Each kind is reported once, and never on what a run wrote. ' +
    '`chatfile render --request` shows what is really sent.',
  example: { endpoint: 'mistral', messages: [{ role: 'developer', content: 'Be brief.' }, question] },
  *check(context) {
    const { target } = context;
    yield* otherApi(context);
    if (!target?.profile.refusedShapes.length) return;
    const { title, refusedShapes } = target.profile;
    const reported = new Set<string>();
    for (const [shape, path] of shapesIn(context)) {
      const [form, repair] = WORDING[shape];
      if (!refusedShapes.includes(shape) || reported.has(form)) continue;
      reported.add(form);
      yield { path, message: `${title} refuses ${form}. Chatfile ${repair}; do the same in your own code.` };
    }
  },
};

/** Every form in the chat that some API refuses. The file alone shows them, so no request needs to be built. */
function shapesIn({ chat, isBase, isRecord }: LintContext): [Shape, Path][] {
  const { root, tools, messages } = chat;
  const shapes: [Shape, Path][] = [];
  if (asArray(root.get('tools'))?.length === 0) shapes.push(['empty-tools', ['tools']]);
  // A variant, or a chat that extends this one, may bring the tools. A required call without any is unknown-tool's.
  if (!root.has('tools') && !root.has('variants') && !isBase && !isRecord) {
    if (typeof root.get('parallel_tool_calls') === 'boolean')
      shapes.push(['lone-tool-setting', ['parallel_tool_calls']]);
    if (chat.toolChoice?.kind === 'auto' || chat.toolChoice?.kind === 'none')
      shapes.push(['lone-tool-setting', ['tool_choice']]);
  }
  if (root.get('stream_options') && root.get('stream') !== true)
    shapes.push(['lone-stream-options', ['stream_options']]);
  for (const { path, functionPath } of tools) {
    if (path === functionPath) shapes.push(['bare-tool', path]);
    else if (!valueAt(root, [...path, 'type'])) shapes.push(['untyped-tool', path]);
  }
  for (const { role, raw, path, content, calls, meta, answers } of messages) {
    // What a run wrote is in Chatfile's own form, which the user did not choose.
    if (meta || answers?.message.meta) continue;
    if (role === 'developer') shapes.push(['developer-role', [...path, 'role']]);
    if (role === 'tool' && !isWireContent(content)) shapes.push(['result-value', [...path, 'content']]);
    for (const key of ['reasoning_content', 'tool_plan'] as const) if (raw.has(key)) shapes.push([key, [...path, key]]);
    if (role !== 'tool' && raw.get('name')) shapes.push(['name', [...path, 'name']]);
    if (asArray(raw.get('tool_calls'))?.length === 0) shapes.push(['empty-calls', [...path, 'tool_calls']]);
    for (const call of calls) {
      if (isObject((asObject(call.raw.get('function')) ?? call.raw).get('arguments')))
        shapes.push(['object-arguments', [...call.functionPath, 'arguments']]);
      if (!call.raw.has('type')) shapes.push(['untyped-call', call.path]);
      if (call.raw.has('index')) shapes.push(['call-index', [...call.path, 'index']]);
    }
  }
  return shapes;
}

function isWireContent(content: Json | undefined): boolean {
  if (Array.isArray(content)) return content.every((part) => isObject(part) && part.has('type'));
  return typeof (content ?? '') === 'string';
}

/** The endpoint has turned to the Responses API, since Chat Completions refuses this chat. */
function* otherApi({ chat, target, isRecord }: LintContext): Iterable<Finding> {
  const { name, title, protocol } = openaiResponses;
  if (isRecord || target?.profile.protocol !== protocol || target.profile.name === name) return;
  yield {
    path: chat.root.has('model') ? ['model'] : [],
    // Without an endpoint this may be a request that somebody's code sends as it stands.
    severity: chat.endpoint === undefined ? undefined : 'info',
    message: `Chat Completions refuses this model with these tools or settings. Chatfile sends to ${title}; do the same in your own code.`,
    fixes: target.name === target.profile.name ? [setKey(['endpoint'], name)] : [],
  };
}
