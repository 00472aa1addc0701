import type { Chat, ToolChoice } from '../../chat/types';
import { valueAt } from '../../json/path';
import { asArray, asObject, toJson, type Json, type JsonLike, type JsonObject } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import type { Outgoing } from '../../outgoing/types';
import { azureDeployment } from '../../profiles/openai-family';
import type { Profile, Target } from '../../profiles/types';
import { groundNatively } from '../openai/settings';
import type { Body, Translation } from '../protocol';
import { acceptedSettings, take } from '../settings';
import { functionSpecs } from '../tools';
import { inputItems } from './items';
import { readResponse } from './reader';

/** The keys of a function that only this API knows. */
export const OWN_TOOL_KEYS = ['defer_loading', 'output_schema', 'allowed_callers'];
export const ENCRYPTED_REASONING = 'reasoning.encrypted_content';

export function buildResponse(chat: Chat, outgoing: Outgoing, target: Target): Translation {
  const body: Body = new Map();
  const model = azureDeployment(target.baseUrl) ?? target.model;
  if (model !== undefined) body.set('model', model);
  body.set('input', inputItems(outgoing, target));
  const settings = responseSettings(chat, outgoing, target.profile);
  const tools = [...toolsOf(outgoing, target.profile), ...outgoing.hostedTools.map(({ raw }) => raw)];
  if (tools.length === 0) settings.delete('parallel_tool_calls');
  else body.set('tools', tools);
  if (tools.length > 0 && outgoing.toolChoice) body.set('tool_choice', toolChoice(outgoing.toolChoice));
  return { body, settings, reader: readResponse };
}

function toolsOf(outgoing: Outgoing, profile: Profile): JsonLike[] {
  const definitions = new Map(outgoing.tools.map(({ name, definition }) => [name, definition]));
  return functionSpecs(outgoing, { ...profile, needsSchema: true }).map((spec) => ({
    type: 'function',
    ...spec,
    // Here a tool is strict unless it says otherwise, which would make its optional arguments required.
    strict: spec.strict ?? false,
    ...Object.fromEntries(OWN_TOOL_KEYS.map((key) => [key, definitions.get(spec.name)?.get(key)])),
  }));
}

function toolChoice(choice: ToolChoice): JsonLike {
  return choice.kind === 'named' ? { type: 'function', name: choice.name } : choice.kind;
}

function responseSettings(chat: Chat, outgoing: Outgoing, profile: Profile): JsonObject {
  const settings = acceptedSettings(chat, profile, outgoing.adjustments);
  if (outgoing.grounding === 'native') groundNatively(chat, outgoing, profile, settings);
  const reasoning = reasoningOf(settings, outgoing.adjustments);
  if (reasoning.size > 0) settings.set('reasoning', reasoning);

  const text = { format: flatFormat(take(settings, 'response_format')), verbosity: take(settings, 'verbosity') };
  if (text.format ?? text.verbosity) settings.set('text', toJson(text));

  const include = new Set(asArray(take(settings, 'include')));
  if (take(settings, 'logprobs') === true) include.add('message.output_text.logprobs');
  if (profile.settings.reasoning) include.add(ENCRYPTED_REASONING);
  if (include.size > 0) settings.set('include', [...include]);
  // The API's default keeps the conversation on the server for at least 30 days.
  return settings.set('store', settings.get('store') === true);
}

function reasoningOf(settings: JsonObject, adjustments: Adjustments): JsonObject {
  const reasoning = new Map(asObject(take(settings, 'reasoning')));
  const effort = take(settings, 'reasoning_effort');
  if (effort !== undefined && (reasoning.get('effort') ?? effort) !== effort)
    adjustments.setting('reasoning', 'The "effort" in "reasoning" was left out: "reasoning_effort" is set too.');
  if (effort !== undefined) reasoning.set('effort', effort);
  // Without a summary there is no reasoning to show. `"summary": null` declines it.
  const asksToReason = (reasoning.get('effort') ?? 'none') !== 'none';
  if (asksToReason && !reasoning.has('summary')) reasoning.set('summary', 'auto');
  return reasoning;
}

/** The keys of `json_schema` stand beside `type` here. */
function flatFormat(format: Json | undefined): JsonLike | undefined {
  const inner = asObject(valueAt(format, ['json_schema']));
  return inner ? new Map<string, Json>([['type', 'json_schema'], ['name', 'response'], ...inner]) : format;
}
