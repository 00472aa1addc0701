import { withValueAt } from '../../json/path';
import { asNumber, asObject, asString, toJson, type Json, type JsonObject } from '../../json/value';
import type { Adjustments } from '../../outgoing/adjustments';
import { prefixOf } from '../../outgoing/outgoing';
import type { Outgoing } from '../../outgoing/types';
import { claudeVersion } from '../../profiles/models';
import type { Target } from '../../profiles/types';
import { leaveOut, schemaOf, take } from '../settings';
import { ownSignature } from '../signatures';

/** The API has no default of its own. */
const MAX_TOKENS = 8192;
const MIN_BUDGET = 1024;
const BUDGETS = new Map(Object.entries({ minimal: MIN_BUDGET, low: 2048, medium: 8192, high: 16_384 }));

/** Brings the settings that Anthropic takes in another form, or not together, to what it takes. */
export function translateSettings(settings: JsonObject, outgoing: Outgoing, target: Target): void {
  const { adjustments } = outgoing;
  const configure = (key: string, value: Json): void => {
    settings.set('output_config', withValueAt(settings.get('output_config'), [key], value));
  };
  const user = take(settings, 'user');
  if (user) settings.set('metadata', toJson({ user_id: user }));

  const tier = settings.get('service_tier');
  if (tier !== 'auto' && tier !== 'standard_only')
    leaveOut(settings, ['service_tier'], 'Anthropic takes only "auto" or "standard_only"', adjustments);

  const schema = schemaOf(settings.get('response_format'));
  if (schema && take(settings, 'response_format')) configure('format', toJson({ type: 'json_schema', schema }));
  leaveOut(settings, ['response_format'], 'Anthropic takes only a schema', adjustments);

  const version = claudeVersion(target.model);
  const effort = asString(take(settings, 'reasoning_effort')) ?? 'none';
  if (effort !== 'none' && !settings.has('thinking')) {
    const limit = asNumber(settings.get('max_tokens')) ?? Infinity;
    const budget = Math.max(MIN_BUDGET, Math.min(BUDGETS.get(effort) ?? BUDGETS.get('high')!, Math.floor(limit / 2)));
    // From Claude 4.6 on, a model is given an effort and not a budget.
    if (version >= 4.6) configure('effort', effort === 'minimal' ? 'low' : effort);
    settings.set(
      'thinking',
      toJson(version >= 4.6 ? { type: 'adaptive' } : { type: 'enabled', budget_tokens: budget }),
    );
  }
  fitThinkingToModel(settings, target.model ?? '', adjustments);
  const budget = reconcileThinking(settings, outgoing, target);
  if (version >= 4.1 && settings.has('temperature'))
    leaveOut(settings, ['top_p'], 'this model refuses it beside "temperature"', adjustments);
  if (!settings.has('max_tokens')) settings.set('max_tokens', MAX_TOKENS + budget);
}

/** Adaptive thinking came with Claude 4.6, and budgets went with 4.7. Some models always think. */
function fitThinkingToModel(settings: JsonObject, model: string, adjustments: Adjustments): void {
  const version = claudeVersion(model);
  const thinking = new Map(asObject(settings.get('thinking')));
  const type = thinking.get('type');
  const sendAs = (other: string): void => {
    settings.set('thinking', thinking.set('type', other));
    adjustments.setting('thinking', `"thinking" was sent as "${other}", the only kind that this model takes.`);
  };
  if (type === 'enabled' && version >= 4.7) {
    thinking.delete('budget_tokens');
    sendAs('adaptive');
  } else if (type === 'adaptive' && version > 0 && version < 4.6) {
    sendAs('enabled');
  } else if (type === 'disabled' && (/fable|mythos/.test(model) || (version >= 5.5 && !model.includes('haiku')))) {
    leaveOut(settings, ['thinking'], 'this model refuses "disabled"', adjustments);
  }
}

/** Gives the tokens that are set aside for thinking. */
function reconcileThinking(settings: JsonObject, outgoing: Outgoing, target: Target): number {
  const thinking = new Map(asObject(settings.get('thinking')));
  if (thinking.size === 0 || thinking.get('type') === 'disabled') return 0;
  // `token_budget` is Cohere's spelling, and optional there.
  const written = take(thinking, 'token_budget') ?? thinking.get('budget_tokens');
  const budget =
    thinking.get('type') !== 'enabled' ? 0 : Math.max(MIN_BUDGET, asNumber(written) ?? BUDGETS.get('medium')!);
  settings.set('thinking', budget > 0 ? thinking.set('budget_tokens', budget) : thinking);

  const obstacle = obstacleToThinking(settings, budget, outgoing, target);
  if (obstacle) leaveOut(settings, ['thinking'], `Anthropic refuses it ${obstacle}`, outgoing.adjustments);
  else
    leaveOut(
      settings,
      ['temperature', 'top_k', 'top_p'],
      'Anthropic refuses it while the model thinks',
      outgoing.adjustments,
    );
  return obstacle ? 0 : budget;
}

function obstacleToThinking(
  settings: JsonObject,
  budget: number,
  outgoing: Outgoing,
  target: Target,
): string | undefined {
  const { messages, toolChoice } = outgoing;
  if (toolChoice?.kind === 'required' || toolChoice?.kind === 'named') return 'when a call is forced';
  if (prefixOf(messages)) return 'when a message is continued';
  if (budget >= (asNumber(settings.get('max_tokens')) ?? Infinity)) return 'unless "max_tokens" is above its budget';
  const opening = messages[messages.findLastIndex(({ role }) => role === 'user') + 1];
  const isUnsigned = opening?.role === 'assistant' && !ownSignature(opening, target, 'blocks');
  return budget > 0 && isUnsigned ? 'in a turn that began without it' : undefined;
}
