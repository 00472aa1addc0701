import type { Chat, ToolChoice } from '../../chat/types';
import { valueAt } from '../../json/path';
import { printJson } from '../../json/print';
import { asObject, toJson, toJsonObject, type Json, type JsonLike, type JsonObject } from '../../json/value';
import { labelsOf } from '../../outgoing/labels';
import type { Outgoing } from '../../outgoing/types';
import { claudeVersion } from '../../profiles/models';
import type { Target } from '../../profiles/types';
import { History } from '../anthropic/history';
import { translateSettings } from '../anthropic/settings';
import { asksForCitations } from '../anthropic/sources';
import { withoutEmpty } from '../importer';
import type { Body, Translation } from '../protocol';
import { acceptedSettings, leaveOut, schemaOf, take } from '../settings';
import { functionSpecs } from '../tools';
import { SourceBlocks } from './blocks';
import { MessageWriter } from './messages';
import { readConverse } from './reader';

/** The settings that Converse has for every model, with their names in `inferenceConfig`. */
export const COMMON_SETTINGS = {
  max_tokens: 'maxTokens',
  temperature: 'temperature',
  top_p: 'topP',
  stop_sequences: 'stopSequences',
};

export function buildConverse(chat: Chat, outgoing: Outgoing, target: Target): Translation {
  const { adjustments, toolChoice } = outgoing;
  const sources = new SourceBlocks(chat, asksForCitations(chat, outgoing), adjustments);
  const history = claudeVersion(target.model) >= 5.1 ? new History() : undefined;
  const writer = new MessageWriter(outgoing, target, sources, history);
  const system = writer.system();
  const tools = functionSpecs(outgoing, target.profile).flatMap(({ name, description, parameters, strict }) => [
    // An empty description is refused.
    { toolSpec: { name, description: description || undefined, inputSchema: { json: parameters }, strict } },
    ...writer.cachePoint(outgoing.tools.find((tool) => tool.name === name)?.definition.get('cache_control')),
  ]);
  for (const { raw } of outgoing.hostedTools) tools.push(raw);
  history?.add([system, tools]);

  const body: Body = new Map();
  if (system.length > 0) body.set('system', system);
  body.set('messages', writer.turns());
  if (tools.length > 0) body.set('toolConfig', { tools, toolChoice: toolChoice && choiceOf(toolChoice) });
  return {
    body,
    settings: converseSettings(acceptedSettings(chat, target.profile, adjustments), outgoing, target),
    labels: outgoing.grounding === 'native' ? labelsOf(chat, sources.ids) : undefined,
    reader: (draft) => readConverse(draft, history?.digest()),
    mergesExtraBody: true,
  };
}

function choiceOf(choice: ToolChoice): JsonLike {
  if (choice.kind === 'named') return { tool: { name: choice.name } };
  return choice.kind === 'required' ? { any: {} } : { auto: {} };
}

/** What is not common to all models goes, in the model's own spelling, into `additionalModelRequestFields`. */
function converseSettings(settings: JsonObject, outgoing: Outgoing, target: Target): JsonObject {
  const { model = '' } = target;
  const format = settings.get('response_format');
  const schema = schemaOf(format);
  if (schema || valueAt(format, ['type']) === 'text') settings.delete('response_format');
  leaveOut(settings, ['response_format'], 'Bedrock takes only a schema', outgoing.adjustments);

  let effort: Json | undefined;
  if (model.includes('claude')) fitToClaude(settings, outgoing, target);
  else if (model.includes('nova')) fitToNova(settings, outgoing);
  else if (!model.includes('openai.')) effort = take(settings, 'reasoning_effort');

  const inferenceConfig = Object.entries(COMMON_SETTINGS).map(([key, name]) => [name, take(settings, key)] as const);
  const [name = 'response', description] = ['name', 'description'].map((key) => valueAt(format, ['json_schema', key]));
  const jsonSchema = schema && { name, description, schema: printJson(schema) };
  const converse = withoutEmpty(
    toJsonObject({
      inferenceConfig: Object.fromEntries(inferenceConfig),
      outputConfig: { textFormat: jsonSchema && { type: 'json_schema', structure: { jsonSchema } }, effort },
    }),
  );
  return settings.size > 0 ? converse.set('additionalModelRequestFields', settings) : converse;
}

function fitToClaude(settings: JsonObject, outgoing: Outgoing, target: Target): void {
  const hasLimit = settings.has('max_tokens');
  translateSettings(settings, outgoing, target);
  // Unlike Anthropic's API, Bedrock has a default limit. One is needed only to stay above a budget for thinking.
  if (!hasLimit && !asObject(settings.get('thinking'))?.has('budget_tokens')) settings.delete('max_tokens');
}

function fitToNova(settings: JsonObject, { adjustments }: Outgoing): void {
  const topK = take(settings, 'top_k');
  if (topK !== undefined) settings.set('inferenceConfig', toJson({ topK }));
  const effort = take(settings, 'reasoning_effort') ?? 'none';
  if (effort !== 'none') settings.set('reasoningConfig', toJson({ type: 'enabled', maxReasoningEffort: effort }));
  if (effort === 'high')
    leaveOut(settings, ['temperature', 'top_p', 'max_tokens'], 'Nova refuses it at the effort "high"', adjustments);
}
