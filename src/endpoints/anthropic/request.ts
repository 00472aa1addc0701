import { VENDOR_TOOL_KEYS } from '../../chat/read';
import type { Chat, ToolChoice } from '../../chat/types';
import type { Json, JsonLike } from '../../json/value';
import { labelsOf } from '../../outgoing/labels';
import type { Outgoing } from '../../outgoing/types';
import { claudeVersion } from '../../profiles/models';
import type { Target } from '../../profiles/types';
import type { Body, Translation } from '../protocol';
import { acceptedSettings, take } from '../settings';
import { ownSignature } from '../signatures';
import { functionSpecs } from '../tools';
import { History } from './history';
import { AnthropicMessages } from './messages';
import { readAnthropic } from './reader';
import { translateSettings } from './settings';
import { AnthropicSources, asksForCitations } from './sources';

export function buildMessages(chat: Chat, outgoing: Outgoing, target: Target): Translation {
  const { adjustments, toolChoice } = outgoing;
  const sources = new AnthropicSources(chat, asksForCitations(chat, outgoing));
  const tools = toolsOf(outgoing, target);
  const history = claudeVersion(target.model) >= 5.1 ? new History() : undefined;
  const messages = new AnthropicMessages(outgoing, target, sources, history);
  const system = messages.system();
  history?.add([system, tools]);

  const body: Body = new Map([['model', target.model ?? '']]);
  if (system) body.set('system', system);
  body.set('messages', messages.turns());
  const settings = acceptedSettings(chat, target.profile, adjustments);
  const isSerial = take(settings, 'parallel_tool_calls') === false;
  if (tools.length > 0) body.set('tools', tools);
  if (tools.length > 0 && (toolChoice || isSerial)) body.set('tool_choice', choiceOf(toolChoice, isSerial));
  const container = waitingContainer(outgoing, target);
  if (container && !settings.has('container')) settings.set('container', container);
  translateSettings(settings, outgoing, target);
  const labels = labelsOf(chat, sources.ids);
  return { body, settings, labels, reader: (draft) => readAnthropic(draft, history?.digest()) };
}

/** In the file's order, since a cache mark covers the tools before it. */
function toolsOf(outgoing: Outgoing, { profile }: Target): JsonLike[] {
  const functions = outgoing.tools.flatMap((tool) =>
    functionSpecs({ ...outgoing, tools: [tool] }, profile).map(({ name, description, parameters, strict }) => {
      const ownKeys = Object.fromEntries([...tool.definition].filter(([key]) => VENDOR_TOOL_KEYS.includes(key)));
      return { path: tool.path, raw: { name, description, input_schema: parameters, strict, ...ownKeys } };
    }),
  );
  const all = [...functions, ...outgoing.hostedTools];
  return all.sort((a, b) => Number(a.path[1]) - Number(b.path[1])).map(({ raw }) => raw);
}

/** The model's code may be waiting in its container for a result, or for a paused turn to go on. Containers expire. */
function waitingContainer({ messages }: Outgoing, target: Target): Json | undefined {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user') + 1);
  return turn
    .map((one) => (one.role === 'assistant' ? ownSignature(one, target, 'container') : undefined))
    .findLast(Boolean);
}

function choiceOf(choice: ToolChoice = { kind: 'auto' }, isSerial: boolean): JsonLike {
  return {
    type: { auto: 'auto', none: 'none', required: 'any', named: 'tool' }[choice.kind],
    name: choice.kind === 'named' ? choice.name : undefined,
    disable_parallel_tool_use: (isSerial && choice.kind !== 'none') || undefined,
  };
}
