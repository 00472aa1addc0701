import { valueAt } from '../../json/path';
import { printJson } from '../../json/print';
import { asNumber } from '../../json/value';
import { claudeVersion } from '../../profiles/models';
import { question } from '../examples';
import { changeTo, remove, setKey } from '../fixes';
import { writtenKey } from '../settings';
import type { Finding, LintContext, Rule } from '../types';

const MIN_BUDGET = 1024;

export const conflictingSettings: Rule = {
  id: 'conflicting-settings',
  severity: 'error',
  summary: 'The provider refuses a setting beside another, or without something that it needs.',
  explanation:
    'OpenAI and DeepSeek take `json_object` only if a message has the word "JSON", and `top_logprobs` only with ' +
    '`logprobs`. Claude takes no forced call and no sampling settings while it thinks to a budget. Where Chatfile ' +
    'resolves a conflict in a chat file, [changed-setting](changed-setting.md) says so in place of this rule.',
  example: { endpoint: 'openai', response_format: { type: 'json_object' }, messages: [question] },
  *check(context) {
    const { chat, limits, native, target } = context;
    const { root } = chat;
    if (
      limits?.jsonNeedsWord &&
      valueAt(root, ['response_format', 'type']) === 'json_object' &&
      !mentionsJson(context)
    ) {
      const message = `${limits.vendor} takes "json_object" only if a message has the word "JSON". Ask for JSON in the prompt, or give a schema.`;
      yield { path: ['response_format', 'type'], message };
    }
    if (limits?.noSchemaFormat && !native && valueAt(root, ['response_format', 'type']) === 'json_schema') {
      const message = `${limits.vendor} is likely to refuse a format with a schema. Use "json_object", and describe the form in the prompt.`;
      yield { path: ['response_format', 'type'], severity: 'warning', message };
    }
    if (
      limits?.greedyNeedsWholeTopP &&
      asNumber(root.get('temperature')) === 0 &&
      (asNumber(root.get('top_p')) ?? 1) < 1
    ) {
      const message = `${limits.vendor} is likely to refuse "top_p" below 1 at a temperature of 0, where it has no effect. Remove it.`;
      yield { path: ['top_p'], at: 'key', severity: 'warning', message, fixes: [remove(['top_p'])] };
    }
    const takesLogprobs = !native && target?.profile.settingNames !== undefined && target.profile.settings.top_logprobs;
    if (takesLogprobs && root.get('top_logprobs') && !root.get('logprobs')) {
      const message = `${target.profile.title} takes "top_logprobs" only beside "logprobs": true.`;
      yield { path: ['top_logprobs'], at: 'key', message, fixes: [setKey(['logprobs'], true)] };
    }
    // Bedrock passes "thinking" on to Claude, though its request need not name the model.
    if (native && (limits?.claudeSettings || valueAt(root, ['thinking', 'budget_tokens'])))
      yield* claudeConflicts(context);
  },
};

/** Each case adds a message, and a chat that extends this one may too. */
function mentionsJson({ chat, isBase }: LintContext): boolean {
  const said = [...chat.messages.map(({ content }) => content), chat.root.get('cases'), chat.root.get('system')];
  return isBase || said.some((one) => /json/i.test(printJson(one ?? null)));
}

function* claudeConflicts(context: LintContext): Iterable<Finding> {
  const { root, toolChoice, model } = context.chat;
  const version = claudeVersion(model);
  const type = valueAt(root, ['thinking', 'type']);
  const refused = (key: string, when: string): Finding => ({
    path: [key],
    at: 'key',
    message: `Claude refuses ${writtenKey(context, [key])} ${when}. Remove one of them.`,
    fixes: [remove([key], `Remove ${writtenKey(context, [key])}`)],
  });
  if (version >= 4.1 && root.has('temperature') && root.has('top_p')) yield refused('top_p', 'beside "temperature"');
  if (type !== 'enabled' && type !== 'adaptive') return;
  if ((asNumber(root.get('temperature')) ?? 1) !== 1) yield refused('temperature', 'other than 1 beside "thinking"');
  if ((asNumber(root.get('top_p')) ?? 1) < 0.95) yield refused('top_p', 'below 0.95 beside "thinking"');
  if (root.has('top_k')) yield refused('top_k', 'beside "thinking"');
  if (type === 'adaptive' ? version > 0 && version < 4.6 : version >= 4.7) {
    const own = type === 'adaptive' ? { type: 'enabled', budget_tokens: MIN_BUDGET } : { type: 'adaptive' };
    const message = `This model takes only "${own.type}" thinking. Change it.`;
    yield { path: ['thinking', 'type'], message, fixes: [changeTo(['thinking'], own)] };
    return;
  }
  if (type === 'adaptive') return;
  if (toolChoice?.kind === 'required' || toolChoice?.kind === 'named') {
    const message =
      'Claude refuses a forced call beside "thinking" with a budget. Let the model choose, or remove "thinking".';
    yield { path: ['tool_choice'], message, fixes: [remove(['thinking'])] };
  }
  const path = ['thinking', 'budget_tokens'];
  const [budget = MIN_BUDGET, most = Infinity] = [asNumber(valueAt(root, path)), asNumber(root.get('max_tokens'))];
  if (budget < MIN_BUDGET) {
    yield {
      path,
      message: `Claude takes no budget below ${MIN_BUDGET}. Raise it.`,
      fixes: [changeTo(path, MIN_BUDGET)],
    };
  } else if (budget >= most) {
    const message = `Claude needs ${writtenKey(context, ['max_tokens'])} to be above the budget for thinking. Raise it.`;
    // A header, which the body does not show, lifts this for thinking between calls.
    const severity = context.chat.tools.length > 0 ? 'warning' : undefined;
    yield { path: ['max_tokens'], severity, message, fixes: [changeTo(['max_tokens'], budget + most)] };
  }
}
