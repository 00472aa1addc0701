import type { Chat, ToolChoice } from '../../chat/types';
import type { JsonLike } from '../../json/value';
import { wantsJson } from '../../outgoing/grounding';
import { labelsOf } from '../../outgoing/labels';
import type { Outgoing } from '../../outgoing/types';
import { claudeVersion } from '../../profiles/models';
import type { Target } from '../../profiles/types';
import type { Body, Translation } from '../protocol';
import { acceptedSettings, take } from '../settings';
import { functionSpecs } from '../tools';
import { History } from './history';
import { anthropicMessages, systemText } from './messages';
import { readAnthropic } from './reader';
import { translateSettings } from './settings';
import { AnthropicSources } from './sources';

export function buildMessages(chat: Chat, outgoing: Outgoing, target: Target): Translation {
  const { adjustments, toolChoice } = outgoing;
  const asks = outgoing.grounding === 'native' && outgoing.citations === true;
  if (asks && wantsJson(chat))
    adjustments.setting(
      'enable_citations',
      '"enable_citations" was left out: Anthropic refuses it beside "response_format".',
    );
  if (outgoing.documents.length > 0 && outgoing.citations === undefined) {
    adjustments.content(['documents'], 'Anthropic cites documents only when "enable_citations" is true.');
  }
  const sources = new AnthropicSources(chat, asks && !wantsJson(chat));
  const system = systemText(outgoing);
  const tools = functionSpecs(outgoing, target.profile).map(({ name, description, parameters, strict }) => {
    return { name, description, input_schema: parameters, strict };
  });
  const history = claudeVersion(target.model) >= 5.1 ? new History() : undefined;
  history?.add([system, tools]);

  const body: Body = new Map([['model', target.model ?? '']]);
  if (system) body.set('system', system);
  body.set('messages', anthropicMessages(outgoing, target, sources, history));
  const settings = acceptedSettings(chat, target.profile, adjustments);
  const isSerial = take(settings, 'parallel_tool_calls') === false;
  if (tools.length > 0) body.set('tools', tools);
  if (tools.length > 0 && (toolChoice || isSerial)) body.set('tool_choice', choiceOf(toolChoice, isSerial));
  translateSettings(settings, outgoing, target);
  const labels = labelsOf(chat, sources.ids);
  return { body, settings, labels, reader: (draft) => readAnthropic(draft, history?.digest()) };
}

function choiceOf(choice: ToolChoice = { kind: 'auto' }, isSerial: boolean): JsonLike {
  return {
    type: { auto: 'auto', none: 'none', required: 'any', named: 'tool' }[choice.kind],
    name: choice.kind === 'named' ? choice.name : undefined,
    disable_parallel_tool_use: (isSerial && choice.kind !== 'none') || undefined,
  };
}
