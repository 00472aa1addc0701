import type { Chat, ToolChoice } from '../../chat/types';
import { valueAt } from '../../json/path';
import { asNumber, asString, toJson, type Json, type JsonLike, type JsonObject } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import { textOf, textsOf } from '../../outgoing/pieces';
import { noteMovedSystem } from '../../outgoing/system';
import type { Outgoing } from '../../outgoing/types';
import { geminiVersion } from '../../profiles/models';
import type { Target } from '../../profiles/types';
import type { Body, Translation } from '../protocol';
import { acceptedSettings, schemaOf, take } from '../settings';
import { functionSpecs } from '../tools';
import { geminiContents } from './contents';
import { readGemini } from './reader';

/** Gemini 2.5 takes a number of tokens. These are the ones that Google's OpenAI-compatible API uses. */
const BUDGETS = new Map(Object.entries({ none: 0, minimal: 1024, low: 1024, medium: 8192, high: 24_576 }));
const MODES = { auto: 'AUTO', none: 'NONE', required: 'ANY', named: 'ANY' };

export function buildContents(chat: Chat, outgoing: Outgoing, target: Target): Translation {
  const { adjustments, toolChoice } = outgoing;
  const body: Body = new Map();
  noteMovedSystem(outgoing.messages, outgoing.adjustments);
  const system = outgoing.messages.filter(({ role }) => role === 'system').flatMap(textsOf);
  const instruction = system.map(textOf).join('\n\n');
  if (instruction) body.set('systemInstruction', { parts: [{ text: instruction }] });
  body.set('contents', geminiContents(outgoing, target));
  // The older `parameters` takes only a subset of OpenAPI, where this takes JSON Schema.
  const functionDeclarations = functionSpecs(outgoing, target.profile).map(({ name, description, parameters }) => {
    return { name, description, parametersJsonSchema: parameters };
  });
  const hasFunctions = functionDeclarations.length > 0;
  const hosted = outgoing.hostedTools.map(({ raw }) => raw);
  if (hasFunctions || hosted.length > 0)
    body.set('tools', hasFunctions ? [{ functionDeclarations }, ...hosted] : hosted);
  // Gemini 3 refuses its own tools beside functions, unless it may show their calls. Vertex has no such key.
  const showsCalls = hosted.length > 0 && target.profile.name !== 'vertex' && geminiVersion(target.model) >= 3;
  if (hasFunctions && (toolChoice || showsCalls)) {
    const functionCallingConfig = toolChoice && callingConfig(toolChoice);
    body.set('toolConfig', { functionCallingConfig, includeServerSideToolInvocations: showsCalls || undefined });
  }
  const config = generationConfig(acceptedSettings(chat, target.profile, adjustments), target, adjustments);
  if (config.size > 0) body.set('generationConfig', config);
  return { body, settings: new Map(), reader: readGemini, mergesExtraBody: true };
}

function callingConfig(choice: ToolChoice): JsonLike {
  const allowedFunctionNames = choice.kind === 'named' ? [choice.name] : undefined;
  return { mode: MODES[choice.kind], allowedFunctionNames };
}

function generationConfig(settings: JsonObject, { model }: Target, adjustments: Adjustments): JsonObject {
  const format = take(settings, 'response_format');
  if (asString(valueAt(format, ['type']))?.startsWith('json')) settings.set('responseMimeType', 'application/json');
  const schema = schemaOf(format);
  if (schema) settings.set('responseJsonSchema', schema);

  const effort = asString(take(settings, 'reasoning_effort'));
  const thinking = take(settings, 'thinking');
  const config = thinking ? budgetConfig(thinking) : effort && effortConfig(effort, model, adjustments);
  if (thinking && effort)
    adjustments.setting('reasoning_effort', '"reasoning_effort" was left out: Gemini refuses it beside "thinking".');
  if (config) settings.set('thinkingConfig', toJson(config));
  return settings;
}

/** From `thinking` in Anthropic's or Cohere's spelling. */
function budgetConfig(thinking: Json): JsonLike {
  if (valueAt(thinking, ['type']) === 'disabled') return { thinkingBudget: 0 };
  const thinkingBudget = asNumber(valueAt(thinking, ['budget_tokens']) ?? valueAt(thinking, ['token_budget']));
  return { includeThoughts: true, thinkingBudget };
}

function effortConfig(effort: string, model = '', adjustments: Adjustments): JsonLike {
  const takesBudget = geminiVersion(model) < 3;
  const lowest = model.includes('-pro') ? 'low' : takesBudget ? 'none' : 'minimal';
  const efforts = [...BUDGETS.keys()];
  const sent = !BUDGETS.has(effort) ? 'high' : efforts.indexOf(effort) < efforts.indexOf(lowest) ? lowest : effort;
  if (sent !== effort)
    adjustments.setting('reasoning_effort', `"reasoning_effort" was sent as "${sent}": this model has no "${effort}".`);
  // Without `includeThoughts` the model thinks, but shows none of it.
  const includeThoughts = effort !== 'none' || undefined;
  return takesBudget
    ? { includeThoughts, thinkingBudget: BUDGETS.get(sent) }
    : { includeThoughts, thinkingLevel: sent.toUpperCase() };
}
