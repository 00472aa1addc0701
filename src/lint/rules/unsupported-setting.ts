import { asNumber, type Json } from '../../json/value';
import { notTaken, PROFILES } from '../../profiles/profiles';
import { settingsOf, type Setting } from '../../profiles/settings';
import type { Profile } from '../../profiles/types';
import { question } from '../examples';
import { remove, renameTo } from '../fixes';
import { formatVersion } from '../mistral';
import { writtenKey } from '../settings';
import type { Finding, LintContext, Rule } from '../types';

const FOR_TEMPLATES: Setting[] = ['chat_template', 'chat_template_kwargs', 'add_generation_prompt'];

export const unsupportedSetting: Rule = {
  id: 'unsupported-setting',
  severity: 'warning',
  summary: 'The provider does not take a setting, or not this value.',
  explanation:
    'Mistral and Cohere refuse a key that they do not know, and local servers silently ignore one. Chatfile ' +
    'leaves it out or translates it, but your own code will meet this. A value that Chatfile cannot repair is ' +
    'left to [setting-out-of-range](setting-out-of-range.md).',
  example: { endpoint: 'mistral', store: false, messages: [question] },
  *check(context) {
    const { chat, target, isRecord, native } = context;
    if (target && native) {
      yield* refusedByModel(context, target.profile);
      return;
    }
    if (!target || isRecord) return;
    const { title, settings, settingNames } = target.profile;
    for (const [setting, { key, value }] of settingsOf(chat)) {
      const path = [key];
      const spelling = settings[setting];
      if (FOR_TEMPLATES.includes(setting)) continue;
      const fault = faultOf(context, setting, value);
      if (spelling === undefined) {
        yield {
          path,
          at: 'key',
          message: `${notTaken(target.profile, setting, `"${key}"`)}. Chatfile leaves it out; remove it from your own code.`,
          fixes: [remove(path)],
        };
      } else if (fault) {
        yield { path, ...fault };
      } else if (spelling !== key && (settingNames === 'own' || (settingNames === 'own-or-usual' && key !== setting))) {
        yield {
          path,
          at: 'key',
          message: `${title} calls this "${spelling}". Chatfile translates it; use that name in your own code.`,
          fixes: chat.root.has(spelling) ? [] : [{ ...renameTo(path, spelling), safe: key !== setting }],
        };
      }
    }
  },
};

/** In a provider's own request, invalid-request reports the keys that the API lacks. */
function* refusedByModel(context: LintContext, profile: Profile): Iterable<Finding> {
  const { chat, native } = context;
  const api = PROFILES[native!.endpoint];
  if (profile.protocol !== api.protocol || chat.model === undefined) return;
  for (const [setting, { key, value }] of settingsOf(chat)) {
    // A model that takes no sampling settings still takes their defaults.
    if (profile.settings[setting] || !api.settings[setting] || asNumber(value) === 1) continue;
    const written = writtenKey(context, [key]);
    const message = `${profile.title} does not take ${written} with this model. Remove it.`;
    yield { path: [key], at: 'key', message, fixes: [remove([key], `Remove ${written}`)] };
  }
  const kind = chat.toolChoice?.kind;
  if (kind && kind !== 'auto' && api.toolChoices.includes(kind) && !profile.toolChoices.includes(kind))
    yield {
      path: ['tool_choice'],
      message: 'This model cannot be forced to call a tool. Let it choose, and ask for the call in the prompt.',
    };
}

function faultOf(
  context: LintContext,
  setting: Setting,
  value: Json,
): Pick<Finding, 'message' | 'severity'> | undefined {
  const { chat, limits } = context;
  const number = asNumber(value) ?? NaN;
  if (limits?.mistralHistory) {
    if (setting === 'reasoning_effort' && (formatVersion(context) ?? 15) < 15) {
      return {
        message: 'Mistral models of this generation refuse "reasoning_effort". Remove it, or use a newer model.',
      };
    }
  }
  if (!limits?.cohereRequest) return undefined;
  if (setting === 'top_p' && (number < 0.01 || number > 0.99)) {
    return {
      message: 'Cohere takes only 0.01 to 0.99 here. Chatfile sends the nearest; do the same in your own code.',
    };
  }
  if ((setting === 'safety_mode' || setting === 'response_format') && chat.tools.length + chat.documents.length > 0) {
    return {
      message: `Cohere refuses "${setting}" beside tools or documents. Chatfile leaves it out; remove it from your own code.`,
    };
  }
}
